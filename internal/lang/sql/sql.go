// Package sql mutates the constraints of a schema. Its mutants are caught by the tests of the project that
// uses the schema.
package sql

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/sql/finder"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

const name = "sql"

// Language is the SQL of SQLite, PostgreSQL and MySQL.
var Language = lang.Language{Name: name, Operators: finder.Operators, Open: open, Interpreted: []string{".sql"}}

type subject struct{ lang.OptIn }

func open(_ context.Context, options lang.Options) (lang.Opened, error) {
	s := &subject{lang.OptIn{Options: options, Name: name, Is: func(path string, explicit bool) bool {
		return strings.EqualFold(filepath.Ext(path), ".sql") && (explicit || !finder.IsRollback(path))
	}}}
	s.Select()
	return s.Opened(lang.Subject{Find: s.find, Part: newPart}), nil
}

func (s *subject) find(context.Context, []string) (*lang.Found, error) {
	// Read all of the project's SQL, since a migration that is not in scope may depend on a key or a
	// constraint's name.
	var needs finder.Needs
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Walk(s.Config.Root), s.InScope)))) {
		if s.Is(path, false) && !s.Ignored(path) {
			content, _ := os.ReadFile(path)
			needs.Add(content)
		}
	}
	var sources []lang.Source
	for _, path := range s.InScope {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		source, err := finder.Find(path, content, needs)
		if err != nil {
			return s.Record(s.Options, name, nil, nil, err)
		}
		sources = append(sources, source)
	}
	return s.Record(s.Options, name, sources, nil, nil)
}

// newPart weaves nothing: each mutant is a plain edit. It only tells the controls how to treat a schema.
func newPart(stage *lang.Stage) lang.Part {
	return lang.Part{Build: func(_ context.Context, build *sweep.Build) ([]trial.Suite, error) {
		for i, m := range stage.Mutants {
			if m.Language == name {
				build.MustRun[i] = ": no test loads this schema into a database, so the tests run on a mock"
			}
		}
		// A syntax error fails a test that loads the schema into a database, but not one that only searches its text.
		stage.CorruptBySyntax(name)
		return nil, nil
	}}
}
