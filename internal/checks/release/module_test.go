// Package release tests naysay as users get it. The tests behind the build tag
// release need actionlint, shellcheck, goreleaser, pre-commit, uv and bash-completion.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"
)

const top = "../../.."

// run returns what a command prints, and requires its exit status.
func run(t *testing.T, status int, dir string, words ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want exit status %d\n%s", words, err, status, out)
	}
	return string(out)
}

// export copies what the next commit could hold.
func export(t *testing.T, to string) {
	for name := range strings.SplitSeq(run(t, 0, top, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		info, err := os.Lstat(filepath.Join(top, name))
		if err != nil || !info.Mode().IsRegular() {
			continue // deleted, or a link, which a module leaves out
		}
		content, err := os.ReadFile(filepath.Join(top, name))
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(to, name), string(content))
		if err := os.Chmod(filepath.Join(to, name), info.Mode()); err != nil {
			t.Fatal(err)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // the write says what is wrong
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// `go install …@version` gets a zip that has no nested module, and may have no odd name.
func TestTheModuleCanBeInstalledByVersion(t *testing.T) {
	dir := t.TempDir()
	export(t, dir)
	files, err := zip.CheckDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	const inputs = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	needed := run(t, 0, dir, "go", "list", "-deps", "-f", inputs, "./cmd/naysay")
	if !strings.Contains(needed, ".py\n") {
		t.Fatalf("no embedded script is among %s", needed)
	}
	for line := range strings.Lines(needed) {
		if path := strings.TrimSpace(line); path != "" && !slices.Contains(files.Valid, path) {
			t.Errorf("the build needs %s, which the zip lacks", path)
		}
	}
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if module, err := modfile.Parse("go.mod", text, nil); err != nil || len(module.Replace)+len(module.Exclude) > 0 {
		t.Errorf("go.mod must parse, and have no replace or exclude: %v", err)
	}
}
