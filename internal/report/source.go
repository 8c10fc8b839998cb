package report

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/forge"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// AddSource loads the source files, or forge's inputs, that a report shows. It looks in dir and in others,
// which are all absolute.
func (d *Document) AddSource(ctx context.Context, dir string, others ...string) {
	// An interrupted sweep still gets its report, so ignore the cancellation.
	ctx = context.WithoutCancel(ctx)
	procs := proc.NewFamily()
	defer procs.Close()
	d.Sources, d.Inputs = map[string][]byte{}, map[string]*fileset.FileSet{}
	if d.Sweep != nil && len(d.Sweep.Files) > 0 {
		dir = whereMeasured(append([]string{dir}, others...), d.Sweep.Files)
		findSources(ctx, git.Checkout{Dir: dir, Procs: procs}, d)
	}
	if d.Forge != nil {
		findInputs(d, append([]string{dir}, others...))
	}
	d.Project, d.Prefix = filepath.Base(dir), "."
	if top := (git.Checkout{Dir: dir, Procs: procs}).Top(ctx); top != "" {
		d.Prefix = fspath.Relative(top, dir)
	}
	for _, name := range []string{config.FileName, "go.mod", "go.work", "pyproject.toml", "setup.py", "package.json"} {
		if fspath.Exists(filepath.Join(dir, name)) {
			d.ProjectFile = name
			break
		}
	}
}

// whereMeasured returns the folder that has the most files with their measured hash, or the first on a
// tie. One file is not enough to tell: it may have changed since, or exist in another project too.
func whereMeasured(dirs []string, files []mutant.File) string {
	if dirs = slices.Compact(dirs); len(dirs) == 1 {
		return dirs[0]
	}
	found := map[string]int{}
	for _, dir := range dirs {
		for _, file := range files {
			if readMeasured(dir, file) != nil {
				found[dir]++
			}
		}
	}
	return slices.MaxFunc(dirs, func(a, b string) int { return found[a] - found[b] })
}

// findSources loads the files that have mutants, from the disk or else from the measured commit. It takes
// only content with the measured hash, so a crafted result cannot make a report reveal another file.
func findSources(ctx context.Context, checkout git.Checkout, d *Document) {
	ends := map[string]int{}
	for _, m := range d.Sweep.Mutants {
		ends[m.File] = max(ends[m.File], m.End)
	}
	for _, file := range d.Sweep.Files {
		if _, shown := ends[file.Path]; !shown {
			continue
		}
		content := readMeasured(checkout.Dir, file)
		if content == nil {
			content = checkout.FileAt(ctx, d.Sweep.Subject.Commit, file.Path)
		}
		if mutant.FileOf(file.Path, content) == file && ends[file.Path] <= len(content) {
			d.Sources[file.Path] = content
		}
	}
}

// findInputs loads forge's inputs. Like findSources, it takes only content with the measured hash.
func findInputs(d *Document, dirs []string) {
	// A result that was edited by hand may hold nulls.
	d.Forge.Inputs = slices.DeleteFunc(d.Forge.Inputs, func(input *forge.Input) bool { return input == nil })
	for _, input := range d.Forge.Inputs {
		for _, dir := range dirs {
			if found, err := fileset.Load(fspath.From(dir, input.Path)); err == nil && found.Digest() == input.SHA256 {
				d.Inputs[input.Path] = found
				break
			}
		}
	}
}

func readMeasured(dir string, file mutant.File) []byte {
	path := filepath.Join(dir, file.Path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 64<<20 {
		return nil
	}
	if content, _ := os.ReadFile(path); mutant.FileOf(file.Path, content) == file {
		return content
	}
	return nil
}
