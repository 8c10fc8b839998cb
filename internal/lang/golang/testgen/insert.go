package testgen

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// An addition is new code for a test file, by the offset at which it goes, with the imports that it needs.
type addition struct {
	code    map[int][]byte
	imports map[string]*types.Package
}

// apply returns the files with their additions. Apart from the imports, all that they had stays as it is.
func apply(additions map[*file]*addition) (map[string][]byte, error) {
	files := map[string][]byte{}
	for f, a := range additions {
		lineEnds := func(code []byte) []byte {
			if bytes.Contains(f.Bytes, []byte("\r\n")) {
				return bytes.ReplaceAll(code, []byte("\n"), []byte("\r\n"))
			}
			return code
		}
		start, end := f.Offset(f.Syntax.Name.End()), f.Offset(f.Syntax.Name.End())
		for _, decl := range f.Syntax.Decls {
			if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
				end = f.Offset(general.End())
			}
		}
		content := slices.Clone(f.Bytes)
		for _, at := range slices.Backward(slices.Sorted(maps.Keys(a.code))) {
			content = slices.Insert(content, at, lineEnds(a.code[at])...)
		}
		imports, err := f.withImports(f.Bytes[start:end], a.imports)
		if err != nil {
			return nil, err
		}
		if imports != nil {
			content = slices.Concat(content[:start], lineEnds(imports), content[end:])
		}
		files[f.Path] = content
	}
	return files, nil
}

// withImports adds to the file's import declarations. It returns nil if they lack nothing.
func (f *file) withImports(declarations []byte, imports map[string]*types.Package) ([]byte, error) {
	const clause = "package p"
	fset := token.NewFileSet()
	header, err := parser.ParseFile(fset, f.Path, append([]byte(clause), declarations...), parser.ParseComments)
	if err != nil {
		return nil, err
	}
	added := false
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		// Only a name that the file imports itself has a position.
		if known := f.scope().Lookup(name); known == nil || !known.Pos().IsValid() {
			alias := map[bool]string{true: name}[name != imports[name].Name()]
			added = astutil.AddNamedImport(fset, header, alias, imports[name].Path()) || added
		}
	}
	var text bytes.Buffer
	if err := format.Node(&text, fset, header); err != nil || !added {
		return nil, err
	}
	return bytes.TrimRight(text.Bytes()[len(clause):], "\n"), nil
}
