// Package finder finds the refusals that the user's own regular expressions
// describe, in files of any kind. A rule that finds nothing or changes nothing
// is refused, since a sweep of it would measure nothing.
package finder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
)

const operator = "refusal.rule"

// Operators lists what Find makes.
var Operators = []mutant.Operator{{Name: operator, Revision: 1, Doc: `Replaces one match of a [[rule]]'s regular expression, in a file of any kind.
It has no probe, so its mutants are never unfired.`}}

// Find returns a Source for each file that a rule's globs name, sorted by path.
// The error is a *mutant.Invalid that names every rule at fault.
func Find(root string, rules []config.Rule) ([]lang.Source, error) {
	f := finder{root: root, files: map[string]*file{}}
	var details, hints []string
	for _, rule := range rules {
		if m := f.apply(rule); m != nil {
			details = append(details, fmt.Sprintf("%s: the rule %q: %s", rule.Place, rule.Name, m.detail))
			if !slices.Contains(hints, m.hint) {
				hints = append(hints, m.hint)
			}
		}
	}
	if len(details) > 0 {
		return nil, mutant.Invalidf(mutant.DeclaredMismatch, "%s", strings.Join(details, "\n")).
			WithHint("%s", strings.Join(hints, "; "))
	}
	var sources []lang.Source
	for _, name := range slices.Sorted(maps.Keys(f.files)) {
		source := f.files[name].Source
		slices.SortStableFunc(source.Sites, func(a, b lang.Site) int { return cmp.Compare(a.Start, b.Start) })
		source.Comments = comments(source.Bytes)
		sources = append(sources, source)
	}
	return sources, nil
}

type finder struct {
	root string
	// files are read once, so that all rules' offsets agree.
	files map[string]*file
}

// A mismatch is what is wrong with a rule.
type mismatch struct{ detail, hint string }

func mismatchf(hint, format string, args ...any) *mismatch {
	return &mismatch{fmt.Sprintf(format, args...), hint}
}

func (f *finder) apply(rule config.Rule) *mismatch {
	files, m := f.filesOf(rule)
	if m != nil {
		return m
	}
	matched := false
	for _, file := range files {
		for _, groups := range file.view.find(rule.Match) {
			matched = true
			if m := file.add(rule, groups); m != nil {
				return m
			}
		}
	}
	if matched {
		return nil
	}
	where := files[0].name
	if len(files) > 1 {
		where = fmt.Sprintf("any of its %d files", len(files))
	}
	return mismatchf(`correct match, or remove the rule; \n stands for any line break`, "match finds nothing in %s", where)
}
