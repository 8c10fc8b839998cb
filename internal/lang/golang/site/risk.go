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

// A Risk is what evaluating an expression can do. It decides what a probe may
// evaluate, and what an edit may drop unnoticed.
type Risk int

// Each risk includes the ones before it.
const (
	// Private reads only variables that no other code can reach.
	Private Risk = iota
	// Shared reads memory that a call or another goroutine could write. It
	// panics only if one of its Pointers is nil.
	Shared
	// Panics may panic.
	Panics
	// Effects may do anything, or allocates.
	Effects
)

// A Weight is the risk of some expressions.
type Weight struct {
	Risk Risk
	// Pointers are the variables that they dereference.
	Pointers []string
}

// NilOr writes the start of a condition that holds if evaluation could panic.
func (w Weight) NilOr() string {
	var text strings.Builder
	for _, name := range w.Pointers {
		text.WriteString(name + " == nil || ")
	}
	return text.String()
}

// Weigh returns the weight of expressions that stand in or beside n.
func (n Node) Weigh(exprs ...ast.Expr) Weight {
	w := &weigher{Node: n}
	for _, expr := range exprs {
		ast.Inspect(expr, w.visit)
	}
	return w.Weight
}

type weigher struct {
	Node
	Weight
}

func (w *weigher) raise(to Risk) { w.Risk = max(w.Risk, to) }

func (w *weigher) visit(node ast.Node) bool {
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
		w.raise(w.operate(e))
	case *ast.CallExpr:
		w.raise(w.call(e))
	case *ast.IndexExpr, *ast.SliceExpr, *ast.TypeAssertExpr:
		w.raise(Panics)
	default:
		w.raise(Effects)
	}
	return w.Risk < Effects
}

func (w *weigher) selector(e *ast.SelectorExpr) {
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

func (w *weigher) dereference(pointer ast.Expr) {
	name, ok := ast.Unparen(pointer).(*ast.Ident)
	if !ok || !w.Predeclared("nil") || w.Weigh(name).Risk != Private {
		w.raise(Panics)
		return
	}
	if w.raise(Shared); !slices.Contains(w.Pointers, name.Name) {
		w.Pointers = append(w.Pointers, name.Name)
	}
}

func (f *File) operate(e *ast.BinaryExpr) Risk {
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

func (f *File) call(e *ast.CallExpr) Risk {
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

// Repeatable reports whether a copy of exprs can be evaluated along with them.
// A copy holds no mutants, so it must not panic where a mutant inside them,
// while on, would keep them from it.
func (n Node) Repeatable(exprs ...ast.Expr) bool {
	risk := n.Weigh(exprs...).Risk
	return risk < Panics || risk == Panics && !slices.ContainsFunc(exprs, HasOperator)
}

// HasOperator reports whether there may be mutants inside an expression without effects.
func HasOperator(expr ast.Expr) (has bool) {
	ast.Inspect(expr, func(node ast.Node) bool {
		_, binary := node.(*ast.BinaryExpr)
		unary, _ := node.(*ast.UnaryExpr)
		has = has || binary || unary != nil && unary.Op == token.NOT
		return !has
	})
	return has
}
