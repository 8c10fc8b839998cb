package site

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
)

// A Risk is the worst that evaluating an expression can do. A probe evaluates some expressions a
// second time, or earlier than the program would, and may do so only if their risk is low.
type Risk int

// Each risk includes the ones before it.
const (
	// Private reads only variables that no other code can reach.
	Private Risk = iota
	// Shared reads memory that a call or another goroutine could write. It panics only if one of the
	// Assessment's Pointers is nil.
	Shared
	// Panics may panic.
	Panics
	// Effects may do anything, or allocates.
	Effects
)

// An Assessment is the risk of evaluating some expressions.
type Assessment struct {
	Risk Risk
	// Pointers are the variables that they dereference.
	Pointers []string
}

// NilOr returns "p == nil || " for each of the Pointers. Put in front of a probe's condition, it keeps
// the probe from dereferencing nil.
func (w Assessment) NilOr() string {
	var text strings.Builder
	for _, name := range w.Pointers {
		text.WriteString(name + " == nil || ")
	}
	return text.String()
}

// Assess returns the risk of evaluating some expressions of n's file.
func (n Node) Assess(exprs ...ast.Expr) Assessment {
	w := &assessor{Node: n}
	for _, expr := range exprs {
		ast.Inspect(expr, w.visit)
	}
	return w.Assessment
}

type assessor struct {
	Node
	Assessment
}

func (w *assessor) raise(to Risk) { w.Risk = max(w.Risk, to) }

func (w *assessor) visit(node ast.Node) bool {
	expr, ok := node.(ast.Expr)
	if !ok || w.Constant(expr) != nil || w.Package.Info.Types[expr].IsType() {
		return false
	}
	switch e := expr.(type) {
	case *ast.ParenExpr:
	case *ast.Ident:
		if v, ok := w.ObjectOf(e).(*types.Var); ok && !v.IsField() && !w.IsPrivate(v) {
			w.raise(Shared)
		}
	case *ast.SelectorExpr:
		w.selector(e)
	case *ast.StarExpr:
		w.dereference(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW || e.Op == token.AND {
			w.raise(Effects)
		}
	case *ast.BinaryExpr:
		w.raise(w.operatorRisk(e))
	case *ast.CallExpr:
		w.raise(w.callRisk(e))
	case *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
		w.raise(Panics)
	default:
		w.raise(Effects)
	}
	return w.Risk < Effects
}

func (w *assessor) selector(e *ast.SelectorExpr) {
	switch s := w.Package.Info.Selections[e]; {
	case s == nil && w.ObjectOf(e) != nil: // a name in another package
	case s == nil, s.Kind() != types.FieldVal:
		w.raise(Effects)
	case s.Indirect() && len(s.Index()) > 1:
		w.raise(Panics)
	case s.Indirect():
		w.dereference(e.X)
	}
}

func (w *assessor) dereference(pointer ast.Expr) {
	name, ok := ast.Unparen(pointer).(*ast.Ident)
	if !ok || !w.Predeclared("nil") || w.Assess(name).Risk != Private {
		w.raise(Panics)
		return
	}
	if w.raise(Shared); !slices.Contains(w.Pointers, name.Name) {
		w.Pointers = append(w.Pointers, name.Name)
	}
}

// operatorRisk returns the risk of e's operator, apart from that of its operands.
func (f *File) operatorRisk(e *ast.BinaryExpr) Risk {
	right, t := f.Constant(e.Y), f.TypeOf(e.Y)
	switch e.Op {
	case token.ADD:
		if !Only(t, types.IsNumeric) {
			return Effects
		}
	case token.QUO, token.REM:
		if (right == nil || constant.Sign(right) == 0) && !Only(t, types.IsFloat) {
			return Panics
		}
	case token.SHL, token.SHR:
		if right == nil && !Only(t, types.IsUnsigned) {
			return Panics
		}
	case token.EQL, token.NEQ:
		if !f.IsNil(e.X) && !f.IsNil(e.Y) && !IsScalar(f.TypeOf(e.X)) && !IsScalar(t) {
			return Panics // an interface may hold what cannot be compared
		}
	}
	return Private
}

// Functions of these packages that start with these words only look at their arguments.
var (
	textPackages = catalog.Go("text.packages")
	textQueries  = catalog.Go("text.queries")
)

// callRisk returns the risk of the call e, apart from that of its arguments.
func (f *File) callRisk(e *ast.CallExpr) Risk {
	callee := f.Callee(e)
	switch {
	case f.IsConversion(e):
		from, to := f.TypeOf(e.Args[0]), f.TypeOf(e)
		if Only(from, types.IsNumeric) && Only(to, types.IsNumeric) || IsScalar(to) && types.Identical(from.Underlying(), to.Underlying()) {
			return Private
		}
	case f.CallsBuiltin(e, "min"), f.CallsBuiltin(e, "max"):
		return Private
	case f.CallsBuiltin(e, "len"), f.CallsBuiltin(e, "cap"):
		if _, slice := f.TypeOf(e.Args[0]).Underlying().(*types.Slice); slice || Is(f.TypeOf(e.Args[0]), types.IsString) {
			return Private
		}
		return Shared
	case IsGlobal(callee) && textPackages.Has(PackagePath(callee)) && textQueries.Starts(callee.Name()) && !strings.HasSuffix(callee.Name(), "Func"):
		if PackagePath(callee) == "strings" {
			return Private
		}
		return Shared
	}
	return Effects
}

// Repeatable reports whether it is safe to evaluate a second copy of exprs. The copy has no mutants
// woven into it. So an expression that may panic is repeatable only if it holds no mutants: otherwise
// the copy could panic where the mutated original does not.
func (n Node) Repeatable(exprs ...ast.Expr) bool {
	risk := n.Assess(exprs...).Risk
	return risk < Panics || risk == Panics && !slices.ContainsFunc(exprs, HasOperator)
}

// HasOperator reports whether expr holds a binary operator or a "!". An expression without side
// effects can hold mutants only if it does.
func HasOperator(expr ast.Expr) (has bool) {
	ast.Inspect(expr, func(node ast.Node) bool {
		_, binary := node.(*ast.BinaryExpr)
		unary, _ := node.(*ast.UnaryExpr)
		has = has || binary || unary != nil && unary.Op == token.NOT
		return !has
	})
	return has
}
