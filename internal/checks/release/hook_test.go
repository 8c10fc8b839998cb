//go:build release

package release

import (
	"strings"
	"testing"
)

func testHook(t *testing.T, origin string) {
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	// pre-commit has a GOPATH of its own, and would fetch and compile every module again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(run(t, 0, top, "go", "env", "GOMODCACHE")))
	dir := verifier(t)
	write(t, dir+"/.pre-commit-config.yaml", "repos:\n- repo: "+origin+"\n  rev: v1.2.3\n  hooks:\n  - id: naysay\n")
	commit(t, dir)
	run(t, 0, dir, "pre-commit", "install", "--install-hooks")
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
