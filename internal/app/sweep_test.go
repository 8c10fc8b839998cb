package app

import (
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/starter"
)

const shellTests = `[sweep]
include = ["gate.sh"]

[[detector]]
name = "tests"
kind = "tests"
command = ["sh", "check.sh"]
`

// shellProject is the quickest to sweep.
var shellProject = files{
	"naysay.toml": shellTests,
	"gate.sh":     "#!/bin/sh\nif [ \"$1\" != ok ]; then\n  exit 1\nfi\n",
	"check.sh":    "sh gate.sh ok && ! sh gate.sh bad\n",
}

func configured(more string) step { return with(files{"naysay.toml": shellTests + more}) }

func declaring(file, find, replace string) string {
	return "\n[[mutant]]\ninvariant = 'sound'\nfile = '" + file + "'\nfind = '" + find + "'\nreplace = '" + replace + "'\n"
}

var red, changed = with(files{"check.sh": "exit 1"}), asking(func(r *session.Request) { r.Diff = "HEAD" })

func TestABadRequestStopsASweep(t *testing.T) {
	refuses(t, "no such file", sweeping, shellProject, asking(func(r *session.Request) { r.Dir += "/gone" }))
	refuses(t, `unknown language "cobol"`, sweeping, shellProject, asking(func(r *session.Request) { r.Language = "cobol" }))
	refuses(t, `unknown language "cobol"`, clocking, shellProject, asking(func(r *session.Request) { r.Language = "cobol" }))
	refuses(t, `unknown operator "all.none"`, sweeping, shellProject, asking(func(r *session.Request) { r.Ops = []string{"all.none"} }))
	refuses(t, "no operator is left", sweeping, shellProject, asking(func(r *session.Request) { r.Ops = []string{"-all"} }))
	refuses(t, "no test runner here takes", sweeping, shellProject, asking(func(r *session.Request) { r.TestArgs = []string{"-x"} }))
	refuses(t, `the pattern "x" matches no`, sweeping, shellProject, asking(func(r *session.Request) { r.Patterns = []string{"x"} }))
	refuses(t, "outside the project's folder", listing, shellProject, sh("mkdir sub"), asking(func(r *session.Request) { r.Dir, r.Patterns, r.Confined = r.Dir+"/sub", []string{"../gate.sh"}, true }))
	refuses(t, "naysay.lock", sweeping, shellProject, asking(func(r *session.Request) { r.Ratchet = true }))
	refuses(t, "is not in a project", sweeping, files{"naysay.toml": ""})
}

func TestABadConfigStopsASweep(t *testing.T) {
	testtree.Long(t)
	refuses(t, `unknown key "colour"`, sweeping, shellProject, configured("colour = 1"))
	refuses(t, `"x.sh" names no shell script`, sweeping, shellProject, with(files{"naysay.toml": "[sweep]\ninclude = ['x.sh']"}))
	refuses(t, `the helper "gone"`, sweeping, shellProject, with(files{"naysay.toml": "[sweep]\ninclude = ['gate.sh']\nhelpers = ['gone']"}))
	refuses(t, "exclusion-mismatch", listing, shellProject, configured("[[exclude]]\nfile = 'gate.sh'\nfragment = 'none'\nmatches = 1\nreason = 'why'"))
	refuses(t, "declared-mismatch", listing, shellProject, configured(declaring("gate.sh", "none", "x")))
	refuses(t, "declared-mismatch", listing, shellProject, configured("[[rule]]\nname = 'r'\nfiles = 'none'\nmatch = 'a'\nreplace = 'b'"))
	refuses(t, "naysay.lock", sweeping, shellProject, with(files{"naysay.lock": "damaged"}))
	refuses(t, "not valid", listing, shellProject, with(files{"gate.sh": "if ("}))
	refuses(t, "hold no site", sweeping, shellProject, with(files{"gate.sh": "true"}))
	refuses(t, "not valid", listing, files{"naysay.toml": "[sweep]\ninclude = ['a.sql']", "a.sql": "CREATE TABLE t (a TEXT DEFAULT 'open"})
}

func TestAPinNeedsAValidSweep(t *testing.T) {
	testtree.Long(t)
	refuses(t, "not valid", pinning, shellProject, with(files{"gate.sh": "if ("}))
	refuses(t, "baseline-red", pinning, shellProject, red)
	refuses(t, "naysay.lock", pinning, shellProject, at("controls", sh("mkdir naysay.lock")))
}

func TestASweepStopsWhenItsGroundGivesWay(t *testing.T) {
	testtree.Long(t)
	refuses(t, "not a directory", sweeping, shellProject, setting("TMPDIR", "/dev/null/x"))
	refuses(t, "source-changed: gate.sh changed during the sweep, so", sweeping, shellProject, at("controls", sh("echo >>gate.sh")))
	refuses(t, "source-changed", sweeping, shellProject, configured(declaring("gate.sh", "!= ok", "= never")), at("baseline", sh("echo >gate.sh")))
	for _, phase := range []string{"build", "baseline", "trials"} {
		refuses(t, "interrupted: by the test", sweeping, shellProject, at(phase, interrupted))
	}
}

func TestATrialThatCannotBeSetUpIsNoVerdict(t *testing.T) {
	testtree.Long(t)
	refuses(t, "cannot run", sweeping, shellProject, with(files{"naysay.toml": "[sweep]\ninclude = ['gate.sh']\n[[detector]]\nname = 't'\nkind = 'tests'\ncommand = ['./gone']"}))
	refuses(t, "names no Go package", sweeping, shellProject, configured("[[detector]]\nname = 'b'\nkind = 'tests'\nbuild = './x'\ncommand = ['{bin}']"))
	refuses(t, "no test reaches the code", sweeping, shellProject, with(files{"naysay.toml": "[sweep]\ninclude = ['gate.sh']"}))
}

func TestAFormatterIsNoWitness(t *testing.T) {
	refuses(t, "goes red when only a comment or dead code is added", sweeping, files{
		"naysay.toml": strings.Replace(shellTests, "gate.sh", "a.sql", 1),
		"a.sql":       "CREATE TABLE t (a TEXT NOT NULL);\n",
		"check.sh":    "sqlite3 -bail :memory: <a.sql && ! grep ' $\\| )' a.sql\n",
	})
}

func corpus(keys string) step {
	return with(files{
		"naysay.toml": "[sweep]\ninclude = ['gate.sh']\n[[detector]]\nname = 'corpus'\nkind = 'refuses'\n" + keys,
		"ok":          "", "bad": "", "worse": "",
	})
}

func TestACorpusThatCannotBeAskedIsNoVerdict(t *testing.T) {
	testtree.Long(t)
	const gate = "command = ['sh', 'gate.sh', '{}']\n"
	refuses(t, "has no sound inputs", sweeping, shellProject, corpus(gate+"inputs = 'none'\nvalid = 'ok'"))
	refuses(t, "has no valid input", sweeping, shellProject, corpus(gate+"inputs = 'bad'"))
	refuses(t, "the valid input worse", sweeping, shellProject, corpus(gate+"inputs = 'bad'\nvalid = 'worse'"))
	refuses(t, "the valid input awful", sweeping, shellProject, with(files{"awful": ""}), corpus(gate+"inputs = 'bad'\nvalid = ['awful', 'worse']"))
	refuses(t, "cannot run", sweeping, shellProject, corpus("command = ['./gone', '{}']\ninputs = 'bad'\nvalid = 'ok'"))
}

func TestAChangeThatCannotBeMeasuredHasNoScore(t *testing.T) {
	testtree.Long(t)
	weakened := with(files{"check.sh": "sh gate.sh ok"})
	refuses(t, "git", sweeping, shellProject, changed)
	refuses(t, injected, sweeping, shellProject, committed, weakened, changed, failing("git", "*checkout-index*|*read-tree*|*archive*"))
	refuses(t, "cannot be measured: there, ", sweeping, shellProject, red, committed, weakened, changed)
	refuses(t, "there, gate.sh:1", sweeping, shellProject, sh(`cp gate.sh good; echo 'if (' >>gate.sh; sed -i.bak '1s/.*/)/' gate.sh`), committed, sh("cp good gate.sh"), weakened, changed)
	refuses(t, "baseline-red", sweeping, shellProject, committed, red, changed)
}

var receipted = asking(func(r *session.Request) { r.Receipt = "../receipt" })

func TestASweepThatCouldGetNoReceiptDoesNotStart(t *testing.T) {
	testtree.Long(t)
	refuses(t, "a --quick sweep gets no receipt", sweeping, shellProject, receipted, asking(func(r *session.Request) { r.Quick = true }))
	refuses(t, "none can be an absolute path", sweeping, shellProject, receipted, asking(func(r *session.Request) { r.Patterns = []string{r.Dir} }))
	refuses(t, "not part of a receipt", sweeping, shellProject, committed, receipted, sh("mkdir -p ../receipt/other"))
	refuses(t, "gone", sweeping, shellProject, committed, receipted, asking(func(r *session.Request) { r.Key = "gone" }))
	refuses(t, "a receipt names a commit", sweeping, shellProject, receipted)
	refuses(t, injected, sweeping, shellProject, committed, receipted, failing("git", "*status*"))
	refuses(t, "a dirty tree gets no receipt: new is untracked", sweeping, shellProject, committed, receipted, sh("touch new"))
	refuses(t, "in scope but is not committed", sweeping, shellProject, with(files{".gitignore": "gate.sh"}), committed, receipted)
}

func TestAReceiptIsOfOneMeasuredTree(t *testing.T) {
	testtree.Long(t)
	refuses(t, "a receipt would record no measurement", sweeping, shellProject, committed, receipted, changed)
	refuses(t, "a tracked file changed during the sweep", sweeping, shellProject, committed, receipted, at("controls", sh("echo >>check.sh")))
	refuses(t, "the receipt was not written", sweeping, shellProject, committed, receipted, at("controls", sh("touch ../receipt")))
}

func showing(id string) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		if listed, _ := List(l.ctx, l.Request); id == "" {
			id = listed.Mutants[0].ID
		}
		shown, err := Show(l.ctx, l.Request, id, RunIncluded)
		if err != nil {
			return nil, err
		}
		return shown.Invalid, nil
	}
}

func TestShowNeedsOneMutantThatMayRun(t *testing.T) {
	refuses(t, "not valid", showing("a"), shellProject, with(files{"gate.sh": "if ("}))
	refuses(t, `no mutant here has the id "z"`, showing("z"), shellProject)
	refuses(t, "is excluded, and may not be safe", showing(""), shellProject, with(files{"gate.sh": "[ a ] || exit 1 # naysay:ignore dangerous\n"}))
	refuses(t, "baseline-red", showing(""), shellProject, red)
	if _, err := session.ByID([]*mutant.Mutant{{ID: "a1"}, {ID: "a2"}}, "a"); err == nil || err.Error() != `2 mutants have an id that starts with "a"` {
		t.Error(err)
	}
}

func TestInitSaysWhyItCannotLook(t *testing.T) {
	initialising := func(l *lab) (*mutant.Invalid, error) {
		r, err := starter.Init(l.ctx, l.Request, starter.InitOptions{})
		if err != nil {
			return nil, err
		}
		return r.Invalid, nil
	}
	refuses(t, "gone: no such file", initialising, goProject, asking(func(r *session.Request) { r.Dir += "/gone" }))
	refuses(t, "tool-failed", initialising, goProject, func(l *lab) { l.Setenv("TMPDIR", l.Dir+"/go.mod") })
}
