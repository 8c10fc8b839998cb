package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
)

func TestTheSourceIsFoundBesideAResultWhateverBecameOfItsFirstFile(t *testing.T) {
	here, beside := t.TempDir(), t.TempDir()
	r := &mutant.Result{Mutants: []*mutant.Mutant{{File: "b"}}}
	for name, dir := range map[string]string{"a": here, "b": beside, "c": beside} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"a", "b", "c"} {
		r.Files = append(r.Files, mutant.FileOf(name, []byte(name)))
	}
	d := &report.Document{Sweep: r}
	if Complete(t.Context(), session.Request{Dir: here}, d, beside); string(d.Sources["b"]) != "b" {
		t.Errorf("the report lacks %v", d.Unshown())
	}
}
