package opstest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/lang/probe"
)

// checkEdit checks a mutant's plain form.
func (f *fixture) checkEdit(m *found) {
	if m.Replacement == m.Original {
		f.Errorf("%s: %s changes nothing", m.Place(), m.Operator)
	}
	if strings.Count(m.Replacement, "\n") != strings.Count(m.Original, "\n") {
		f.Errorf("%s: %s moves lines: %s", m.Place(), m.Operator, m.Replacement)
	}
	var err error
	if p, edited := m.file.Package, m.Apply(m.file.Bytes); len(p.CgoFiles) > 0 {
		err = f.build(overlay{m.File: edited}, "-o", os.DevNull, p.ImportPath) // only cgo knows the types of C
	} else {
		err = typeCheck(m.file, edited)
	}
	if err != nil {
		f.Errorf("%s: %s does not build: %s\n%s", m.Place(), m.Operator, m.Replacement, complaint(err))
	}
}

// typeCheck checks a package with one file edited. Like the compiler, it
// refuses unused variables, imports and labels, and missing returns.
func typeCheck(file *site.File, edited []byte) error {
	p := file.Package
	changed, err := parser.ParseFile(p.Fset, file.Path, edited, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	syntax := []*ast.File{changed}
	for _, other := range p.Files {
		if other.File != file {
			syntax = append(syntax, other.Syntax)
		}
	}
	config := types.Config{Importer: imports(p.Types.Imports())}
	_, err = config.Check(p.ImportPath, p.Fset, syntax, nil)
	return err
}

type imports []*types.Package

func (all imports) Import(path string) (*types.Package, error) {
	if i := slices.IndexFunc(all, func(p *types.Package) bool { return p.Path() == path }); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("the original does not import %s", path)
}

const switchVariable = "NAYSAY_OPSTEST_SWITCH"

// checkWeave builds the module with every mutant woven in, and returns the woven files.
func (f *fixture) checkWeave() overlay {
	byFile := map[*site.File][]weave.Mutant{}
	for _, m := range f.mutants {
		if m.unwoven && len(m.site.Patches) == 0 {
			continue
		}
		all := append(byFile[m.file], weave.Mutant{Number: m.number, Patches: m.site.Patches})
		if len(m.site.Patches) == 0 || len(patch.Compatible(all)) < len(all) {
			f.Errorf("%s: %s cannot be woven", m.Place(), m.Operator)
			continue
		}
		byFile[m.file] = all
	}
	files := overlay{}
	for name, content := range probe.Source("unused", switchVariable, os.DevNull+"/") {
		files[filepath.Join(f.tool.Dir, "_naysay", name)] = content
	}
	for file, mutants := range byFile {
		files[file.Path] = weave.Subject(file.Bytes, file.Offset(file.Syntax.Name.End()), file.Package.Module.Path+"/_naysay", mutants)
		// What the weave adds at the end takes two lines.
		if bytes.Count(files[file.Path], []byte("\n")) != bytes.Count(file.Bytes, []byte("\n"))+2 {
			f.Errorf("%s: the weave moves lines", file.Path)
		}
	}
	if err := f.build(files, "-o", os.DevNull, "./..."); err != nil {
		f.Errorf("the weave does not build:\n%s", complaint(err))
	}
	return files
}

// An overlay maps the paths of source files to the files that the compiler is to read instead.
type overlay map[string][]byte

func (f *fixture) build(files overlay, args ...string) error {
	dir, replace := f.TempDir(), map[string]string{}
	for path, content := range files {
		replace[path] = filepath.Join(dir, strconv.Itoa(len(replace))+"-"+filepath.Base(path))
		f.must(os.WriteFile(replace[path], content, 0o600))
	}
	index := filepath.Join(dir, "overlay.json")
	data, _ := json.Marshal(map[string]any{"Replace": replace})
	f.must(os.WriteFile(index, data, 0o600))
	_, err := f.tool.Build(f.Context(), "build", append([]string{"-buildvcs=false", "-overlay=" + index}, args...)...)
	return err
}
