// Package sql sweeps the constraints of a schema, under the host project's tests.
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
var Language = lang.Language{Name: name, Operators: finder.Operators, Open: open}

type subject struct{ lang.Named }

func open(_ context.Context, options lang.Options) ([]lang.Subject, error) {
	s := &subject{lang.Named{Options: options, Name: name, Is: func(path string, picked bool) bool {
		return strings.EqualFold(filepath.Ext(path), ".sql") && (picked || !finder.IsRollback(path))
	}}}
	if !s.Select() {
		return nil, nil
	}
	return []lang.Subject{s}, nil
}

func (s *subject) Find(context.Context, []string) (*lang.Found, error) {
	// A later migration may need a key or a name, whether or not the patterns take it in.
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
			return s.Found(nil, err)
		}
		sources = append(sources, source)
	}
	return s.Found(sources, nil)
}

func (s *subject) Part(stage *lang.Stage) lang.Part { return part{stage: stage} }

type part struct {
	lang.Inert
	stage *lang.Stage
}

func (p part) Build(_ context.Context, build *sweep.Build) ([]trial.Suite, error) {
	for i, m := range p.stage.Mutants {
		if m.Language == name {
			build.MustRun[i] = ": no test loads this schema into a database, so the tests run on a mock"
		}
	}
	// Only a database minds this. A test that merely searches the file finds all that it did before.
	p.stage.CorruptBySyntax(name)
	return nil, nil
}
