package weave

import (
	"bytes"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// markerCases maps a declaration to its woven form, with R for the runtime, or
// to "" if it is no test.
var markerCases = map[string]string{
	"func Test(x *testing.T) {}":                       `func Test(x *testing.T) {R.Enter(x, 0, "Test");}`,
	"func Test_a(*T) () {}":                            `func Test_a(Rt *T) () {R.Enter(Rt, 0, "Test_a");}`,
	"func FuzzÉ(_ *testing.F) {}":                      `func FuzzÉ(Rt *testing.F) {R.Enter(Rt, 0, "FuzzÉ");}`,
	"func ExampleA() {\n// Output:\n}":                 "func ExampleA() {defer R.Example(0)();\n// Output:\n}",
	"func TestA(t *T) {t.Parallel()}":                  `func TestA(t *T) {R.Enter(t, 0, "TestA");R.Parallel(0, t.Parallel)}`,
	"func TestA(t *T) {t.\nParallel(); f()}":           "func TestA(t *T) {R.Enter(t, 0, \"TestA\");R.Parallel(0, t.\nParallel); f()}",
	"func TestA(t *T) {u.Parallel(); t.Log(); <-c}":    `func TestA(t *T) {R.Enter(t, 0, "TestA");u.Parallel(); t.Log(); <-c}`,
	"func TestA(t *T) {t.Parallel(1); {t.Parallel()}}": `func TestA(t *T) {R.Enter(t, 0, "TestA");t.Parallel(1); {t.Parallel()}}`,
	"//line other.go:90\nfunc TestA(t *T) {}":          "//line other.go:90\nfunc TestA(t *T) {R.Enter(t, 0, \"TestA\");}",

	"func Testé(t *testing.T) {}":        "",
	"func TestMain(m *testing.M) {}":     "",
	"func FuzzA(t *testing.T) {}":        "",
	"func TestA(t testing.T) {}":         "",
	"func TestA(t, u *testing.T) {}":     "",
	"func TestA() {}":                    "",
	"func TestA(t *testing.T)":           "",
	"func TestA[P any](t *testing.T) {}": "",
	"func (s) TestA(t *testing.T) {}":    "",
	"func ExampleA(n int) {}":            "",
	"func ExampleA() int {}":             "",
}

func TestMarkers(t *testing.T) {
	for source, want := range markerCases {
		if want == "" {
			want = "package p; import _ \"w\"\n" + source
		} else {
			want = "package p; import R \"w\"\n" + want
		}
		got, err := new(Markers).Weave("a_test.go", []byte("package p\n"+source), "w")
		if err != nil || strings.ReplaceAll(string(got), Runtime, "R") != want {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
	}
}

func TestNumbersSpanFiles(t *testing.T) {
	var m Markers
	_, _ = m.Weave("a_test.go", []byte("package p; func TestA(t *T) {}; func TestB(t *T) {}"), "w")
	got, err := m.Weave("b_test.go", []byte("package p_test; func Example() {}; func TestB(t *T) {}"), "w")
	if err != nil || !slices.Equal(m.Names, []string{"TestA", "TestB", "Example"}) || !bytes.Contains(got, []byte(`(t, 1, "TestB")`)) {
		t.Errorf("got %v, %s, %v", m.Names, got, err)
	}
}

func TestMarkersRefuseBadSyntax(t *testing.T) {
	for source, want := range map[string]string{"package p\nfunc {": "a_test.go:2:6: expected", "": "expected 'package'"} {
		if _, err := new(Markers).Weave("a_test.go", []byte(source), "w"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func FuzzMarkers(f *testing.F) {
	for source := range markerCases {
		f.Add([]byte("package p\n" + source))
	}
	f.Add([]byte("\uFEFFpackage p; /*\r\n*/ func TestA(\r\n*T,\r\n) {\r\n}"))
	f.Fuzz(func(t *testing.T, source []byte) {
		_, before := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
		woven, err := new(Markers).Weave("", source, "w")
		if (err == nil) != (before == nil) {
			t.Fatalf("got %v, where the parser says %v", err, before)
		}
		if err != nil {
			return
		}
		_, err = parser.ParseFile(token.NewFileSet(), "", woven, parser.SkipObjectResolution)
		if err != nil || bytes.Count(woven, []byte("\n")) != bytes.Count(source, []byte("\n")) {
			t.Errorf("wove %q, %v", woven, err)
		}
	})
}
