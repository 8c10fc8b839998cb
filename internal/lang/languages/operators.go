package languages

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// Operators describes every operator, by name and then by language.
func Operators() (all []mutant.Operator) {
	for _, language := range All {
		for _, op := range language.Operators {
			op.Language = language.Name
			all = append(all, op)
		}
	}
	slices.SortStableFunc(all, func(a, b mutant.Operator) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Select resolves a list of families and operators, as given to --ops. A leading "-" removes one. A list
// that starts with a removal starts from the default. place says where the list is, for errors.
func Select(list []string, place string) ([]mutant.Operator, error) {
	if len(list) == 0 || strings.HasPrefix(strings.TrimSpace(list[0]), "-") {
		list = slices.Concat([]string{mutant.RefusalFamily}, list)
	}
	all := Operators()
	known := []string{"all"}
	for _, op := range all {
		known = append(known, mutant.Family(op.Name), op.Name)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	selected := map[string]bool{}
	for _, item := range list {
		name, minus := strings.CutPrefix(strings.TrimSpace(item), "-")
		if !slices.Contains(known, name) {
			return nil, usage.Errorf("%s: unknown operator %q", place, name).Suggest(name, known)
		}
		for _, op := range all {
			if name == "all" || name == op.Name || name == mutant.Family(op.Name) {
				selected[op.Name] = !minus
			}
		}
	}
	var operators []mutant.Operator
	for _, op := range all {
		// Several languages may have an operator of this name. Add up their increments, so that the revision
		// changes whenever one of theirs does.
		if last := len(operators) - 1; last >= 0 && operators[last].Name == op.Name {
			operators[last].Revision += op.Revision - 1
		} else if selected[op.Name] {
			operators = append(operators, mutant.Operator{Name: op.Name, Revision: op.Revision})
		}
	}
	if len(operators) == 0 {
		return nil, usage.Errorf("%s: no operator is left", place).WithHint("`naysay list --operators` shows them all")
	}
	return operators, nil
}

// Has reports whether a list has the operator with some name.
func Has(operators []mutant.Operator, name string) bool {
	return slices.ContainsFunc(operators, func(op mutant.Operator) bool { return op.Name == name })
}

// ByFamily puts a family's name in place of its operators, if the list has them all.
func ByFamily(names []string) (short []string) {
	for _, name := range names {
		family := mutant.Family(name)
		if !slices.ContainsFunc(Operators(), func(op mutant.Operator) bool {
			return mutant.Family(op.Name) == family && !slices.Contains(names, op.Name)
		}) {
			name = family
		}
		short = append(short, name)
	}
	return slices.Compact(short)
}
