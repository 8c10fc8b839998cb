package testgen

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

// sharedSteps is how long a set-up must be for several cases to follow it in one test, and not each repeat it.
const sharedSteps = 3

// ignoreType tells mypy that an argument is meant to be of the wrong type. A test gets it if its file has it already.
const ignoreType = "# type: ignore[arg-type]"

var wrongArgument = regexp.MustCompile(`^[^{\n]*[(= ](123|\[123\]|object\(\)|["']wrong type["'])[,)][^\n]*$`)

func (w *writer) Tests(groups []*seed.Group) (map[string][]byte, error) {
	all, taken := additions{}, map[string]bool{}
	for _, g := range groups {
		o := w.origins[g.Seed]
		g.Names = nil
		for _, cases := range together(g) {
			name := o.testName(g, cases, taken)
			var imports []string
			steps := cases[0].Steps
			if len(cases) > 1 {
				steps = g.Seed.Steps
			}
			code := o.define(name, steps, w.width, func(b *body) {
				call := b.steps(steps)
				for i, c := range cases {
					if i > 0 || len(steps) > 1 && !steps[len(steps)-2].Opens {
						b.line("")
					}
					if len(cases) > 1 {
						b.line("# " + strings.ToUpper(c.What[:1]) + strings.Join(strings.Fields(c.What[1:]), " "))
						call = b.steps(c.Own)
					}
					if o.Annotated && strings.HasSuffix(c.What, " type") && wrongArgument.MatchString(call) && bytes.Contains(o.content, []byte(ignoreType)) {
						b.remark = "  " + ignoreType
					}
					imports = append(imports, o.refused(b, call, cases[i].Assertion)...)
				}
			})
			all.add(o, code, imports...)
			g.Names = append(g.Names, name)
		}
	}
	return all.apply(w.width), nil
}

// together divides a group's cases among tests. Those that leave a long set-up as it is share one.
func together(g *seed.Group) (tests [][]seed.Case) {
	var sharing []seed.Case
	for _, c := range g.Cases {
		setUp := len(c.Steps) - len(c.Own)
		redefines := slices.ContainsFunc(c.Own, func(own seed.Step) bool {
			return slices.ContainsFunc(g.Seed.Steps[:len(g.Seed.Steps)-1], func(s seed.Step) bool { return len(s.Defines) > 0 && slices.Equal(s.Defines, own.Defines) })
		})
		if g.Share && setUp >= sharedSteps && setUp == len(g.Seed.Steps)-1 && !redefines {
			sharing = append(sharing, c)
		} else {
			tests = append(tests, []seed.Case{c})
		}
	}
	if len(sharing) > 0 {
		tests = append(tests, sharing)
	}
	return tests
}

func (o *origin) testName(g *seed.Group, cases []seed.Case, taken map[string]bool) string {
	what := seed.Rule(cases)
	// The class of the test may name the subject's already.
	subject := g.Subject
	class, method, isMethod := strings.Cut(subject, ".")
	if named := strings.Contains(strings.ToLower(o.Class), strings.ToLower(strings.TrimPrefix(class, "Py"))); isMethod && (named || len(subject)+len(what) > 56) {
		subject = method
	} else if named && class != strings.ToLower(class) {
		subject = "init"
	}
	words := slices.DeleteFunc(seed.Words(subject+" "+what), func(word string) bool { return word == "a" || word == "an" || word == "the" })
	base := "test_" + strings.ToLower(strings.Join(words, "_"))
	name := base
	for n := 2; taken[o.Path+name] || bytes.Contains(o.content, []byte("def "+name+"(")); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[o.Path+name] = true
	return name
}

// usesUnittest reports whether the test asserts with the methods of its class.
func (o *origin) usesUnittest() bool {
	return o.Derived && (bytes.Contains(o.content, []byte("self.assert")) && !bytes.Contains(o.content, []byte("pytest.raises")) ||
		bytes.Contains(o.content, []byte("TestCase")) && !bytes.Contains(o.content, []byte("pytest")))
}

var special = regexp.MustCompile(`[\\.+*?()|\[\]{}^$]`)

// pattern returns the literal of a regular expression that matches a fragment: most of it, if that needs no escapes.
func (f *file) pattern(fragment string) string {
	longest := slices.MaxFunc(special.Split(fragment, -1), func(a, b string) int { return len(a) - len(b) })
	if longest = strings.TrimSpace(longest); 2*len(longest) > len(fragment) {
		return f.quoted([]byte(longest), false)
	}
	escaped := f.quoted([]byte(regexp.QuoteMeta(fragment)), false)
	if raw := strings.ReplaceAll(escaped, `\\`, `\`); raw[1:len(raw)-1] == regexp.QuoteMeta(fragment) {
		return "r" + raw
	}
	return escaped
}

// refused writes a call with the assertion of its refusal, and returns the imports that needs.
func (o *origin) refused(b *body, call string, a seed.Assertion) (imports []string) {
	name, unittest := a.Label.Name, o.usesUnittest()
	switch {
	case a.Label.Kind == seed.Status && unittest:
		b.line("response = " + call)
		b.line("self.assertEqual(response.status_code, " + name + ")")
	case a.Label.Kind == seed.Status:
		b.line("response = " + call)
		b.line("assert response.status_code == " + name)
	case a.Label.Kind == seed.Result && unittest:
		b.line(fmt.Sprintf("self.assertIs(%s, %s)", call, name))
	case a.Label.Kind == seed.Result:
		b.line("result = " + call)
		b.line("assert result is " + name)
	default:
		arguments := cmp.Or(a.Label.Code, "Exception")
		if strings.HasPrefix(arguments, "from ") {
			arguments, imports = name, []string{arguments}
		}
		opening := map[bool]string{true: "self.assertRaises(", false: "pytest.raises("}[unittest]
		if a.Fragment != "" && unittest {
			opening, arguments = "self.assertRaisesRegex(", arguments+", "+o.pattern(a.Fragment)
		} else if a.Fragment != "" {
			arguments += ", match=" + o.pattern(a.Fragment)
		}
		outer := b.indent
		b.open("with " + opening + arguments + "):")
		b.line(call + b.remark)
		b.indent, b.remark = outer, ""
	}
	return imports
}

func (w *writer) Assertion(_ *seed.Seed, a seed.Assertion) string {
	switch a.Label.Kind {
	case seed.Status:
		return "that the status is " + a.Label.Name
	case seed.Result:
		return "that it returns " + a.Label.Name
	case seed.ErrorType:
		return "that it raises " + a.Label.Name + map[bool]string{true: " with " + strconv.Quote(a.Fragment)}[a.Fragment != ""]
	}
	return "that it raises an exception"
}
