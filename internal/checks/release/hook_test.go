//go:build release

package release

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// testHook has a server stand in for GitHub, with the files in dist as the release v1.2.3.
func testHook(t *testing.T, origin, dist string) {
	server := httptest.NewServer(http.StripPrefix("/naysay/releases/download/v1.2.3", http.FileServer(http.Dir(dist))))
	defer server.Close()
	repository := server.URL + "/naysay.git"
	t.Setenv("GIT_CONFIG_COUNT", "1")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+origin+".insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", repository)
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	// pre-commit has a GOPATH of its own, and would fetch and compile every module again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(run(t, 0, top, "go", "env", "GOMODCACHE")))
	dir := verifier(t)
	use := func(rev, id string) {
		write(t, dir+"/.pre-commit-config.yaml", "repos:\n- repo: "+repository+"\n  rev: "+rev+"\n  hooks:\n  - id: "+id+"\n")
	}
	commit(t, dir)
	noGo := withoutGo(t, "pre-commit", "bash", "mkdir", "mktemp", "curl", "awk", "sha256sum", "tar", "gzip", "chmod", "mv", "rm")
	// A sweep of this project needs Go, so these runs only ask for its help.
	const help = "\n    args: [--help]"
	hook := func(status int, path string) string {
		return run(t, status, dir, "env", path, "pre-commit", "run", "--all-files", "--verbose")
	}
	use("HEAD", "naysay"+help)
	holds(t, hook(1, noGo), "use the hook naysay-source")
	use("v1.2.3", "naysay-source"+help)
	holds(t, hook(0, "PATH="+os.Getenv("PATH")), "--min-score")
	use("v1.2.3", "naysay"+help)
	holds(t, hook(0, noGo), "--min-score")
	server.Close()

	use("v1.2.3", "naysay")
	run(t, 0, dir, "pre-commit", "install")
	t.Setenv("GOFLAGS", "")

	source := read(t, dir+"/verify.go")
	head := source[strings.Index(source, "\npackage "):]
	head = head[:strings.Index(head[1:], "\n")+2]
	write(t, dir+"/age.go", head+"\nimport \"errors\"\n\nfunc checkAge(age int) error {\n\tif age < 0 {\n\t\treturn errors.New(\"negative\")\n\t}\n\treturn nil\n}\n")
	run(t, 0, dir, "git", "add", ".")
	holds(t, run(t, 1, dir, "git", "commit", "-m", "an untested check"), "0/1 caught")

	write(t, dir+"/age_test.go", head+`
import (
	"os"
	"testing"
)

func TestAge(t *testing.T) {
	if checkAge(-1) == nil || os.Getenv("GIT_INDEX_FILE") != "" {
		t.Fail()
	}
}
`)
	run(t, 0, dir, "git", "add", ".")
	holds(t, run(t, 0, dir, "git", "commit", "-m", "a tested check"), "Passed")
}
