// Package rule mutates files in any other language, using the regular expressions in the config's [[rule]]
// tables.
package rule

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/rule/finder"
)

const name = "rule"

// Language is whatever the [[rule]] tables describe.
var Language = lang.Language{Name: name, Operators: finder.Operators, Open: open, UserEdits: true}

func open(_ context.Context, o lang.Options) (lang.Opened, error) {
	if len(o.Config.Rules) == 0 || !o.Wants(name) {
		return lang.Opened{}, nil
	}
	// All files are searched, whatever the patterns, because a rule that matches nowhere is an error.
	sources, err := finder.Find(o.Config.Root, o.Config.Rules)
	if err != nil {
		return lang.Opened{}, err
	}
	covers := func(path string) bool {
		return slices.ContainsFunc(o.Patterns, func(p *lang.Pattern) bool { return p.Admits(path) }) &&
			slices.ContainsFunc(o.Config.Rules, func(rule config.Rule) bool {
				return slices.ContainsFunc(rule.Files, func(glob string) bool { return lang.ParsePattern(o.Config.Root, glob).Names(path) })
			})
	}
	files := &lang.OptIn{Options: o, Name: name}
	sources = slices.DeleteFunc(sources, func(source lang.Source) bool { return !covers(source.Path) })
	for _, source := range sources {
		files.InScope = append(files.InScope, source.Path)
	}
	return files.Opened(lang.Subject{
		Covers: covers,
		// A file that a rule mutates does not count as code, since it may also be data for the tests.
		Role: func(string) lang.Role { return lang.Foreign },
		Find: func(context.Context, []string) (*lang.Found, error) { return files.Record(o, name, sources, nil, nil) },
	}), nil
}
