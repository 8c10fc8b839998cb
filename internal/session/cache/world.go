package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A kind is what a fact is about.
type kind byte

const (
	// setup is the settings, the toolchains and naysay's own build, all as one.
	setup kind = iota + 1
	unit
	// file is whatever is at a path: nothing, a folder, or a file with its mode and content.
	file
	// listing is the names in a folder.
	listing
	// testListing is the same without the test files. It is for a folder in which a runner looks for them, since the
	// baseline shows which tests are new.
	testListing
	// repository is git's refs, index and settings.
	repository
	variable
	// environment is all variables, except those that only describe a terminal or a CI job.
	environment
)

type name struct {
	Kind kind
	// Of is a path that starts at the root unless it is absolute, or the name of a unit or a variable.
	Of string
}

// A fact is the value that a name had, as a digest.
type fact struct {
	Name  name
	Value string
}

// unknown is the fact that never holds.
var unknown fact

// A world gives the present value of each name.
type world struct {
	Project
	units  *lang.Units
	values map[name]string
	// variables is Environ by name. mentioned has the volatile ones that the code names, and mentions the same for
	// each other file of the project that has been read.
	variables map[string]string
	mentioned []string
	mentions  map[string][]string
	// code is the set of the subjects' Code, and codeDigest a digest of all its bytes. inputs has the other files
	// that are known beforehand.
	code       map[string]bool
	codeDigest string
	inputs     []string
	// testFiles has the test files among the code, by folder.
	testFiles map[string][]string
	// environments says of a folder whether it is a Python environment. hashed counts the bytes read.
	environments map[string]bool
	hashed       int64
}

// ErrUnusable says that the inputs are past MaxBytes, cannot be read, or are being changed.
var ErrUnusable = errors.New("an input is too large to cache, cannot be read, or has just changed")

func newWorld(p Project, units *lang.Units) (*world, error) {
	w := &world{
		Project: p, units: units, values: map[name]string{}, variables: byName(p.Environ),
		mentions: map[string][]string{}, code: map[string]bool{}, environments: map[string]bool{}, testFiles: map[string][]string{},
	}
	self, err := ownIdentity()
	settings, named := []string{self}, []string{}
	for _, in := range p.Inputs {
		for _, path := range in.Code {
			w.code[path] = true
		}
		for _, setting := range in.Settings {
			settings = append(settings, w.portable(setting))
		}
		named = append(named, in.Files...)
		for _, tree := range in.Trees {
			err = errors.Join(err, w.addTree(tree))
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(w.variables)) {
		if configuresToolchain(variable) {
			settings = append(settings, variable, w.portable(w.variables[variable]))
		}
	}
	w.inputs = slices.DeleteFunc(w.inputs, func(path string) bool { return w.code[path] })
	w.inputs = append(w.inputs, named...) // a file of code may also be embedded
	files, filesErr := w.digestOfAll(w.inputs)
	code, codeErr := w.digestOfAll(slices.Collect(maps.Keys(w.code)))
	w.values[name{Kind: setup}], w.codeDigest = lang.Digest(settings, files), code
	for path := range w.code {
		if w.mentioned = append(w.mentioned, w.mentions[path]...); w.isTestFile(path) {
			w.testFiles[filepath.Dir(path)] = append(w.testFiles[filepath.Dir(path)], path)
		}
	}
	return w, errors.Join(err, filesErr, codeErr)
}

func (w *world) addTree(root string) error {
	// The separator makes the walk follow a link at the root.
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && !IsResult(path):
			w.inputs = append(w.inputs, path)
		}
		return nil
	})
}

func (w *world) digestOfAll(paths []string) (string, error) {
	values := map[string]string{}
	for _, path := range paths {
		n := name{file, w.nameOf(path)}
		if values[n.Of] = w.valueOf(n); values[n.Of] == "" {
			return "", fmt.Errorf("%s: %w", path, ErrUnusable)
		}
	}
	return lang.Digest(values), nil // fmt sorts a map
}

// valueOf returns "" if the value cannot be known.
func (w *world) valueOf(n name) string {
	if n.Kind == unit {
		return w.units.DigestOf(n.Of) // it may be defined later
	}
	value, known := w.values[n]
	if known {
		return value
	}
	switch n.Kind {
	case file:
		value = w.ofFile(w.pathOf(n.Of))
	case listing:
		value = w.ofListing(w.pathOf(n.Of), false)
	case testListing:
		value = w.ofListing(w.pathOf(n.Of), true)
	case repository:
		value = w.ofRepository(w.pathOf(n.Of))
	case variable:
		value = w.ofVariable(n.Of)
	case environment:
		value = w.ofEnvironment()
	}
	w.values[n] = value
	return value
}

func (w *world) holds(f fact) bool { return f != unknown && w.valueOf(f.Name) == f.Value }

// isSteady reports whether the code and the other inputs are still as they were when the sweep began.
func (w *world) isSteady() bool {
	return !slices.ContainsFunc(slices.AppendSeq(slices.Clip(w.inputs), maps.Keys(w.code)), w.hasChanged)
}

// portable takes the checkout's own path out of a text.
func (w *world) portable(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, w.Root, "<root>"), w.WorkTree, "<root>")
}

// nameOf returns a path from the root for what lies in the project, and any other path as it is.
func (w *world) nameOf(path string) string {
	if fspath.Within(w.Root, path) {
		return "." + path[len(w.Root):]
	}
	if fspath.Within(w.WorkTree, path) && w.isInstalled("."+path[len(w.WorkTree):]) {
		return "." + path[len(w.WorkTree):]
	}
	return path
}

// pathOf undoes nameOf. It does not clean the path, since ".." after a link leads to the parent of its target.
func (w *world) pathOf(of string) string {
	switch {
	case filepath.IsAbs(of):
		return of
	case w.isInstalled(of):
		return w.WorkTree + of[1:]
	}
	return w.Root + of[1:]
}

// isInstalled reports whether a name lies among installed packages, which a copy of a merge base takes from the
// user's checkout.
func (w *world) isInstalled(of string) bool {
	for ; w.Root != w.WorkTree && of != "." && filepath.Base(of) != ".."; of = filepath.Dir(of) {
		if _, known := w.environments[of]; !known {
			w.environments[of] = scratch.IsEnvironment(filepath.Join(w.WorkTree, of))
		}
		if w.environments[of] || filepath.Base(of) == "node_modules" {
			return true
		}
	}
	return false
}
