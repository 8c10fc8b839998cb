package testgen

import (
	"context"
	_ "embed"
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/lang/seed"
)

//go:embed probe/probe.go
var probeSource []byte

// probeName is the folder of package probe in the subject's module, and the name under which it is imported.
const probeName = "_naysayprobe"

// probeType stands in for a *probe.Probe while a probe test is type-checked.
const probeType = "var _probe interface { See(int, interface{}); Call(); Saw(...interface{}) bool }\n"

func (w *writer) Probes(_ context.Context, variants []*seed.Variant) (map[string][]byte, error) {
	additions := map[*file]*addition{}
	for _, v := range variants {
		f, body := w.files[v.Seed.File], w.probeBody(v)
		imports, ok := f.check(probeType + body)
		if !ok {
			continue
		}
		if additions[f] == nil {
			probe := types.NewPackage(f.pkg.Module.Path+"/"+probeName, "probe")
			additions[f] = &addition{imports: map[string]*types.Package{probeName: probe}, code: map[int][]byte{}}
		}
		v.Probe = fmt.Sprintf("TestNaysayProbe%d", v.ID)
		a, end := additions[f], len(f.Bytes)
		maps.Copy(a.imports, imports)
		a.code[end] = fmt.Appendf(a.code[end], "\n\nfunc %s(t *testing.T) {\n_probe := %s.Begin(%d)\ndefer _probe.End()\n%s}", v.Probe, probeName, v.ID, body)
	}
	files, err := apply(additions)
	for f := range additions {
		files[filepath.Join(f.pkg.Module.Dir, probeName, "probe.go")] = probeSource
		files[filepath.Join(f.pkg.Dir, "naysay_probe_test.go")] = w.knownErrors(f)
	}
	return files, err
}

func (w *writer) probeBody(v *seed.Variant) string {
	o, call := w.origins[v.Seed], v.Steps[len(v.Steps)-1].Text
	b, part := &body{style: quiet}, 0
	for i, step := range v.Steps {
		for _, p := range step.Parts {
			if v.What == "" {
				b.line("_probe.See(%d, %s)", part, step.Text[p.Start:p.End])
			}
			part++
		}
		if i < len(v.Steps)-1 {
			b.step(step, v.Steps[i+1:])
		}
	}
	switch b.line("_probe.Call()"); {
	case o.returns == "":
		b.line("%s\n_probe.Saw()\n_probe.Saw()", call)
	case v.What == "":
		b.line("if _probe.Saw(%s) { _probe.Saw(%[1]s) }", call)
	default:
		b.line("_probe.Saw(%s)", call)
	}
	return b.String()
}

// knownErrors returns a test file that names to package probe the error values of the package under test, and of those that it imports.
func (w *writer) knownErrors(f *file) []byte {
	tested := f.tested.Types
	imports := fmt.Sprintf("import %s %q\n", probeName, f.pkg.Module.Path+"/"+probeName)
	var calls strings.Builder
	for i, p := range slices.Concat([]*types.Package{tested}, tested.Imports()) {
		prefix, before := fmt.Sprintf("_naysay%dp.", i), calls.Len()
		if p == tested {
			prefix = ""
		}
		for _, name := range p.Scope().Names() {
			if v, ok := p.Scope().Lookup(name).(*types.Var); ok && (v.Exported() && isError(v) || f.mayCompareWith(v)) {
				fmt.Fprintf(&calls, "var _ = %s.Know(%q, %q, %s)\n", probeName, p.Path(), name, prefix+name)
			}
		}
		if calls.Len() > before && p != tested {
			imports += fmt.Sprintf("import %s %q\n", strings.TrimSuffix(prefix, "."), p.Path())
		}
		if p == tested || f.importedBySource(p.Path()) {
			fmt.Fprintf(&calls, "var _ = %s.Import(%q)\n", probeName, p.Path())
		}
	}
	return fmt.Appendf(nil, "package %s\n%s%s", tested.Name(), imports, calls.String())
}

func isError(object types.Object) bool {
	_, isVariable := object.(*types.Var)
	return isVariable && types.Implements(object.Type(), types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
}

// mayCompareWith reports whether new tests may name a private error value, as they may if the package's tests already
// name one.
func (f *file) mayCompareWith(object types.Object) bool {
	private := func(o types.Object) bool {
		return o.Parent() == f.tested.Types.Scope() && !o.Exported() && isError(o) && !f.inTests(o)
	}
	if len(f.tested.XTestGoFiles) > 0 || !private(object) {
		return false
	}
	for name, used := range f.tested.Info.Uses {
		if private(used) && strings.HasSuffix(f.pkg.Fset.PositionFor(name.Pos(), false).Filename, "_test.go") {
			return true
		}
	}
	return false
}

// importedBySource reports whether the package under test imports another outside its tests.
func (f *file) importedBySource(path string) bool {
	return slices.ContainsFunc(f.tested.Files, func(one *source.File) bool { return !strings.HasSuffix(one.Path, "_test.go") && imports(one, path) })
}

func (*writer) ProbesPerGap() int { return 45 }
