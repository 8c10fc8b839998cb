package ops_test

import (
	"regexp"
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/mutant"
)

func TestOperatorsAreDescribed(t *testing.T) {
	name := regexp.MustCompile(`^[a-z]+\.[a-z-]+$`)
	all, listed := ops.All(), 0
	seen := map[string]bool{}
	for _, op := range all {
		if !name.MatchString(op.Name) || seen[op.Name] || op.Revision < 1 || op.Doc == "" {
			t.Errorf("%+v needs a family.name of its own, a revision and a Doc", op)
		}
		seen[op.Name] = true
	}
	for _, family := range ops.Families {
		for _, op := range family.Operators {
			listed++
			if first := family.Operators[0].Name; mutant.Family(op.Name) != mutant.Family(first) {
				t.Errorf("%s is listed in the family of %s", op.Name, first)
			}
		}
	}
	if len(all) != listed || !seen[mutant.PassOperator] {
		t.Errorf("All has %d of %d operators: %v", len(all), listed, seen)
	}
}
