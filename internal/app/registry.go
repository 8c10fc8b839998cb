package app

import (
	"context"

	"github.com/naysay/naysay/internal/evidence/registry"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session"
)

// Registry builds the registry in the folder out, or checks it.
func Registry(ctx context.Context, request session.Request, out string, sources []string, check bool) (*registry.Result, error) {
	procs := proc.NewFamily()
	defer procs.Close()
	place := registry.Place{Dir: request.Resolve(out), Procs: procs}
	var resolved []string
	for _, source := range sources {
		resolved = append(resolved, request.Resolve(source))
	}
	if check {
		return place.Check(ctx, resolved)
	}
	return place.Build(ctx, resolved, request.Resolve("."))
}
