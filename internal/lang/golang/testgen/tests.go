package testgen

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"go/version"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/naysay/naysay/internal/lang/seed"
)

func (w *writer) Tests(groups []*seed.Group) (map[string][]byte, error) {
	additions, taken := map[*file]*addition{}, map[string]bool{}
	for _, g := range groups {
		f, o := w.files[g.Seed.File], w.origins[g.Seed]
		// A case may need something that the file cannot name.
		g.Names, g.Cases = nil, slices.DeleteFunc(g.Cases, func(c seed.Case) bool {
			_, ok := f.check(w.testBody(&seed.Group{Seed: g.Seed, Cases: []seed.Case{c}}, true))
			return !ok
		})
		// A lone case reads best with no subtest, but then its variables must keep their types.
		text := w.testBody(g, len(g.Cases) > 1)
		imports, ok := f.check(text)
		if !ok {
			text = w.testBody(g, true)
			imports, ok = f.check(text)
		}
		if !ok || len(g.Cases) == 0 {
			continue
		}
		name := f.testName(g, taken)
		code, err := format.Source(fmt.Appendf(nil, "func %s(t *testing.T) {\n%s}", name, text))
		if err != nil {
			return nil, err
		}
		if additions[f] == nil {
			additions[f] = &addition{imports: map[string]*types.Package{}, code: map[int][]byte{}}
		}
		a, at := additions[f], f.placeFor(o.function)
		maps.Copy(a.imports, imports)
		a.code[at], g.Names = fmt.Appendf(a.code[at], "\n\n%s", code), []string{name}
	}
	return apply(additions)
}

// placeFor returns the offset after a test of this file or, for any other function, after the file's last test.
func (f *file) placeFor(from *ast.FuncDecl) (offset int) {
	for _, decl := range f.Syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(function.Name.Name, "Test") {
			offset = f.Offset(function.End())
			// A comment may follow the closing brace.
			rest, _, _ := strings.Cut(string(f.Bytes[offset:]), "\n")
			if offset += len(strings.TrimRight(rest, "\r")); function == from {
				break
			}
		}
	}
	return offset
}

// testName returns an unused name, in the manner of the file's other tests.
func (f *file) testName(g *seed.Group, taken map[string]bool) string {
	separated := 0
	for _, decl := range f.Syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(function.Name.Name, "Test") {
			separated += map[bool]int{true: 1, false: -1}[strings.Contains(function.Name.Name, "_")]
		}
	}
	var pieces []string
	for _, piece := range append(strings.Split(g.Subject, "."), seed.Rule(g.Cases)) {
		words := slices.DeleteFunc(seed.Words(piece), func(word string) bool { return word == "a" || word == "an" || word == "the" })
		for i, word := range words {
			first, size := utf8.DecodeRuneInString(word)
			if words[i] = string(unicode.ToUpper(first)) + word[size:]; slices.Contains([]string{"id", "json", "url", "uri", "ip", "uuid", "http", "xml"}, word) {
				words[i] = strings.ToUpper(word)
			}
		}
		pieces = append(pieces, strings.Join(words, ""))
	}
	base := "Test" + strings.Join(pieces, map[bool]string{true: "_"}[separated > 0])
	name := base
	for n := 2; taken[f.pkg.Dir+name] || f.pkg.Types.Scope().Lookup(name) != nil || f.tested.Types.Scope().Lookup(name) != nil; n++ {
		name = base + strconv.Itoa(n)
	}
	taken[f.pkg.Dir+name] = true
	return name
}

const testify = "github.com/stretchr/testify/"

func (f *file) style() style {
	for _, name := range []string{"require", "assert"} {
		if imports(f.File, testify+name) {
			return style(name)
		}
	}
	return standardStyle
}

// testBody writes a group: the set-up, the valid call, and then each case.
func (w *writer) testBody(g *seed.Group, subtests bool) string {
	f, valid := w.files[g.Seed.File], g.Seed.Steps
	b := &body{style: f.style()}
	if g.Share {
		var later []seed.Step
		for _, c := range g.Cases {
			later = append(later, c.Own...)
		}
		b.steps(valid, later...)
		w.accepted(b, g)
	}
	var names []string
	for _, c := range g.Cases {
		steps, inner := c.Steps, b
		if g.Share {
			steps = c.Own
		}
		if b.Len() > 0 {
			b.line("")
		}
		if subtests {
			inner = &body{style: b.style}
		}
		inner.steps(steps)
		w.refused(inner, g, steps[len(steps)-1].Text, c.Assertion)
		if name := c.Rule(); subtests {
			if slices.Contains(names, name) {
				name += ": " + cmp.Or(c.Fragment, c.Label.Name)
			}
			b.line("t.Run(%q, func(t *testing.T) {\n%s})", name, inner.String())
			names = append(names, name)
		}
	}
	return b.String()
}

func blanks(n int) []string { return slices.Repeat([]string{"_"}, n) }

func (w *writer) accepted(b *body, g *seed.Group) {
	s := g.Seed
	o, call := w.origins[s], s.Steps[len(s.Steps)-1].Text
	otherwise := fmt.Sprintf(`t.Fatalf("%s() with valid input: %%v", err)`, s.Callee)
	switch {
	case g.Affirmed:
		valid := seed.FreshName("valid", s.Steps)
		b.mustSucceed([]string{valid}, call, otherwise)
		b.expect(true, valid, fmt.Sprintf("t.Fatal(%q)", s.Callee+"() rejects valid input"))
	case o.returns == "error":
		b.mustSucceed(blanks(o.results-1), call, otherwise)
	case o.returns == "bool":
		b.expect(true, lastValue(b, o, call), fmt.Sprintf("t.Fatal(%q)", s.Callee+"() rejects valid input"))
	default:
		b.line("%s // valid input does not panic", call)
	}
}

// lastValue returns an expression for a call's last result, and writes what that needs.
func lastValue(b *body, o *origin, call string) string {
	if o.results == 1 {
		return call
	}
	b.line("%s", b.assign(append(blanks(o.results-1), "ok"), call))
	return "ok"
}

// refused writes a call, and the assertion of its refusal.
func (w *writer) refused(b *body, g *seed.Group, call string, a seed.Assertion) {
	s := g.Seed
	o, accepts := w.origins[s], fmt.Sprintf("t.Error(%q)", s.Callee+"() = true, want false")
	switch valid := seed.FreshName("valid", s.Steps); {
	case a.Label.Kind == seed.Panic && b.style != standardStyle:
		b.line("%s.Panics(t, func() { %s })", b.style, call)
	case a.Label.Kind == seed.Panic:
		b.line("defer func() {\nif recover() == nil {\nt.Error(%q)\n}\n}()\n%s", s.Callee+"() did not panic", call)
	case a.Label.Kind == seed.Result:
		b.expect(false, lastValue(b, o, call), accepts)
	case g.Affirmed:
		b.line("%s", b.assign([]string{valid, "err"}, call))
		w.checkError(b, s, a)
		b.expect(false, valid, accepts)
	default:
		b.line("%s", b.assign(append(blanks(o.results-1), "err"), call))
		w.checkError(b, s, a)
	}
}

// checkError writes the assertions on err.
func (w *writer) checkError(b *body, s *seed.Seed, a seed.Assertion) {
	f := w.files[s.File]
	// check writes the assertion with testify's helper, if the file's version has that, and otherwise with the condition.
	check := func(helper, argument, condition, want, shown string) {
		if f.hasHelper(helper) {
			b.line("%s.%s(t, err, %s)", b.style, helper, argument)
		} else if b.style != standardStyle {
			b.line(`%s.True(t, %s, "got %%v", err)`, b.style, condition)
		} else {
			b.expect(true, condition, fmt.Sprintf("t.Errorf(%q, err, %s)", s.Callee+"() error = %v, want "+want, shown))
		}
	}
	for _, label := range []seed.Label{a.Shared, a.Label} {
		switch name := f.labelCode(label); {
		case label.Unwrapped && b.style != standardStyle && !f.hasHelper("ErrorIs"):
			b.line("%s.Equal(t, %s, err)", b.style, name)
		case label.Unwrapped && b.style == standardStyle && version.Compare("go"+f.pkg.Module.GoVersion, "go1.13") < 0:
			// That release brought errors.Is.
			b.expect(false, "err != "+name, fmt.Sprintf("t.Errorf(%q, err, %s)", s.Callee+"() error = %v, want %v", name))
		case label.Kind == seed.ErrorValue:
			check("ErrorIs", name, "errors.Is(err, "+name+")", "%v", name)
		case label.Kind == seed.ErrorType:
			target := seed.FreshName("want", s.Steps)
			b.line("var %s %s", target, name)
			check("ErrorAs", "&"+target, "errors.As(err, &"+target+")", "a %T", target)
		}
	}
	switch fragment := quote([]byte(a.Fragment)); {
	case a.Fragment == "":
	case f.hasHelper("ErrorContains"):
		b.line("%s.ErrorContains(t, err, %s)", b.style, fragment)
	case b.style != standardStyle:
		b.line("%s.Error(t, err)\n%[1]s.Contains(t, err.Error(), %s)", b.style, fragment)
	default:
		target := seed.FreshName(map[bool]string{true: "message", false: "want"}[a.Label.Kind == seed.ErrorType], s.Steps)
		b.line("if %s := %s; err == nil || !strings.Contains(err.Error(), %[1]s) {\nt.Errorf(%[3]q, err, %[1]s)\n}", target, fragment, s.Callee+"() error = %v, want one containing %q")
	}
}

// hasHelper reports whether the file uses a version of testify that has some function.
func (f *file) hasHelper(name string) bool {
	if f.style() == standardStyle {
		return false
	}
	p, err := f.pkg.Import(testify + string(f.style()))
	return err == nil && p.Scope().Lookup(name) != nil
}

func (f *file) labelCode(l seed.Label) string {
	name, isPointer := strings.CutPrefix(l.Name, "*")
	if isPointer {
		return "*" + f.qualified(l.Package, name)
	}
	return f.qualified(l.Package, name)
}

func (w *writer) Assertion(s *seed.Seed, a seed.Assertion) string {
	switch f := w.files[s.File]; {
	case a.Label.Kind == seed.ErrorValue:
		return "errors.Is(err, " + f.labelCode(a.Label) + ")"
	case a.Label.Kind == seed.ErrorType:
		return "that the error is a " + f.labelCode(a.Label)
	case a.Label.Kind == seed.Result:
		return "that it returns false"
	case a.Label.Kind == seed.Panic:
		return "that it panics"
	case a.Fragment != "":
		return fmt.Sprintf("that the error contains %q", a.Fragment)
	}
	return "that it returns an error"
}
