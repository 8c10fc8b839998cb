package testgen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/naysay/naysay/internal/lang/seed"
)

// A builder follows a test function from its start to one call, for one row of its table, and writes down each
// statement on the way as a step. It leaves out a branch or a loop that it cannot decide. The step list is only a guess at what
// the test does: a run shows whether the call is valid.
type builder struct {
	w            *writer
	from, target *file
	info         *types.Info
	function     *ast.FuncDecl
	callee       *types.Func
	// row is the row to take, and rows the length of the longest table on the way.
	row, rows int
	// failing is set if the test expects a failure for that row.
	failing bool

	steps []seed.Step
	// optional has the steps that are calls which may or may not alter their operands.
	optional map[int]bool
	// types has the type of each part, by its text.
	types map[string]types.Type

	// bound has what each loop variable stands for, and indexes the loop variables that count rows.
	bound   map[types.Object]ast.Expr
	indexes map[types.Object]int
	// variables has the name given to a cell of the row, by the cell's text, and hoisted that given to an argument.
	variables map[string]string
	hoisted   map[ast.Expr]string
	// known has the expression that a variable was last given.
	known map[string]ast.Expr
	// taken has the names that the function uses, and assigned the text of all that it assigns to.
	taken, assigned map[string]bool
}

func newBuilder(w *writer, from, target *file, function *ast.FuncDecl, row int) *builder {
	b := &builder{
		w: w, from: from, target: target, info: from.pkg.Info, function: function, row: row, rows: 1,
		optional: map[int]bool{}, types: map[string]types.Type{}, bound: map[types.Object]ast.Expr{}, indexes: map[types.Object]int{},
		variables: map[string]string{}, hoisted: map[ast.Expr]string{}, known: map[string]ast.Expr{},
		taken: map[string]bool{"t": true, "err": true}, assigned: map[string]bool{},
	}
	ast.Inspect(function, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if object := b.info.ObjectOf(n); object != nil && object.Parent() != nil {
				b.taken[n.Name] = true
			}
		case *ast.AssignStmt:
			for _, left := range n.Lhs {
				b.assigned[types.ExprString(left)] = n.Tok != token.DEFINE || b.assigned[types.ExprString(left)]
			}
		}
		return true
	})
	return b
}

// fresh returns a name for a new variable.
func (b *builder) fresh(name string) string {
	if words := seed.Words(name); len(words) > 0 && token.IsIdentifier(name) {
		name = strings.ToLower(words[0]) + strings.TrimPrefix(strings.TrimLeft(name, "_"), words[0])
	}
	if !token.IsIdentifier(name) {
		name = "input"
	}
	taken := func(name string) bool {
		_, outer := b.target.scope().LookupParent(name, token.NoPos)
		return b.taken[name] || outer != nil
	}
	fresh := name
	for n := 1; taken(fresh); n++ {
		if fresh = "valid" + strings.ToUpper(name[:1]) + name[1:]; n > 1 {
			fresh += strconv.Itoa(n)
		}
	}
	b.taken[fresh] = true
	return fresh
}

func (b *builder) add(step seed.Step, optional bool) {
	b.optional[len(b.steps)], b.steps = optional, append(b.steps, step)
}

// follow takes the statements on a path from the function's body to the call. It returns false if the row never gets there.
func (b *builder) follow(path []ast.Node) bool {
	for i, n := range path[:len(path)-1] {
		next := path[i+1]
		before := func(list []ast.Stmt) {
			for _, s := range list {
				if s.End() <= next.Pos() {
					b.statement(s)
				}
			}
		}
		switch n := n.(type) {
		case *ast.BlockStmt:
			before(n.List)
		case *ast.CaseClause:
			before(n.Body)
		case *ast.SwitchStmt:
			if n.Init != nil {
				before([]ast.Stmt{n.Init})
			}
		case *ast.IfStmt:
			if n.Init != nil {
				before([]ast.Stmt{n.Init})
			}
			if holds, known := b.decide(n.Cond); known && (next == n.Body && !holds || next == n.Else && holds) {
				return false
			}
		case *ast.RangeStmt:
			if next == n.Body {
				b.enterRange(n)
			}
		case *ast.ForStmt:
			if next == n.Body {
				b.enterFor(n)
			}
		}
	}
	return true
}

func (b *builder) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		for _, inner := range s.List {
			b.statement(inner)
		}
	case *ast.AssignStmt:
		b.assignment(s)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			b.declaration(s.Decl.(*ast.GenDecl).Tok, spec)
		}
	case *ast.IfStmt:
		b.statement(s.Init)
		if holds, known := b.decide(s.Cond); known && holds {
			b.statement(s.Body)
		} else if known {
			b.statement(s.Else)
		}
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			b.callStatement(call)
		}
	case *ast.DeferStmt:
		step := b.emit(s, "", false)
		step.Changes, step.Parts = b.altered(s.Call), nil
		b.add(step, false)
	}
}

func (b *builder) assignment(s *ast.AssignStmt) {
	var names []string
	for _, left := range s.Lhs {
		ident, isName := left.(*ast.Ident)
		_, isCell := b.cell(left)
		switch {
		case s.Tok != token.DEFINE && s.Tok != token.ASSIGN, !isName && !isCell:
			// It alters a value, and does not replace it.
			if root := b.rootOf(left); root != "" && len(s.Lhs) == 1 {
				step := b.emit(s, "", false)
				step.Changes = []string{root}
				b.add(step, false)
			}
			return
		case isName && ident.Name != "_" && b.rootOf(ident) == "":
			return // a new test must not set the package's variables
		case isName:
			names = append(names, ident.Name)
		default:
			names = append(names, b.variableFor(left))
		}
	}
	if len(s.Rhs) == 1 && len(names) > 1 {
		b.assign(names, s.Rhs[0], names[0])
		return
	}
	for i, right := range s.Rhs {
		ident, _ := s.Lhs[i].(*ast.Ident)
		if cell, ok := b.cell(right); ok && cell != nil && s.Tok == token.DEFINE && b.isRow(right) {
			b.bound[b.info.Defs[ident]] = cell
		} else {
			b.assign(names[i:i+1], right, names[i])
		}
	}
}

// assign adds a step that gives a value to some variables. what names the value.
func (b *builder) assign(names []string, value ast.Expr, what string) {
	step := b.emit(value, what, len(names) == 1)
	step.Assigns, step.Defines = true, slices.Clone(names)
	if call, ok := value.(*ast.CallExpr); ok {
		if signature, ok := b.info.TypeOf(call.Fun).(*types.Signature); ok && b.info.Types[call.Fun].IsValue() {
			if step.Changes = b.altered(call); lastResult(signature) == "error" && strings.HasPrefix(strings.ToLower(names[len(names)-1]), "e") || lastResult(signature) == "error" && names[len(names)-1] == "_" {
				step.Fails, step.Defines = true, step.Defines[:len(names)-1]
			}
		}
	}
	for _, name := range names {
		delete(b.known, name)
	}
	if len(names) == 1 {
		b.known[names[0]] = value
	}
	b.add(step, true)
}

func (b *builder) declaration(kind token.Token, spec ast.Spec) {
	var names []string
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		names = []string{spec.Name.Name}
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names, b.known[name.Name] = append(names, name.Name), nil
		}
		if kind == token.VAR && spec.Type == nil && len(spec.Values) == 1 {
			b.assign(names, spec.Values[0], names[0])
			return
		}
		if len(spec.Values) == 0 {
			// One by one, since any of them may be left unused.
			for _, name := range names {
				b.add(seed.Step{Text: "var " + name + " " + b.emit(spec.Type, "", false).Text, Defines: []string{name}, Local: []string{name}}, false)
			}
			return
		}
		for _, name := range names {
			delete(b.known, name)
		}
	}
	step := b.emit(spec, names[0], false)
	step.Text, step.Defines, step.Local, step.Parts, step.Extras = kind.String()+" "+step.Text, names, names, nil, nil
	b.add(step, false)
}

// callStatement adds a call whose results are not kept. Of an assertion, it takes the call inside.
func (b *builder) callStatement(call *ast.CallExpr) {
	if len(call.Args) > 1 && b.isTesting(call.Args[0]) {
		if inner, ok := call.Args[1].(*ast.CallExpr); ok && b.info.TypeOf(inner).String() == "error" {
			b.assign([]string{"err"}, inner, "")
			return
		}
		if callee := typeutil.Callee(b.info, call); callee == nil || !b.from.inTests(callee) {
			return
		}
	}
	step := b.emit(call, "", false)
	step.Changes = b.altered(call)
	b.add(step, true)
}

// altered returns the variables that a call may alter. An earlier call of the seed's own function alters none: it is another case.
func (b *builder) altered(call *ast.CallExpr) (names []string) {
	callee := typeutil.Callee(b.info, call)
	if callee == types.Object(b.callee) || callee != nil && callee.Pkg() != nil && slices.Contains([]string{"fmt", "log", "reflect", "testing"}, callee.Pkg().Path()) {
		return nil
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && b.info.Selections[selector] != nil {
		names = append(names, b.rootOf(selector.X))
	}
	for _, arg := range call.Args {
		switch b.info.TypeOf(arg).Underlying().(type) {
		case *types.Pointer, *types.Map:
			names = append(names, b.rootOf(arg))
		case *types.Slice:
			if callee != nil && (callee.Name() == "copy" || strings.HasPrefix(callee.Name(), "Read") || strings.HasPrefix(callee.Name(), "Put")) {
				names = append(names, b.rootOf(arg))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// rootOf returns the local variable that an expression is a piece of, or "" if there is none.
func (b *builder) rootOf(e ast.Expr) string {
	if _, isCell := b.cell(e); isCell && !b.isRow(e) {
		return b.variables[types.ExprString(e)]
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := b.info.ObjectOf(e).(*types.Var); ok && v.Parent() != v.Pkg().Scope() && !b.isTesting(e) {
			return e.Name
		}
	case *ast.SelectorExpr:
		return b.rootOf(e.X)
	case *ast.IndexExpr:
		return b.rootOf(e.X)
	case *ast.SliceExpr:
		return b.rootOf(e.X)
	case *ast.StarExpr:
		return b.rootOf(e.X)
	case *ast.UnaryExpr:
		return b.rootOf(e.X)
	}
	return ""
}

// isTesting reports whether an expression is the test's own *testing.T, or the like.
func (b *builder) isTesting(e ast.Expr) bool {
	ident, ok := e.(*ast.Ident)
	if !ok {
		return false
	}
	v, ok := b.info.Uses[ident].(*types.Var)
	return ok && !v.IsField() && slices.Contains([]string{"*testing.T", "*testing.B", "*testing.F", "testing.TB"}, v.Type().String())
}
