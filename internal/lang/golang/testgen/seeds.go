package testgen

import (
	"cmp"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/naysay/naysay/internal/lang/seed"
)

// mostRows is how many rows of a table become seeds, and mostSteps how long a seed may be.
const mostRows, mostSteps = 80, 14

// seedsIn returns the seeds of one file. all has the test files of its folder, and seen the code of their seeds so far.
func (w *writer) seedsIn(f *file, all []*file, seen map[string]bool) (seeds []*seed.Seed) {
	for _, decl := range f.Syntax.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || function.Body == nil {
			continue
		}
		ast.PreorderStack(function.Body, nil, func(n ast.Node, around []ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && w.mayRefuse(f, call) {
				target := targetFor(f, call, all)
				for row, rows := 0, 1; target != nil && row < min(rows, mostRows); row++ {
					b := newBuilder(w, f, target, function, row)
					seeds, rows = append(seeds, b.seeds(around, call, seen)...), b.rows
				}
			}
			return true
		})
	}
	return seeds
}

// offerImports lets a file's new code use the standard packages, and what the other files of its package import.
func (f *file) offerImports(all []*file) {
	for name, path := range standard {
		if p, err := f.pkg.Import(path); err == nil {
			f.offer(name, p)
		}
	}
	for _, other := range all {
		for _, name := range other.scope().Names() {
			if imported, ok := other.scope().Lookup(name).(*types.PkgName); ok && other.pkg == f.pkg {
				f.offer(name, imported.Imported())
			}
		}
	}
}

// targetFor returns the file for the tests made from a call in f: the one that is named after the callee's, or else f.
// A file of examples is documentation, and gets none.
func targetFor(f *file, call *ast.CallExpr, all []*file) *file {
	declaring := f.pkg.Fset.PositionFor(typeutil.Callee(f.pkg.Info, call).Pos(), false).Filename
	named := slices.DeleteFunc(slices.Clone(all), func(other *file) bool { return other.Path != strings.TrimSuffix(declaring, ".go")+"_test.go" })
	for _, other := range slices.Concat(named, []*file{f}, all) {
		hasTests := slices.ContainsFunc(other.Syntax.Decls, func(decl ast.Decl) bool {
			function, ok := decl.(*ast.FuncDecl)
			return ok && strings.HasPrefix(function.Name.Name, "Test") && function.Name.Name != "TestMain"
		})
		if other.pkg == f.pkg && hasTests && !strings.Contains(filepath.Base(other.Path), "example") {
			return other
		}
	}
	return nil
}

// mayRefuse reports whether a call goes into the public API, and has a way to say no. A call of another package counts if it
// is given one of the project's values, as json.Unmarshal is.
func (w *writer) mayRefuse(f *file, call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(f.pkg.Info, call).(*types.Func)
	if !ok || !callee.Exported() || f.inTests(callee) {
		return false
	}
	returns := lastResult(callee.Signature())
	if w.isOwn(callee.Pkg()) {
		return returns != "" || w.panics && len(call.Args) > 0
	}
	return returns == "error" && callee.Pkg() != nil && strings.HasPrefix(callee.Pkg().Path(), "encoding/") && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		named := namedOf(f.pkg.Info.TypeOf(arg))
		return named != nil && (w.isOwn(named.Obj().Pkg()) || f.inTests(named.Obj()))
	})
}

func lastResult(s *types.Signature) string {
	if n := s.Results().Len(); n > 0 {
		if last := s.Results().At(n - 1).Type().String(); last == "error" || last == "bool" {
			return last
		}
	}
	return ""
}

func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// seeds returns the call for the builder's row: with the least set-up and, if it differs, with the earlier calls that may alter
// its values.
func (b *builder) seeds(around []ast.Node, call *ast.CallExpr, seen map[string]bool) (seeds []*seed.Seed) {
	callee := typeutil.Callee(b.info, call).(*types.Func)
	b.callee = callee
	if !b.follow(append(slices.Clip(around), call)) {
		return nil
	}
	b.finalCall(call)
	for _, withCalls := range []bool{false, true} {
		steps := slices.Clone(b.steps)
		for i := range steps {
			if b.optional[i] && !withCalls {
				steps[i].Changes = nil
			}
		}
		s := &seed.Seed{From: b.from.Path, Test: b.function.Name.Name, File: b.target.Path, Callee: callee.Name(), Steps: withoutAliases(seed.Needed(steps))}
		s.Line, _ = b.from.Position(b.from.Offset(call.Pos()))
		if receiver := callee.Signature().Recv(); receiver != nil && namedOf(receiver.Type()) != nil {
			s.Receiver = namedOf(receiver.Type()).Obj().Name()
		}
		// What json.Unmarshal tests is the type that it is given.
		if !b.w.isOwn(callee.Pkg()) && namedOf(b.info.TypeOf(call.Args[len(call.Args)-1])) != nil {
			s.Receiver = namedOf(b.info.TypeOf(call.Args[len(call.Args)-1])).Obj().Name()
		}
		if !strings.HasPrefix(s.Test, "Test") {
			s.Oddness += 2
		}
		// This call may accept an input that the test goes on to find invalid.
		if b.failing {
			s.Oddness += 8
		}
		if b.from != b.target {
			s.Oddness += 2
		}
		o := &origin{function: b.function, results: callee.Signature().Results().Len(), returns: lastResult(callee.Signature()), types: map[[2]int]types.Type{}}
		for i, step := range s.Steps {
			for _, part := range step.Parts {
				o.types[[2]int{i, part.Start}] = b.types[step.Text[part.Start:part.End]]
			}
		}
		b.w.origins[s] = o
		code := b.w.Code(s.Unchanged())
		if key := b.target.pkg.ImportPath + code; !seen[key] && len(s.Steps) <= mostSteps {
			if _, ok := b.target.check(code); ok {
				seen[key], seeds = true, append(seeds, s)
				continue
			}
		}
		delete(b.w.origins, s)
	}
	return seeds
}

// withoutAliases merges a step that only gives a variable a second name with the one that defines it, if nothing else
// uses the first name.
func withoutAliases(steps []seed.Step) []seed.Step {
	for i, alias := range slices.Backward(steps[:len(steps)-1]) {
		defining := slices.IndexFunc(steps[:i], func(s seed.Step) bool { return s.Assigns && slices.Equal(s.Defines, []string{alias.Text}) })
		others := slices.Delete(slices.Clone(steps), i, i+1)
		if defining == i-1 && i > 0 && alias.Assigns && !slices.ContainsFunc(others, func(s seed.Step) bool { return slices.Contains(s.Uses(), alias.Text) }) {
			others[defining].Defines = alias.Defines
			return withoutAliases(others)
		}
	}
	return steps
}

// longArgument is the length from which an argument of the call gets a variable.
const longArgument = 40

// finalCall adds the call as the last step. Arguments that are computed or long get a step of their own, so that the cases
// of a test can share them.
func (b *builder) finalCall(call *ast.CallExpr) {
	signature := b.callee.Signature()
	for i, arg := range call.Args {
		_, isCell := b.cell(arg)
		_, isFunction := arg.(*ast.FuncLit)
		long := arg.End()-arg.Pos() > longArgument && b.info.Types[arg].Value == nil || arg.End()-arg.Pos() > 2*longArgument
		if isCell || signature.Variadic() && i >= signature.Params().Len()-1 || i >= signature.Params().Len() || b.isPure(arg) && !long && !isFunction {
			continue
		}
		name := b.fresh(parameterName(signature.Params().At(i)))
		b.assign([]string{name}, arg, name)
		b.hoisted[arg] = name
	}
	step := b.emit(call, "", false)
	// The call may have been broken into lines for the sake of those arguments. Spaces keep the parts in place.
	if !strings.ContainsAny(step.Text, "{`/") && !strings.Contains(step.Text, "(\n") && len(b.hoisted) > 0 {
		step.Text = strings.ReplaceAll(step.Text, "\n", " ")
	}
	b.add(step, false)
}

// parameterName returns a word for what a parameter holds.
func parameterName(p *types.Var) string {
	if len(p.Name()) > 2 || p.Name() == "id" {
		return p.Name()
	}
	if named := namedOf(p.Type()); named != nil {
		words := seed.Words(named.Obj().Name())
		return strings.ToLower(words[len(words)-1])
	}
	return cmp.Or(map[string]string{"int": "number", "any": "value", "interface{}": "value"}[p.Type().String()], "input")
}
