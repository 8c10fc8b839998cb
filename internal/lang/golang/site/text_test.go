package site_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var flattened = map[string]string{
	"f(a,  b)":                              "f(a, b)",
	"f(\n\ta, // why\n\tb,\n)":              "f( a, b, )",
	"a -/**/-b":                             "a - -b",
	"func() {\r\n\ta++\r\n\treturn\r\n}":    "func() { a++; return }",
	"func() { a /* one\ntwo */ b() }":       "func() { a; b() }",
	"func() {\nvar (\na int\n)\nend:\n}":    "func() { var ( a int; ); end: }",
	"`a\r\n\"b\"` + `// c`":                 `"a\n\"b\"" + ` + "`// c`",
	"struct {\na int `x\ny`\nb int\n}{}":    `struct { a int "x\ny"; b int }{}`,
	"func() { for ; ; a++ {\n}\n}":          "func() { for ; ; a++ { } }",
	"func() { switch {\ncase a:\nb()\n}\n}": "func() { switch { case a: b() } }",
}

func TestFlatten(t *testing.T) {
	for code, want := range flattened {
		if _, err := parsed(code); err != nil {
			t.Errorf("%q is of no use as a seed: %v", code, err)
		}
		if got := site.Flatten([]byte(code)); got != want {
			t.Errorf("Flatten(%q) = %q, want %q", code, got, want)
		}
	}
}

func FuzzFlatten(f *testing.F) {
	for code := range flattened {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		flat := site.Flatten([]byte(code))
		want, err := parsed(code)
		if err != nil {
			return // it is no Go, and all that we ask is no panic
		}
		if strings.Contains(flat, "\n") {
			t.Errorf("Flatten(%q) = %q, which has a line break", code, flat)
		}
		if got, err := parsed(flat); err != nil || got != want {
			t.Errorf("Flatten(%q) = %q, which parses differently: %v\n%s\nwant\n%s", code, flat, err, got, want)
		}
	})
}

// parsed prints an expression's tree, with strings by value and without positions.
func parsed(code string) (string, error) {
	expr, err := parser.ParseExprFrom(token.NewFileSet(), "", code, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	for node := range ast.Preorder(expr) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			literal.Value, _ = strconv.Unquote(literal.Value)
		}
	}
	var tree strings.Builder
	err = ast.Fprint(&tree, nil, expr, func(_ string, field reflect.Value) bool { return field.Type() != reflect.TypeFor[token.Pos]() })
	return tree.String(), err
}

func TestNormalize(t *testing.T) {
	const code = `return f(a, "b c")`
	for other, same := range map[string]bool{
		"return f(\r\n\ta, // why\r\n\t\"b c\",\r\n)\n": true,
		`return (f(a,"b c"));`:                          true,
		`return f(a, "b  c")`:                           false,
		`return f("b c", a)`:                            false,
		`return fa("b c")`:                              false,
	} {
		if got := site.Normalize(other) == site.Normalize(code); got != same {
			t.Errorf("%q normalizes like %q: %t, want %t", other, code, got, same)
		}
	}
}
