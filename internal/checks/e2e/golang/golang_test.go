package golang

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

func TestSameInputGivesSameResult(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	var results []string
	for _, workers := range []string{"1", "4"} {
		result, _ := e2e.Sweep(t, e2e.CopyOf(t, "../../../../examples/verifier"), "-j", workers)
		result.Timing = mutant.Timing{}
		for _, m := range result.Mutants {
			m.Witness = nil
		}
		text, _ := json.MarshalIndent(result, "", " ")
		results = append(results, string(text))
	}
	if results[0] != results[1] || !strings.Contains(results[0], `"valid": true`) {
		t.Errorf("with one worker:\n%s\nwith four:\n%s", results[0], results[1])
	}
}
