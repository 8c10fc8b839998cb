package ops_test

import (
	"regexp"
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/mutant"
)

func TestOperatorsAreDescribed(t *testing.T) {
	name := regexp.MustCompile(`^[a-z]+\.[a-z-]+$`)
	seen := map[string]bool{}
	for _, op := range ops.All() {
		if !name.MatchString(op.Name) || seen[op.Name] || op.Revision < 1 || op.Doc == "" {
			t.Errorf("%+v needs a family.name of its own, a revision and a Doc", op)
		}
		seen[op.Name] = true
	}
	for _, family := range ops.Families {
		for _, op := range family.Operators {
			if first := family.Operators[0].Name; mutant.Family(op.Name) != mutant.Family(first) {
				t.Errorf("%s is listed in the family of %s", op.Name, first)
			}
		}
	}
	if !seen[mutant.PassOperator] {
		t.Error("there is no " + mutant.PassOperator)
	}
}
