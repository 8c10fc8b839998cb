package app

import (
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/review"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/review/edits"
	"github.com/naysay/naysay/internal/review/llm"
	"github.com/naysay/naysay/internal/session"
)

func approving(edits []*adversary.Edit) []*adversary.Edit { return edits }

// proposing has a model give one reply. It returns why the first edit was refused, if it was.
func proposing(reply string, change func(*edits.Options)) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		o := edits.Options{Model: llm.Settings{Command: []string{"sh", "-c", `cat >/dev/null; printf %s "$0"`, reply}}, Invariants: []string{"sound"}, Confirm: approving}
		if change != nil {
			change(&o)
		}
		r, err := edits.Ask(l.ctx, l.Request, o)
		if err != nil {
			return nil, err
		}
		if len(r.Edits) > 0 && r.Edits[0].Refused != "" {
			return nil, fmt.Errorf("%s: %s; %v", r.Edits[0].Refused, r.Edits[0].Reason, r.Invalid)
		}
		return r.Invalid, nil
	}
}

func editing(file, find, replace string) string {
	return fmt.Sprintf(`{"edits": [{"invariant": "sound", "file": %q, "find": %q, "replace": %q}]}`, file, find, replace)
}

func TestTheAdversaryNeedsSomethingToAskAbout(t *testing.T) {
	testtree.Long(t)
	good := editing("gate.sh", "!= ok", "= never")
	refuses(t, "there is no invariant", proposing(good, func(o *edits.Options) { o.Invariants = nil }), shellProject)
	refuses(t, "model", proposing(good, func(o *edits.Options) { o.Model = llm.Settings{} }), shellProject)
	refuses(t, "not valid", proposing(good, nil), shellProject, with(files{"gate.sh": "if ("}))
	refuses(t, "git", proposing(good, nil), shellProject, changed)
	refuses(t, "no source in scope to show", proposing(good, nil), shellProject, committed, changed)
	long := strings.Repeat("# a comment\n", 4000)
	refuses(t, "takes 2 calls, and the budget is 1", proposing(good, func(o *edits.Options) { o.Model.MaxCalls = 1 }), shellProject,
		with(files{"a.sh": long, "b.sh": long}), asking(func(r *session.Request) { r.Patterns = []string{"a.sh", "b.sh"} }))
	refuses(t, "interrupted", proposing(good, nil), shellProject, at("proposing", interrupted))
	refuses(t, "none of the model's replies", proposing("{}", nil), shellProject)
}

func TestAnEditRunsOnlyOnceItHasPassedEachCheck(t *testing.T) {
	good := editing("gate.sh", "!= ok", "= never")
	refuses(t, "declined: it was not approved; declined: no edit was approved", proposing(good, func(o *edits.Options) {
		o.Confirm = func([]*adversary.Edit) []*adversary.Edit { return nil }
	}), shellProject)
	refuses(t, "no edit passed naysay's checks", proposing(editing("gate.sh", "absent", "x"), nil), shellProject)
	refuses(t, "does-not-build", proposing(editing("gate.sh", "then", "than"), nil), shellProject)
	refuses(t, "baseline-red", proposing(good, nil), shellProject, red)
	refuses(t, "source-changed", proposing(good, nil), shellProject, at("build", sh("echo >gate.sh")))
	refuses(t, "no-tests", proposing(good, func(o *edits.Options) { o.Confirm = nil }), shellProject, with(files{"naysay.toml": "[sweep]\ninclude = ['gate.sh']"}))
}

func TestAnEditToPythonMustChangeItAndLoad(t *testing.T) {
	testtree.Long(t)
	refuses(t, "changes-nothing", proposing(editing("m.py", "n < 0", "(n < 0)"), nil), pythonProject)
	refuses(t, "the code does not load with it", proposing(editing("m.py", "def check(n)", "def check(n=gone)"), nil), pythonProject)
}

func TestTryEditNeedsItsSource(t *testing.T) {
	refuses(t, "not valid", func(l *lab) (*mutant.Invalid, error) {
		r, err := edits.Try(l.ctx, l.Request, adversary.Proposal{Invariant: "sound", File: "gate.sh", Find: "(", Replace: "x"})
		return r.Invalid, err
	}, shellProject, with(files{"gate.sh": "if ("}))
}

func ofReview(run func(*lab) (*review.Result, error)) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		r, err := run(l)
		if err != nil {
			return nil, err
		}
		return r.Invalid, nil
	}
}

func TestReviewRefuses(t *testing.T) {
	testtree.Long(t)
	listed := ofReview(func(l *lab) (*review.Result, error) { return ListFindings(l.ctx, l.Request) })
	importing := ofReview(func(l *lab) (*review.Result, error) { return ImportFindings(l.ctx, l.Request, []string{"../r.json"}) })
	merged := ofReview(func(l *lab) (*review.Result, error) { return MergeLedger(l.ctx, l.Request, "../r.json") })
	asked := func(model llm.Settings) operation {
		return ofReview(func(l *lab) (*review.Result, error) {
			return VerifyFindings(l.ctx, l.Request, model, []string{"zz"}, false)
		})
	}
	deciding := func(id string) operation {
		return ofReview(func(l *lab) (*review.Result, error) {
			if all, _ := ListFindings(l.ctx, l.Request); id == "" {
				id = all.Findings[0].ID
			}
			return Decide(l.ctx, l.Request, id, "maybe", "a", "b")
		})
	}
	survivor := func(l *lab) {
		with(files{"check.sh": "sh gate.sh ok"})(l)
		stored("r.json", func(*session.Request) {})(l)
	}
	imported := func(l *lab) {
		survivor(l)
		_, err := importing(l)
		l.must(err)
	}
	refuses(t, "ledger-edited", listed, shellProject, imported, sh("sed -i.bak s/low/high/ .naysay/review.jsonl; echo '{}' >>.naysay/review.jsonl"))
	refuses(t, "would replace the ledger", listed, shellProject, asking(func(r *session.Request) { r.Output = r.Dir + "/.naysay/review.jsonl" }))
	refuses(t, "no such file", importing, shellProject)
	refuses(t, "not valid JSON", importing, shellProject, with(files{"../r.json": "{"}))
	refuses(t, ".naysay", importing, shellProject, survivor, sh("ln -s gone/deeper .naysay"))
	refuses(t, "no such file", merged, shellProject)
	refuses(t, "r.json", merged, shellProject, with(files{"../r.json": "{}\n"}))
	refuses(t, "model", asked(llm.Settings{}), shellProject, imported)
	refuses(t, `"zz"`, asked(llm.Settings{Command: []string{"true"}}), shellProject, imported)
	refuses(t, `"zz"`, ofReview(func(l *lab) (*review.Result, error) { return ShowFinding(l.ctx, l.Request, "zz") }), shellProject, imported)
	refuses(t, `"zz"`, deciding("zz"), shellProject, imported)
	refuses(t, "maybe", deciding(""), shellProject, imported)
}
