package population

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/usage"
)

// match returns the mutants of a file that an exclusion means. If some mutants have the fragment but --ops
// selects none of them, it reports unchecked, and the exclusion's count is not tested in this run.
func (p *Population) match(mutants []*mutant.Mutant, fragment, operator string) (found []*mutant.Mutant, unchecked bool) {
	fragment = squeeze(fragment)
	inText := func(m *mutant.Mutant) bool { return strings.Contains(squeeze(m.Original), fragment) }
	inGuard := func(m *mutant.Mutant) bool { return strings.Contains(squeeze(m.Guard), fragment) }

	// Refusals go first, so that adding a family to --ops leaves an exclusion's
	// meaning alone.
	first := filter(mutants, (*mutant.Mutant).IsRefusal)
	others := filter(mutants, func(m *mutant.Mutant) bool { return !m.IsRefusal() && inText(m) })
	if operator != "" {
		first, others = filter(mutants, func(m *mutant.Mutant) bool { return named(m, operator) }), nil
	}
	if found = filter(first, inText); len(found) == 0 {
		// A site such as "return err" has no text to tell it from others, so its guard is searched.
		found = filter(first, inGuard)
	}
	selected := filter(others, p.selects)
	if len(selected) == 0 && !slices.ContainsFunc(found, p.selects) {
		return nil, len(found)+len(others) > 0
	}
	if len(found) == 0 || len(selected) > 0 && !p.selectsRefusals() {
		return selected, false
	}
	return found, false
}

func (p *Population) selectsRefusals() bool {
	return slices.ContainsFunc(p.Scope.Operators, func(o mutant.Operator) bool { return mutant.Family(o.Name) == mutant.RefusalFamily })
}

// operatorHint suggests the values of the `operator` key with which an exclusion would match as many sites as
// it says, or else lists the families that have the fragment. It is empty if that key cannot help.
func (p *Population) operatorHint(mutants []*mutant.Mutant, e config.Exclude) string {
	var fitting, families []string
	for _, name := range p.names() {
		found, _ := p.match(mutants, e.Fragment, name)
		if len(found) == e.Matches && !slices.Contains(fitting, mutant.Family(name)) {
			fitting = append(fitting, name)
		}
		if len(found) > 0 && name == mutant.Family(name) {
			families = append(families, name)
		}
	}
	switch {
	case len(fitting) > 0:
		return fmt.Sprintf(`operator = "%s" would match %s`, strings.Join(fitting, `" or "`), plural.Count(e.Matches, "site"))
	case len(families) > 1 || len(families) == 1 && e.Operator != "" && families[0] != mutant.Family(e.Operator):
		return "the key operator chooses among the families that have the fragment: " + strings.Join(families, ", ")
	}
	return ""
}

// named reports whether name is m's operator or its family.
func named(m *mutant.Mutant, name string) bool {
	return m.Operator == name || mutant.Family(m.Operator) == name
}

// names lists each family, followed by its operators.
func (p *Population) names() []string {
	var names []string
	for _, operator := range p.Operators {
		names = append(names, mutant.Family(operator), operator)
	}
	return sorted(names)
}

func (p *Population) checkName(place, name string) error {
	if name == mutant.DeclaredOperator {
		return usage.Errorf("%s: a declared mutant cannot be excluded", place).WithHint("remove its [[mutant]] table instead")
	}
	if names := p.names(); !slices.Contains(names, name) {
		return usage.Errorf("%s: unknown operator %q", place, name).Suggest(name, names)
	}
	return nil
}
