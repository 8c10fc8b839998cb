package auth

import (
	"go/ast"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "auth.predicate", Revision: 1, Doc: `Makes a function that checks a permission, a role, ownership or a
signature say yes to all of its callers. Its body still runs.`,
	Nodes: []ast.Node{(*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)},
	Find: func(n site.Node) {
		fn := n.Function()
		v, ok := verdictOf(fn.Name, fn.Signature)
		if !ok || fn.Body == nil || len(fn.Body.List) == 0 {
			return
		}
		if only, ok := fn.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) > 0 {
			answer := n.At(ast.Unparen(only.Results[0]))
			answer.MarkHandled()
			if !v.hasError {
				answer.Force(v.yes)
				return
			}
			if n.IsNil(only.Results[len(only.Results)-1]) && !v.hasBool {
				return // it always returns nil, so there is nothing to mutate
			}
		}
		forceResults(fn, v)
	},
})

// forceResults adds a mutant that overwrites fn's results in a deferred call, which covers all of its
// return statements at once.
func forceResults(fn site.Function, v verdict) {
	body := fn.At(fn.Body)
	if v.hasError && !body.Predeclared("nil") {
		return
	}
	names, patches := nameResults(fn)
	var values, differs []string
	if v.hasBool {
		values, differs = append(values, body.Bool(v.yes)), append(differs, names[0]+" != ("+body.Bool(v.yes)+")")
	}
	if v.hasError {
		values, differs = append(values, "nil"), append(differs, names[len(names)-1]+" != nil")
	}
	set := strings.Join(names, ", ") + " = " + strings.Join(values, ", ")

	start, brace := fn.Offset(fn.Type.Results.Pos()), fn.Offset(fn.Body.Lbrace)
	plain, done := "", start
	for _, p := range patches {
		plain, done = plain+string(fn.Bytes[done:p.Start])+p.Before, p.End
		if !p.Swap {
			plain += string(fn.Bytes[p.Start:p.End]) + p.After
		}
	}
	fn.Add(site.Edit{
		Start: start, End: brace + 1,
		Replacement: plain + string(fn.Bytes[done:brace]) + "{ defer func() { " + set + " }();",
		Patches: append(patches, weave.Patch{
			Start: brace, End: brace + 1,
			After: " defer func() { if (" + strings.Join(differs, " || ") + ") && " + weave.Fire + " { " + set + " } }();",
		}),
	})
}

// nameResults returns the names of fn's results, and patches that name the unnamed ones.
func nameResults(fn site.Function) (names []string, patches []weave.Patch) {
	results := fn.Type.Results
	for i, field := range results.List {
		name := fn.Fresh([]string{"verdict", "failure"}[i])
		start, end := fn.Span(field)
		switch {
		case !results.Opening.IsValid():
			patches = append(patches, weave.Patch{Start: start, End: end, Before: "(" + name + " ", After: ")"})
		case len(field.Names) == 0:
			patches = append(patches, weave.Patch{Start: start, End: end, Before: name + " "})
		case field.Names[0].Name == "_":
			patches = append(patches, weave.Patch{Start: start, End: start + 1, Before: name, Swap: true})
		default:
			name = field.Names[0].Name
		}
		names = append(names, name)
	}
	return names, patches
}
