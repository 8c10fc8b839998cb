package weave

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markers numbers the top-level tests of one suite, and inserts a call at the start of each, so that
// the probe can record under which test a mutant fired.
type Markers struct {
	// Names has the name of each test, indexed by its number. If packages p and p_test both have a
	// test of some name, the two count as one.
	Names []string
}

// Weave returns the source of a test file with the calls inserted.
func (m *Markers) Weave(path string, source []byte, runtimePath string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	w := markerWeaver{Markers: m, offset: fset.File(file.FileStart).Offset}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Body != nil && fn.Type.TypeParams == nil && fn.Type.Results.NumFields() == 0 {
			w.mark(fn)
		}
	}
	name := Runtime
	if len(w.patches) == 0 {
		name = "_" // a test binary with no tests must still attach to the switch
	}
	return apply(source, []Mutant{importing(w.offset(file.Name.End()), name, runtimePath), {Patches: w.patches}}), nil
}

type markerWeaver struct {
	*Markers
	offset  func(token.Pos) int
	patches []Patch
}

func (w *markerWeaver) mark(fn *ast.FuncDecl) {
	name, params := fn.Name.Name, fn.Type.Params
	if isTestName(name, "Example") && params.NumFields() == 0 {
		w.insert(fn.Body.Lbrace+1, "defer %s.Example(%d)();", Runtime, w.number(name))
		return
	}
	if params.NumFields() != 1 {
		return
	}
	param := params.List[0]
	isTest := isTestName(name, "Test") && pointsTo(param.Type, "T") || isTestName(name, "Fuzz") && pointsTo(param.Type, "F")
	if !isTest {
		return
	}
	t := Runtime + "t"
	switch {
	case len(param.Names) == 0:
		w.insert(param.Pos(), "%s ", t)
	case param.Names[0].Name == "_":
		w.swap(param.Names[0], t)
	default:
		t = param.Names[0].Name
	}
	number := w.number(name)
	w.insert(fn.Body.Lbrace+1, "%s.Enter(%s, %d, %q);", Runtime, t, number, name)
	for _, stmt := range fn.Body.List {
		if callsParallel(stmt, t) {
			w.swap(stmt, fmt.Sprintf("%s.Parallel(%d, %s.Parallel)", Runtime, number, t))
		}
	}
}

func (w *markerWeaver) number(name string) int {
	if !slices.Contains(w.Names, name) {
		w.Names = append(w.Names, name)
	}
	return slices.Index(w.Names, name)
}

func (w *markerWeaver) insert(at token.Pos, format string, args ...any) {
	w.patches = append(w.patches, Patch{Start: w.offset(at), End: w.offset(at), Before: fmt.Sprintf(format, args...)})
}

func (w *markerWeaver) swap(node ast.Node, text string) {
	w.patches = append(w.patches, Patch{Start: w.offset(node.Pos()), End: w.offset(node.End()), Before: text, Swap: true})
}

// isTestName follows go test: no lower-case letter may follow the prefix.
func isTestName(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	first, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(first)
}

func pointsTo(expr ast.Expr, name string) bool {
	star, ok := expr.(*ast.StarExpr)
	if !ok {
		return false
	}
	if selector, ok := star.X.(*ast.SelectorExpr); ok {
		return selector.Sel.Name == name
	}
	return isIdent(star.X, name)
}

func isIdent(expr ast.Expr, name string) bool {
	ident, ok := expr.(*ast.Ident)
	return ok && ident.Name == name
}

func callsParallel(stmt ast.Stmt, t string) bool {
	expr, ok := stmt.(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := expr.X.(*ast.CallExpr)
	if !ok || len(call.Args) > 0 {
		return false
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	return ok && selector.Sel.Name == "Parallel" && isIdent(selector.X, t)
}
