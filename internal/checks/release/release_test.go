//go:build release

package release

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestRelease(t *testing.T) {
	// As a release builds, so that all the builds here share their work.
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOFLAGS", "-trimpath")
	t.Setenv("NAYSAY_CACHE", t.TempDir())
	origin, clone, bin := t.TempDir(), t.TempDir(), t.TempDir()
	export(t, origin)
	commit(t, origin)
	run(t, 0, origin, "git", "-c", "tag.gpgsign=false", "tag", "v1.2.3")
	run(t, 0, clone, "git", "clone", "-q", origin, ".")
	run(t, 0, clone, "env", "GOBIN="+bin, "go", "install", "./cmd/naysay")
	naysay := filepath.Join(bin, "naysay")

	t.Run("go install", func(t *testing.T) { sweepOutside(t, naysay, "naysay v1.2.3 (commit ") })
	t.Run("archive", func(t *testing.T) { testArchive(t, clone) })
	packages := t.TempDir()
	run(t, 0, packages, clone+"/.ci/package", ".")
	t.Run("reproducible", func(t *testing.T) { testRepacking(t, clone) })
	t.Run("wheel", func(t *testing.T) { testWheel(t, packages) })
	t.Run("npm", func(t *testing.T) { testNPM(t, packages, clone+"/dist/packages") })
	t.Run("workflows", func(t *testing.T) { testWorkflows(t, naysay) })
	t.Run("bash", func(t *testing.T) { testBash(t, naysay) })
	t.Run("pre-commit", func(t *testing.T) { testHook(t, origin, clone+"/dist") })
}

func commit(t *testing.T, dir string) {
	run(t, 0, dir, "sh", "-c", `git init -q && git config user.name test && git config user.email test@example.com && git config commit.gpgsign false &&
		git add . && git commit -qm start`)
}

func verifier(t *testing.T) string { return copyOf(t, "examples/verifier") }

// copyOf returns a copy of a project, outside the checkout.
func copyOf(t *testing.T, project string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(top+"/"+project)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func holds(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in\n%s", want, text)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func sweepOutside(t *testing.T, naysay, version string) {
	dir := verifier(t)
	holds(t, run(t, 0, dir, naysay, "version"), version)
	holds(t, run(t, 1, dir, "env", "GOFLAGS=", naysay, "sweep", "--no-cache"), "2/6 caught")
}

func testArchive(t *testing.T, clone string) {
	run(t, 0, clone, "goreleaser", "check")
	var config map[string]any
	if err := yaml.Unmarshal([]byte(read(t, clone+"/.goreleaser.yaml")), &config); err != nil {
		t.Fatal(err)
	}
	build := config["builds"].([]any)[0].(map[string]any)
	build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	config["snapshot"] = map[string]string{"version_template": "{{ .Version }}"}
	text, _ := yaml.Marshal(config)
	dir := t.TempDir()
	write(t, dir+"/host.yaml", string(text))
	run(t, 0, clone, "goreleaser", "release", "--snapshot", "--config", dir+"/host.yaml")
	run(t, 0, dir, "tar", "xzf", matches(t, clone+"/dist/*.tar.gz", 1)[0])
	for name, want := range map[string]string{
		"LICENSE": "Apache", "README.md": "naysay", "docs/ci.md": "Action",
		"completions/naysay.bash": "__complete", "completions/_naysay": "#compdef", "completions/naysay.fish": "__complete", "completions/naysay.ps1": "__complete",
	} {
		holds(t, read(t, filepath.Join(dir, name)), want)
	}
	holds(t, run(t, 0, dir, "go", "version", "-m", "naysay"), "CGO_ENABLED=0")
	sweepOutside(t, dir+"/naysay", "naysay v1.2.3 (")
}

// testRepacking packs the release's binary again, and must get the packages that its checksums name.
func testRepacking(t *testing.T, clone string) {
	dir := t.TempDir()
	run(t, 0, clone, "go", "run", "./internal/pack", matches(t, clone+"/dist/*/naysay", 1)[0], dir)
	for _, path := range matches(t, dir+"/*", 3) {
		holds(t, read(t, clone+"/dist/checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, path))), filepath.Base(path)))
	}
}
