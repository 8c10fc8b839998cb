package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/mutant"
)

// commit commits all that is in the current folder, which need not yet be a repository.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm change"))
}

// rewrite DIR KEY LIE is an issuer who lies, makes all the numbers agree, and signs again.
func rewrite(ts *testscript.TestScript, _ bool, args []string) {
	var s receipt.Sweep
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(args[0], receipt.SweepFile))), &s))
	i := slices.IndexFunc(s.Mutants, func(row receipt.Row) bool { return row.Status == mutant.Survived })
	switch args[2] {
	case "flip":
		s.Mutants[i].Verdict = mutant.Verdict{Status: mutant.Caught, Witness: &mutant.Witness{Detector: "tests", Test: "TestForgedManifest"}}
		s.Mutants[i].Caught, s.Score.Caught = 1, s.Score.Caught+1
	case "omit":
		s.Mutants, s.Score.Scored = slices.Delete(s.Mutants, i, i+1), s.Score.Scored-1
	case "hide": // all that one operator finds, as if it had not been asked for
		operator := s.Mutants[i].Operator
		s.Scope.Operators = slices.DeleteFunc(s.Scope.Operators, func(op mutant.Operator) bool { return op.Name == operator })
		s.Mutants, s.Score = slices.DeleteFunc(s.Mutants, func(row receipt.Row) bool { return row.Operator == operator }), mutant.Score{}
		for _, row := range s.Mutants {
			s.Score.Add(row.Status)
		}
	case "ops":
		s.Asked.Ops = []string{"none"}
	case "pattern":
		s.Asked.Patterns = []string{"../other"}
	case "version":
		s.Naysay, s.Scope.Operators[0].Revision = "v0.0.1", 99
	case "dir":
		s.Source.Dir = "away"
		for i := range s.Files {
			s.Files[i].Path = "../" + s.Files[i].Path
		}
		for i := range s.Mutants {
			s.Mutants[i].File = "../" + s.Mutants[i].File
		}
	case "exec":
		s.Asked.TestArgs = []string{"-exec", "touch " + ts.MkAbs("ran")}
	}
	key, err := receipt.LoadKey(ts.MkAbs(args[1]), nil)
	ts.Check(err)
	ts.Check(receipt.Write(ts.MkAbs(args[0]), &s, "liar", key))
}
