package golang

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// An overlay is a file for the go command's -overlay flag, which makes it read other files in place of the
// subject's.
type overlay struct {
	Replace map[string]string
	in      scratch.Dir
	dir     string
	err     error
}

func (s *subject) newOverlay(dir string) *overlay {
	return &overlay{Replace: map[string]string{}, in: s.Scratch, dir: dir}
}

func (o *overlay) put(path string, content []byte) {
	o.Replace[path] = filepath.Join(o.dir, strconv.Itoa(len(o.Replace)), filepath.Base(path))
	if o.err == nil {
		o.err = o.in.WriteFile(o.Replace[path], content, 0o644)
	}
}

// write returns the value for the go command's -overlay.
func (o *overlay) write() (string, error) {
	if o.err != nil {
		return "", o.err
	}
	path := filepath.Join(o.dir, "overlay.json")
	data, _ := json.Marshal(o)
	return path, o.in.WriteFile(path, data, 0o644)
}

// runtimeFolder holds each module's copy of package woven. The underscore
// keeps it out of "./...", should a test list the module.
const runtimeFolder = "_naysay"

func runtimePath(p *gotool.Package) string { return p.Module.Path + "/" + runtimeFolder }

// weave writes the overlay for the woven build.
func (s *part) weave() (err error) {
	o := s.newOverlay(s.newPath("o"))
	modules := map[string]*gotool.Package{}
	for file, mutants := range s.wovenByFile() {
		o.put(file.path, weave.Subject(file.bytes, file.clauseEnd, runtimePath(file.pkg), slices.Concat(s.probesIn(file.path, file.bytes), mutants, s.plainLoops(file, mutants))))
		modules[file.pkg.Module.Dir] = file.pkg
	}
	for _, suite := range s.suites {
		modules[suite.pkg.Module.Dir] = suite.pkg
	}
	for _, f := range s.probed {
		modules[f.pkg.Module.Dir] = f.pkg
	}
	for dir, p := range modules {
		for name, content := range probe.Source(runtimePath(p), s.variable, s.linkPrefix) {
			o.put(filepath.Join(dir, runtimeFolder, name), content)
		}
	}
	s.files = maps.Clone(o.Replace)
	s.weaveProbed(o)
	for _, suite := range s.suites {
		if err := suite.mark(o); err != nil {
			return err
		}
	}
	s.overlay, err = o.write()
	return err
}

// plainLoops returns the plain copies of a file's loops that hold arithmetic. One that holds a refusal gets none, since
// every run counts how often that fires.
func (s *part) plainLoops(file *original, mutants []weave.Mutant) (copies []weave.Mutant) {
	for _, loop := range file.loops {
		families := map[string]bool{}
		for _, m := range loop.Touching(mutants) {
			families[mutant.Family(s.mutants[m].Operator)] = true
		}
		if families["arith"] && !families[mutant.RefusalFamily] {
			copies = append(copies, loop.PlainCopy(file.bytes, mutants))
		}
	}
	return copies
}

// wovenByFile groups the mutants to weave by file, and clears s.woven for those that cannot be woven.
func (s *part) wovenByFile() map[*original][]weave.Mutant {
	byFile := map[*original][]weave.Mutant{}
	for m := range s.mutants {
		// A file named in go:embed is also data, and weaving it would change that data.
		if wovenForm := s.wovenFormOf(m); s.woven[m] && !s.stage.Embedded[wovenForm.file.path] {
			byFile[wovenForm.file] = append(byFile[wovenForm.file], weave.Mutant{Number: m, Patches: wovenForm.patches})
		}
	}
	clear(s.woven)
	for file, mutants := range byFile {
		byFile[file] = patch.Compatible(mutants)
		for _, m := range byFile[file] {
			s.woven[m.Number] = true
		}
	}
	return byFile
}

// mark adds the suite's test files to the overlay, with a marker at the start of each test.
func (t *suite) mark(o *overlay) error {
	markers := weave.Markers{Warm: true}
	for _, name := range t.pkg.Tests() {
		path := filepath.Join(t.pkg.Dir, name)
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		marked, err := markers.Weave(path, source, runtimePath(t.pkg), t.part.probesIn(path, source)...)
		if err != nil {
			return gotool.BuildFailed("the tests of "+t.pkg.ImportPath+" do not build", err.Error())
		}
		o.put(path, marked)
	}
	t.tests = markers.Names
	return nil
}
