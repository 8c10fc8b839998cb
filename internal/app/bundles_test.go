package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
)

func ofBundle(r *bundle.Result, err error) (*mutant.Invalid, error) {
	if err == nil && len(r.Reasons) > 0 {
		err = r.Reasons[0]
	}
	if err != nil {
		return nil, err
	}
	return r.Invalid, nil
}

func verifying(v evidence.Verification) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		v.Path = "../receipt"
		return ofBundle(evidence.Verify(l.ctx, l.Request, v))
	}
}

// stored sweeps, and keeps the result beside the project.
func stored(name string, change func(*session.Request)) step {
	return func(l *lab) {
		request := l.Request
		change(&request)
		r, err := Sweep(l.ctx, request)
		l.must(err)
		text, _ := report.JSON(r)
		l.must(os.WriteFile(filepath.Join(l.Dir, "..", name), text, 0o600))
	}
}

var (
	issued     = stored("one.json", func(r *session.Request) { r.Receipt = "../receipt" })
	replayed   = verifying(evidence.Verification{Source: ".", Replay: 1})
	withSource = verifying(evidence.Verification{Source: "."})
)

func TestVerifyRefusesWhatItIsAskedToCheck(t *testing.T) {
	testtree.Long(t)
	refuses(t, "gone", verifying(evidence.Verification{Signers: "gone"}), shellProject)
	refuses(t, "--source: gone is not a folder", verifying(evidence.Verification{Source: "gone"}), shellProject)
	refuses(t, "unsigned", verifying(evidence.Verification{Signers: "../signers"}), shellProject, committed, issued, sh(`ssh-keygen -q -t ed25519 -N '' -f ../key; echo "a $(cat ../key.pub)" >../signers`))
	refuses(t, "gate-missed", verifying(evidence.Verification{RequireGate: true}), shellProject, with(files{"check.sh": "sh gate.sh ok"}), committed, issued)
	refuses(t, "source-mismatch", withSource, shellProject, committed, issued, sh("echo >>check.sh"))
	refuses(t, injected, withSource, shellProject, committed, issued, failing("git", "*status*"))
}

// A test that reads from outside the tree lets a replay find otherwise.
func TestAReplayMustRunAndAgree(t *testing.T) {
	testtree.Long(t)
	outside := func(l *lab) {
		with(files{"check.sh": "sh gate.sh ok && { ! sh gate.sh bad || [ -n \"$LAX\" ]; } && [ -z \"$RED\" ]"})(l)
	}
	refuses(t, "replay-mismatch", replayed, shellProject, outside, committed, issued, setting("LAX", "1"))
	refuses(t, "baseline-red", replayed, shellProject, outside, committed, issued, setting("RED", "1"))
	refuses(t, "argument", replayed, shellProject, committed, issued, asking(func(r *session.Request) { r.TestArgs = []string{"-x"} }))
	ofChange := stored("one.json", func(r *session.Request) { r.Receipt, r.Diff = "../receipt", "HEAD~1" })
	refuses(t, "baseline-red", replayed, shellProject, outside, committed, sh(`sed -i.bak 's/exit 1/exit 2/' gate.sh`), committed, ofChange, setting("RED", "1"))
}

func sealing(dir string) operation {
	return func(l *lab) (*mutant.Invalid, error) { return ofBundle(Seal(l.ctx, l.Request, dir, false)) }
}

func TestSealRefuses(t *testing.T) {
	refuses(t, "no-key", sealing("."), shellProject, asking(func(r *session.Request) { r.Key = "no-key" }))
	refuses(t, "no-folder", sealing("no-folder"), shellProject)
	refuses(t, "no-evidence", sealing("empty"), shellProject, sh("mkdir empty"))
}

func merging(names ...string) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		r, err := Merge(l.ctx, l.Request, names)
		if err != nil {
			return nil, err
		}
		return r.Invalid, nil
	}
}

func TestAMergedReceiptIsOfWhatTheShardsMeasured(t *testing.T) {
	testtree.Long(t)
	shard, merge := stored("1.json", func(r *session.Request) { r.Shard, r.Shards = 1, 1 }), merging("../1.json")
	refuses(t, "there is no such file", merge, shellProject)
	refuses(t, "is not the result of a sweep", merge, shellProject, with(files{"../1.json": `{"format": "naysay.prove/1"}`}))
	refuses(t, "is repeated", merging("../1.json", "../1.json"), shellProject, committed, shard, receipted)
	refuses(t, "a receipt names a commit", merge, shellProject, shard, receipted)
	refuses(t, "measured another commit", merge, shellProject, committed, shard, sh("touch new"), committed, receipted)
	refuses(t, "other content in the tracked files", merge, shellProject, committed, sh("echo >>check.sh"), shard, sh("git checkout -q ."), receipted)
	refuses(t, "that are not in the commit", merge, shellProject, committed, sh("mkdir tests; touch tests/a"), shard, sh("rm -r tests"), receipted)
	refuses(t, "in scope but is not committed", merge, shellProject, with(files{".gitignore": "gate.sh"}), committed, shard, receipted)
	refuses(t, injected, sweeping, shellProject, committed, asking(func(r *session.Request) { r.Shard, r.Shards = 1, 1 }), failing("git", "*status*"))
	refuses(t, "has no mutant to judge", sweeping, shellProject, asking(func(r *session.Request) { r.Shard, r.Shards = 2, 2 }))
}

func TestOnlyASoundResultIsReported(t *testing.T) {
	reporting := func(l *lab) (*mutant.Invalid, error) {
		_, err := ReadReport(l.ctx, l.Request, "r.json")
		return nil, err
	}
	for text, want := range map[string]string{
		"{":                            "it is not valid JSON",
		"{\x00":                        "UTF-16",
		`{"format": "naysay.sweep/9"}`: "which this version does not know",
		`{"format": "naysay.list/1"}`:  "not a result of sweep",
		`{"format": "naysay.sweep/1", "valid": 1}`:   `"/valid" has the wrong type`,
		bom + "{\r\n\"format\": \"naysay.sweep/1\"}": `no list of "mutants"`,
	} {
		refuses(t, want, reporting, files{"r.json": text})
	}
}

const bom = "\ufeff"
