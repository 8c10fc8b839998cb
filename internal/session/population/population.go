// Package population guards a score's denominator, the set of mutants that a sweep judges. A site may leave it
// through an exclusion or an ignore comment, each of which needs a reason and must still match. naysay.lock
// notices when a site leaves in any other way, as when a check is deleted.
package population

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
)

// A Population is everything that a run could mutate.
type Population struct {
	// Dir and Root are absolute. Files, Mutants and Ignores name files relative
	// to Dir; the config, the lock and the other fields, relative to Root. All
	// use forward slashes.
	Dir, Root string
	// Files are the source files in scope, also those without a mutant.
	Files []string
	// Mutants are sorted, and of all operators, selected or not, so that an
	// exclusion does not go stale when --ops leaves its sites out.
	Mutants []*mutant.Mutant
	Ignores []mutant.Ignore
	// Declared is set by Declare. It is apart from Mutants, so that nothing can
	// exclude or deselect it.
	Declared []*mutant.Mutant
	// IDAs may have, by a mutant's id, a function that gives the id which a site with the same guard would
	// have with another file name, function or text. It serves locks that record no guards.
	IDAs map[string]func(fileName, function, operator, text string) string
	// Operators names every operator that exists, selected or not.
	Operators []string
	// Scope lists the selected operators only.
	Scope mutant.Scope
	// Roots are the patterns in a form that the lock can keep: "dir/..." for a
	// tree, a folder for the files directly in it, or a file. None means "./...".
	Roots []string
	// InScope reports whether this run's patterns cover a file, which need not
	// exist any more.
	InScope func(file string) bool
	// Dormant reports whether a file exists but is not built under this run's
	// tags and OS.
	Dormant func(file string) bool
	// Under reports whether the patterns take in a file by its path and its
	// extension, even if naysay left it out, as it does code that has no tests.
	Under func(file string) bool
	// Absent, if set, reports whether a sparse checkout leaves out a file or a folder, which is then not gone.
	Absent func(file string) bool
	// Whole is set if the run has neither a pattern nor --lang, and starts at the root.
	Whole bool
	// Borrowed, if set, reports whether a file is swept only because a change touches its project.
	Borrowed func(file string) bool
	// Base is set under --diff.
	Base *Base

	// excludedFolders is set by Exclude.
	excludedFolders []config.Exclude
}

// Selected returns the mutants of the selected operators, without the declared ones.
func (p *Population) Selected() []*mutant.Mutant {
	selected := []*mutant.Mutant{}
	for _, m := range p.Mutants {
		if p.selects(m) {
			selected = append(selected, m)
		}
	}
	return selected
}

func (p *Population) selects(m *mutant.Mutant) bool {
	return !m.Retired && slices.ContainsFunc(p.Scope.Operators, func(o mutant.Operator) bool { return o.Name == m.Operator })
}

// byFile groups mutants by their path from Root. Every one of Files has an entry.
func (p *Population) byFile(mutants []*mutant.Mutant) map[string][]*mutant.Mutant {
	files := map[string][]*mutant.Mutant{}
	for _, file := range p.Files {
		files[p.fromRoot(file)] = nil
	}
	for _, m := range mutants {
		file := p.fromRoot(m.File)
		files[file] = append(files[file], m)
	}
	return files
}

// fromRoot turns a path from Dir into one from Root.
func (p *Population) fromRoot(file string) string {
	return fspath.Relative(p.Root, filepath.Join(p.Dir, file))
}

// fromDir turns a path from Root into the one that the user is shown.
func (p *Population) fromDir(file string) string {
	return fspath.Relative(p.Dir, filepath.Join(p.Root, file))
}

// squeeze puts text on one line, with single spaces.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// short returns enough of a site's text to recognise it by.
func short(text string) string { return cut(text, 72) }

func cut(text string, width int) string {
	runes := []rune(squeeze(text))
	if len(runes) > width {
		return string(runes[:width-3]) + "..."
	}
	return string(runes)
}
