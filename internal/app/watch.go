package app

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/watch"
)

// Watch calls sweep now, and again after each save in the request's project, until ctx ends or sweep fails. The
// saved files are named as seen from the request's folder.
func Watch(ctx context.Context, request session.Request, sweep func(ctx context.Context, request session.Request, saved []string) error) error {
	dir := request.Resolve(".")
	project, err := config.Blank(dir)
	if err != nil {
		return err
	}
	defer request.KeepBuilds()()
	tree := watch.Tree{Root: project.Root, IsCode: func(path string) bool {
		return slices.ContainsFunc(languages.All, func(l lang.Language) bool { return slices.Contains(l.Extensions, filepath.Ext(path)) })
	}}
	for _, path := range append([]string{request.Output, session.CacheDir(), filepath.Join(project.Root, ".naysay")}, request.Reports...) {
		if path != "" && !fspath.Within(path, project.Root) {
			tree.Own = append(tree.Own, path)
		}
	}
	return watch.Run(ctx, tree, func(ctx context.Context, saved []string) error {
		for i, path := range saved {
			saved[i] = fspath.Relative(dir, path)
		}
		return sweep(ctx, request, saved)
	})
}
