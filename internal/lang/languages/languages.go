// Package languages lists the languages that naysay knows, and their operators.
package languages

import (
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang"
	"github.com/naysay/naysay/internal/lang/javascript"
	"github.com/naysay/naysay/internal/lang/python"
	"github.com/naysay/naysay/internal/lang/rule"
	"github.com/naysay/naysay/internal/lang/shell"
	"github.com/naysay/naysay/internal/lang/sql"
	"github.com/naysay/naysay/internal/usage"
)

// All has the languages in the order in which they are opened. The opt-in ones must come last.
var All = []lang.Language{golang.Language, python.Language, javascript.Language, shell.Language, sql.Language, rule.Language}

// Names returns the names that --lang takes.
func Names() (names []string) {
	for _, language := range All {
		names = append(names, language.Name)
	}
	return names
}

// Named returns the usual name of a language, given its name or an alias.
func Named(name string) (string, error) {
	for _, language := range All {
		if name == language.Name || slices.Contains(language.Aliases, name) {
			return language.Name, nil
		}
	}
	if name == "" {
		return "", nil
	}
	return "", usage.Errorf("unknown language %q", name).Suggest(name, Names())
}
