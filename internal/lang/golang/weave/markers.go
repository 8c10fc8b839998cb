package weave

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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
	// Warm also prepares the tests for package warm.
	Warm bool
}

// Weave returns the source of a test file with the calls inserted, and with any probes.
func (m *Markers) Weave(path string, source []byte, runtimePath string, probes ...Mutant) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	w := markerWeaver{Markers: m, offset: fset.File(file.FileStart).Offset}
	w.importsTesting = slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name == nil && spec.Path.Value == `"testing"` })
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Body != nil && fn.Type.TypeParams == nil && fn.Type.Results.NumFields() == 0 {
			w.mark(fn)
		}
	}
	imports := []Mutant{importing(w.offset(file.Name.End()), warmRuntime, runtimePath+"/warm")}
	if w.additions == "" {
		imports = nil
	} else {
		ast.Inspect(file, w.markSubtest)
		w.insert(file.FileEnd, "\nfunc init() { %s}\n", w.additions)
	}
	name := Runtime
	if len(w.patches)+len(probes) == 0 {
		name = "_" // a test binary with no tests must still attach to the switch
	}
	return apply(source, slices.Concat(imports, []Mutant{importing(w.offset(file.Name.End()), name, runtimePath)}, probes, []Mutant{{Patches: w.patches}})), nil
}

// warmRuntime is the name under which test files import package warm.
const warmRuntime = Runtime + "w"

// markSubtest lets package warm skip the function in t.Run(name, func(t *testing.T) {…}), and see how it ends.
func (w *markerWeaver) markSubtest(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return true
	}
	selector, isMethod := call.Fun.(*ast.SelectorExpr)
	if fn, ok := call.Args[1].(*ast.FuncLit); ok && isMethod && selector.Sel.Name == "Run" && fn.Type.Params.NumFields() == 1 && fn.Type.Results.NumFields() == 0 {
		if param := fn.Type.Params.List[0]; len(param.Names) == 1 && param.Names[0].Name != "_" && w.isTestingT(param.Type) {
			w.insert(fn.Body.Lbrace+1, "if %s.Skips(%s) { return }; defer %[1]s.End(%[2]s);", warmRuntime, param.Names[0].Name)
		}
	}
	return true
}

type markerWeaver struct {
	*Markers
	offset  func(token.Pos) int
	patches []Patch
	// additions has the calls that make the file's tests known to package warm.
	additions      string
	importsTesting bool
}

// isTestingT goes by the spelling, since other frameworks have a type T too.
func (w *markerWeaver) isTestingT(expr ast.Expr) bool {
	return w.importsTesting && types.ExprString(expr) == "*testing.T"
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
	if w.Warm && name[0] == 'T' {
		w.additions += fmt.Sprintf("%s.Add(%q, %s); ", warmRuntime, name, name)
	}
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
