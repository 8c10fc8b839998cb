// Package rule sweeps any other language, by the config's regular expressions.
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
var Language = lang.Language{Name: name, Operators: finder.Operators, Open: open}

type subject struct {
	lang.Named
	sources []lang.Source
}

func open(_ context.Context, options lang.Options) ([]lang.Subject, error) {
	if len(options.Config.Rules) == 0 || !options.Wants(name) {
		return nil, nil
	}
	// Every rule must still match, whatever the patterns.
	sources, err := finder.Find(options.Config.Root, options.Config.Rules)
	if err != nil {
		return nil, err
	}
	s := &subject{Named: lang.Named{Options: options, Name: name}}
	s.sources = slices.DeleteFunc(sources, func(source lang.Source) bool { return !s.Covers(source.Path) })
	for _, source := range s.sources {
		s.InScope = append(s.InScope, source.Path)
	}
	for _, p := range options.Patterns {
		p.Matched = p.Matched || slices.ContainsFunc(s.InScope, func(path string) bool { return s.Takes(p, path) })
	}
	return []lang.Subject{s}, nil
}

func (s *subject) Covers(path string) bool {
	return slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool { return s.Takes(p, path) }) &&
		slices.ContainsFunc(s.Config.Rules, func(rule config.Rule) bool {
			return slices.ContainsFunc(rule.Files, func(glob string) bool { return lang.ParsePattern(s.Config.Root, glob).Names(path) })
		})
}

// Role is Foreign even for the rules' own files, which may be the tests' data too.
func (s *subject) Role(string) lang.Role { return lang.Foreign }

func (s *subject) Find(context.Context, []string) (*lang.Found, error) {
	return s.Found(s.sources, nil)
}

func (s *subject) Part(*lang.Stage) lang.Part { return lang.Inert{} }
