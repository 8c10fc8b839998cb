package app

import (
	"context"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/risk"
	"github.com/naysay/naysay/internal/session"
)

// ReadReport reads a stored result, and finds what a report of it shows.
func ReadReport(ctx context.Context, request session.Request, name string) (*report.Document, error) {
	d, err := report.Read(request.Named(name), name)
	if err == nil {
		Complete(ctx, request, d, filepath.Dir(request.Resolve(name)))
	}
	return d, err
}

// Complete adds to a result what its reports show besides. It looks for the source in the request's folder, and then in some others.
func Complete(ctx context.Context, request session.Request, d *report.Document, others ...string) {
	if d.Sweep != nil {
		risk.Assess(d.Sweep.Mutants) // an older result has no risks
	}
	d.Version, d.Operators = request.Version, languages.Operators()
	d.AddSource(ctx, request.Resolve("."), others...)
}
