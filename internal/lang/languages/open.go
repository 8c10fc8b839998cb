package languages

import (
	"context"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang"
	"github.com/naysay/naysay/internal/lang/javascript"
	"github.com/naysay/naysay/internal/lang/python"
)

// launches says, for the tests of each language, what text in them could start code in another.
// Each sign depends on both languages: on the program's name, and on how the tests write a string.
var launches = map[string][]lang.Launch{
	golang.Language.Name: {
		{Language: python.Language.Name, Sign: regexp.MustCompile(`\.py["\x60]|["\x60/]python[\d.]*["\x60 ]`)},
	},
	python.Language.Name: {
		{Extensions: golang.Language.Extensions, Sign: regexp.MustCompile(`["']go["' ]`)},
		{Language: javascript.Language.Name, Sign: regexp.MustCompile(`["'](node|npm|npx)["' ]|\.[cm]?js["']`)},
	},
	javascript.Language.Name: {{
		Extensions: slices.Concat(golang.Language.Extensions, python.Language.Extensions),
		Sign:       regexp.MustCompile(`["'\x60](go (run|build)|go["'\x60]\s*,\s*\[|python3?["'\x60 ])`),
	}},
}

// Open opens each language in turn, and adds up the results. With an error, it still returns what was opened.
//
// This is the one place that shares a project out among the languages. The test arguments go to the first
// that takes them, and each is told which patterns the earlier ones have claimed.
func Open(ctx context.Context, options lang.Options) (all lang.Opened, err error) {
	options.Languages = All
	for _, l := range All {
		if !isNeeded(l, options) {
			continue
		}
		options.Launches, options.Earlier = launches[l.Name], all.Claims
		opened, err := l.Open(ctx, options)
		all.Subjects, all.LeftOut = append(all.Subjects, opened.Subjects...), append(all.LeftOut, opened.LeftOut...)
		all.Matched, all.Claimed = append(all.Matched, opened.Matched...), slices.Concat(all.Claimed, opened.Claimed)
		if all.HasCode = all.HasCode || opened.HasCode; opened.TookTestArgs {
			all.TookTestArgs, options.TestArgs = true, nil
		}
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// isNeeded reports whether to open a language. When --lang chooses one that has its own tests, the others'
// tests are left out. When it chooses an opt-in one, they are what catches its mutants.
func isNeeded(l lang.Language, o lang.Options) bool {
	otherChosen := slices.ContainsFunc(All, func(other lang.Language) bool {
		return other.Name == o.Only && other.Name != l.Name && !other.IsOptIn()
	})
	return !otherChosen || l.IsOptIn() || l.BuildsDetectors && slices.ContainsFunc(o.Config.Detectors, func(d config.Detector) bool { return d.Build != "" })
}
