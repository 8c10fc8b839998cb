package golang

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

type programKey struct {
	pkg     *gotool.Package
	overlay string
}

// Program builds a detector's command: once with the weave, and once for each plain edit.
func (s *part) Program(ctx context.Context, d config.Detector, tr trial.Trial) (string, error) {
	i := slices.IndexFunc(s.packages, func(p *gotool.Package) bool {
		return p.ImportPath == d.Build || p.Dir == filepath.Join(s.Config.Root, d.Build)
	})
	if i < 0 {
		return "", nil
	}
	p, dir, overlay := s.packages[i], s.temp, s.overlay
	if p.Name != "main" {
		return "", mutant.Invalidf(mutant.BuildFailed, "%s: build = %q is the package %s, and not a command", d.Place, d.Build, p.Name).
			WithHint("name the folder of a main package")
	}
	if tr.Edit.IsPlain() {
		b := s.plainBuildOf(append(slices.Clip(tr.Mutants), unedited)[0], tr.Edit)
		if dir, overlay = b.dir, b.overlay; b.err != nil {
			return "", b.err
		}
	}
	build, _ := s.programs.LoadOrStore(programKey{p, overlay}, sync.OnceValues(func() (string, error) {
		path := filepath.Join(s.newPathIn(dir, "c"), strings.TrimSuffix(binaryName(p.ImportPath), ".test"))
		_, err := s.tool.Build(ctx, "build", "-overlay="+overlay, "-buildvcs=false", "-o", path, p.ImportPath)
		return path, gotool.Failure(err, "the command of the detector "+strconv.Quote(d.Name)+" does not build")
	}))
	return build.(func() (string, error))()
}
