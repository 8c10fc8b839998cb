package guard

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

// refusalsIn returns the live refusal sites of first's function that overlap the statements from first to
// last.
func refusalsIn(first, last site.Node) (found []*site.Site) {
	start, _ := first.Span(first.Node())
	_, end := last.Span(last.Node())
	body := 0
	if fn := first.Function(); fn.Body != nil {
		body = first.Offset(fn.Body.Pos())
	}
	for i := range first.Sites {
		s := &first.Sites[i]
		if body < s.Start && s.Start < end && start < s.End && !s.Retired && mutant.Family(s.Operator) == mutant.RefusalFamily {
			found = append(found, s)
		}
	}
	return found
}

// taken reports whether n is, holds or is part of a refusal site.
func taken(n site.Node) bool { return len(refusalsIn(n, n)) > 0 }

// skip adds a mutant that skips the statements from first to last. If they end the function, it returns no
// error, and true for a boolean.
func skip(first, last site.Node) {
	first.Add(refusal.Skipping(first, last, refusal.Accept(last, boolResult(last.Function().Signature))))
}

// describe gives the site that was added last the name of what it applies to.
func describe(n site.Node, context string) { n.Sites[len(n.Sites)-1].Context = context }

// ownRow makes the site that was added last a check of its own. Otherwise reports would show it
// together with the rest of a long statement or declaration, or with the if around it.
func ownRow(n site.Node) {
	last := &n.Sites[len(n.Sites)-1]
	last.CheckPos = n.Token.Pos(last.Start)
}

// textWith returns the text of n, with part replaced.
func textWith(n site.Node, part ast.Node, replacement string) string {
	start, end := n.Span(n.Node())
	from, to := n.Span(part)
	return string(n.Bytes[start:from]) + replacement + string(n.Bytes[to:end])
}

// isVariadic reports whether the expression n is one of the variadic arguments of a call.
func isVariadic(n site.Node) bool {
	kind, i := n.ParentEdge()
	if kind != edge.CallExpr_Args {
		return false
	}
	call := n.Up().Node().(*ast.CallExpr)
	signature := signatureOf(n.TypeOf(call.Fun))
	return signature != nil && signature.Variadic() && i >= signature.Params().Len()-1 && !call.Ellipsis.IsValid()
}

// withoutArgument returns the plain edit that deletes the variadic argument n, if the code still builds then.
func withoutArgument(n site.Node) (edit site.Edit, ok bool) {
	if !isVariadic(n) || !n.Removable(n.Node().(ast.Expr)) {
		return edit, false
	}
	edit.Start, edit.End = n.Span(n.Node())
	switch rest := n.Bytes[edit.End:]; rest[0] {
	case ',':
		edit.End++
	case ')':
	default:
		return edit, false
	}
	return edit, true
}

// The names of variables in a woven form. No name of the subject's can clash with them.
const (
	wovenInput  = weave.Runtime + "in" + weave.ID
	wovenOutput = weave.Runtime + "out" + weave.ID
)

// asResult writes the variable name, of type from, as a value of type to. Only an http.Handler needs a change,
// to become a function.
func asResult(name string, from, to types.Type) string {
	if types.IsInterface(from) && !types.IsInterface(to) {
		return name + ".ServeHTTP"
	}
	return name
}

// bypass returns the edit by which the call n yields its argument arg in place of its result. from and to are
// the types of the parameter and the result. choose is the woven code that returns wovenInput or wovenOutput.
// bare says that arg can stand where n does, without a conversion.
func bypass(n site.Node, arg ast.Expr, from, to types.Type, bare bool, choose func(*typeWriter) string) (edit site.Edit, ok bool) {
	call := n.Node().(*ast.CallExpr)
	edit.Start, edit.End = n.Span(call)
	breaks := breaksAround(n, arg)
	needed := slices.ContainsFunc(call.Args, func(e ast.Expr) bool {
		_, literal := e.(*ast.BasicLit)
		return e != arg && !literal
	})
	if bare && breaks == "" && !needed && n.Removable(call.Fun) {
		edit.Replacement = n.Text(arg)
		if _, binary := arg.(*ast.BinaryExpr); binary {
			edit.Replacement = "(" + edit.Replacement + ")"
		}
	} else {
		// The call stays in the text, so that its variables and imports are still used.
		plain, name := plainTypes(n), n.Fresh("v")
		edit.Replacement = fmt.Sprintf("func(%s %s) %s { _ = %s; return %s }(%s%s)",
			name, plain.text(from), plain.text(to), site.Flatten([]byte(textWith(n, arg, name))), asResult(name, from, to), breaks, n.Text(arg))
		if plain.failed {
			return edit, false
		}
	}
	edit.Patches = choosing(n, arg, from, to, choose)
	return edit, true
}

// choosing returns the woven form of bypass.
func choosing(n site.Node, arg ast.Expr, from, to types.Type, choose func(*typeWriter) string) []weave.Patch {
	woven := wovenTypes(n)
	in := woven.text(from)
	return woven.patches(
		n.Around(n.Node(), "func() "+woven.text(to)+" { var "+wovenInput+" "+in+"; "+wovenOutput+" := ", "; "+choose(woven)+" }()"),
		n.Around(arg, "func(v "+in+") "+in+" { "+wovenInput+" = v; return v }(", ")"),
	)
}

// breaksAround returns the line breaks that n has outside its part, which an edit must keep.
func breaksAround(n site.Node, part ast.Node) string {
	return strings.Repeat("\n", strings.Count(n.Text(n.Node()), "\n")-strings.Count(n.Text(part), "\n"))
}
