package finder

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/patch"
)

const loaded = 99

type failer interface {
	Fatal(...any)
	Errorf(string, ...any)
}

// A bench runs scripts in one shell, with a switch whose name needs every kind of quoting.
type bench struct{ shell, dir, home string }

func newBench(t *testing.T, shell string) bench {
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Fatalf("install %s: %v", shell, err)
	}
	dir := t.TempDir()
	return bench{path, dir, filepath.Join(dir, "it's \"a\" $home `x` \\")}
}

type outcome struct {
	output string
	status int
}

func (b bench) run(t failer, script []byte, switches ...string) (result outcome, hits []string) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.RemoveAll(b.home))
	if !slices.Contains(switches, "gone") {
		must(os.Mkdir(b.home, 0o700))
		for _, name := range switches {
			must(os.WriteFile(filepath.Join(b.home, name), nil, 0o600))
		}
	}
	must(os.WriteFile(filepath.Join(b.dir, "script"), script, 0o600))
	cmd := exec.Command(b.shell, "./script", "one", "two words")
	cmd.Dir, cmd.Env = b.dir, []string{"PATH=/nowhere"}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	noted, _ := os.ReadFile(filepath.Join(b.home, "hits"))
	return outcome{string(output), cmd.ProcessState.ExitCode()}, strings.Fields(string(noted))
}

func (b bench) weave(t failer, source lang.Source) []byte {
	var mutants []patch.Mutant
	for i, site := range source.Sites {
		mutants = append(mutants, patch.Mutant{Number: i, Patches: site.Patches})
	}
	if len(patch.Compatible(mutants)) != len(mutants) {
		t.Fatal("mutants clash in\n", string(source.Bytes))
	}
	woven := Weave(source, mutants, b.home, loaded)
	if bytes.Count(woven, []byte("\n")) != bytes.Count(source.Bytes, []byte("\n")) {
		t.Errorf("lines moved in\n%s", woven)
	}
	return woven
}

// compare holds the woven script to the plain ones, and returns + for each mutant that fires and - for the others.
func (b bench) compare(t failer, script string) (fired string) {
	source := find(t, script)
	woven := b.weave(t, source)
	original, _ := b.run(t, source.Bytes)
	off, hits := b.run(t, woven)
	if off != original || slices.Index(hits, strconv.Itoa(loaded)) != 0 {
		t.Errorf("%s: off gives %+v and hits %v, want %+v\n%s", b.shell, off, hits, original, script)
	}
	for i, site := range source.Sites {
		plain, _ := b.run(t, edited(source, site))
		if on, _ := b.run(t, woven, fmt.Sprint("on.", i)); on != plain {
			t.Errorf("%s: mutant %d gives %+v, want %+v\n%s", b.shell, i, on, plain, script)
		}
		if slices.Contains(hits, strconv.Itoa(i)) {
			fired += "+"
		} else if fired += "-"; plain != original {
			t.Errorf("%s: mutant %d matters but did not fire\n%s", b.shell, i, script)
		}
	}
	return fired
}

var portable = map[string]string{
	`false || exit 1; true || exit 2; echo "$? $# $2"`:                       "+-",
	`f() { (exit 7) || return; echo on; }; f; echo $?`:                       "++",
	`(exit 7) || exit; echo on`:                                              "++",
	`sh_rc() { return "$1"; }; sh_rc 5; exit $?`:                             "++",
	`rc=0; (exit "$rc"); true; exit $unset`:                                  "--",
	`[ a = b ]; exit $unset`:                                                 "+",
	`die() { echo "$? $*" >&2; exit 3; }; [ a = b ] || die "$?" "$@"; echo`:  "+",
	`set -euC; [ a = b ] || failed=1; echo "${failed-}"; [ a = b ]; echo on`: "++",
	`set -e; f() { return 2; }; f || echo "$?"; f; echo on`:                  "++",
	`set -e; set -eu; [ a = b ]; echo on`:                                    "++",
	`x=$([ a = b ] || exit 4; echo in); echo "$? $x"`:                        "+",
	"x=\"`[ a = b ] || exit 4; echo \\$1`\"; echo \"$? $x\"":                 "+",
	"x=`echo \\$1; [ a = b ] || exit \\$#`; echo \"$? $x\"":                  "+",
	`echo a | { read x; exit 1; echo b; }; ! exit 2; echo $?`:                "++",
	`case $1 in one) exit 1; esac; echo on`:                                  "+",
	`exit 1 & wait $!; echo $?`:                                              "+",
	`exec >&-; IFS=1; [ a = b ] || exit 1`:                                   "+",
	`echo() { printf mine; }; test() { :; }; [ a = b ] || >&2 exit 1; echo`:  "+",
	`trap 'echo bye $?' EXIT; [ a = b ] || false; exit 3`:                    "++",
	`(: "${A:?}" "${1:?}") 2>/dev/null; echo $?; B=; x=${B?}; echo on`:       "+--",
	"die() { read x; echo $x; exit 1; }\ndie <<E >&2\nwhy\nE\necho on":       "+",
	"read x <<E && exit 1\nwhy\nE\necho $x":                                  "+",
	"die() { echo $1; exit 1; }\ndie \"a\nb\" \\\n c\necho on":               "+",
	"! [ a = b ] &\nexit 1":                                                  "+",
}

var bashOnly = map[string]string{
	`set -euo pipefail; [ a = b ] | true; echo "$-"`:                           "++",
	`set -E; trap 'echo ERR' ERR; f() { return 1; }; f; [ a = b ] || f`:        "+",
	`[ a = b ] | true; exit "${PIPESTATUS[0]}"`:                                "+",
	`die() { echo "$1 $_"; exit 1; }; : z; [[ ab =~ b ]] && die $BASH_REMATCH`: "+",
	`set -e; e=(); false || errors+=(a); true && ((errors++)); echo on`:        "+++",
	`f() { local x=${1:?}; echo "in $x"; }; f a; (f) 2>/dev/null`:              "+",
	`f() { false || exit 1; echo on; }; export -f f; "$BASH" -c f`:             "+",
}

func TestWovenBehavesAsPlain(t *testing.T) {
	testtree.Long(t)
	for shell, suites := range map[string][]map[string]string{"dash": {portable}, "bash": {portable, bashOnly}} {
		b := newBench(t, shell)
		for _, suite := range suites {
			for script, want := range suite {
				if got := b.compare(t, script); got != want {
					t.Errorf("%s: fired %s, want %s\n%s", shell, got, want, script)
				}
			}
		}
	}
}

func TestTheSwitch(t *testing.T) {
	for _, shell := range []string{"dash", "bash"} {
		b := newBench(t, shell)
		woven := b.weave(t, find(t, "#!/bin/sh\n# first\necho $?; [ a = b ] || exit 1"))
		for name, want := range map[string]outcome{"crash": {"", 86}, "crash.0": {"0\n", 86}, "crash.1": {"0\n", 1}, "gone": {"0\n", 1}} {
			if got, _ := b.run(t, woven, name); got != want {
				t.Errorf("%s with %s: got %+v, want %+v", shell, name, got, want)
			}
		}
		if err := os.WriteFile(filepath.Join(b.dir, "library"), b.weave(t, find(t, `echo "$? $2"`)), 0o600); err != nil {
			t.Fatal(err)
		}
		got, hits := b.run(t, []byte("set -e; (exit 5) && :; . ./library"))
		if want := (outcome{"5 two words\n", 0}); got != want || len(hits) != 1 {
			t.Errorf("%s, sourced: got %+v and hits %v, want %+v", shell, got, hits, want)
		}
	}
}

func TestWhatCannotBeProbedIsNotWoven(t *testing.T) {
	for _, script := range []string{"exit $(count)", ": \"${A:?}\" 'a\nb'"} {
		if sites := find(t, script).Sites; len(sites) != 1 || sites[0].Patches != nil {
			t.Errorf("%q: got %+v", script, sites)
		}
	}
}

func TestAnyScriptWeavesFaithfully(t *testing.T) {
	benches := []bench{newBench(t, "dash"), newBench(t, "bash")}
	commands := rapid.SampledFrom([]string{"exit 3", "exit $?", "set -e", "failed=1", "[ a = b ]", "true", `echo "$? $failed"`, "false"})
	settings := rapid.SampledFrom([]string{
		"%s; %s", "%s\n%s", "{ %s; } || { %s; }", "[ a = b ] || %s; %s", "( %s ); %s", "x=$( %s ); %s",
		"if %s; then %s; fi", "f() { %s; }; f; %s", "case a in (a) %s;; esac; %s",
	})
	rapid.Check(t, func(t *rapid.T) {
		script := fmt.Sprintf(settings.Draw(t, "setting"), commands.Draw(t, "first"), commands.Draw(t, "second"))
		script = fmt.Sprintf(settings.Draw(t, "outer"), commands.Draw(t, "before"), script)
		rapid.SampledFrom(benches).Draw(t, "shell").compare(t, script+"\necho $?")
	})
}
