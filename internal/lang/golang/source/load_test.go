package source

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

type files = map[string]string

// A subject is the module m, which may import the module dep.
type subject struct {
	tool *gotool.Tool
	all  []*gotool.Package
}

func plant(t *testing.T, tree files, args ...string) subject {
	for name, value := range map[string]string{"GOFLAGS": "-buildvcs=false", "GOWORK": "off", "GOPROXY": "off", "GOTOOLCHAIN": "local"} {
		t.Setenv(name, value)
	}
	dir := t.TempDir()
	tree["go.mod"] = "module m\ngo 1.21\nrequire dep v0.0.0\nreplace dep => ./dep"
	tree["dep/go.mod"] = "module dep\ngo 1.21"
	for name, text := range tree {
		if err := testtree.WriteFile(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	tool, err := gotool.New(t.Context(), proc.NewFamily(), dir, t.TempDir(), args)
	if err != nil {
		t.Fatal(err)
	}
	all, err := tool.Packages(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return subject{tool, all}
}

// load returns the packages visited, in order.
func (s subject) load(ctx context.Context, names string) (visited []*Package, err error) {
	var wanted []*gotool.Package
	for _, p := range s.all {
		if slices.Contains(strings.Fields(names), strings.TrimPrefix(p.ImportPath, "m/")) {
			wanted = append(wanted, p)
		}
	}
	var mu sync.Mutex
	err = Load(ctx, s.tool, s.all, wanted, func(p *Package) error {
		mu.Lock()
		defer mu.Unlock()
		visited = append(visited, p)
		return nil
	})
	return visited, err
}

func TestLoad(t *testing.T) {
	s := plant(t, files{
		"base/b.go":       `package base; type T struct{}`,
		"mid/m.go":        `package mid; import ("m/base"; "io"); func F() (base.T, io.Reader)  { panic(0) }`,
		"top/t.go":        `package top; import ("m/base"; "m/mid"; "bufio"; "io"); var _ io.Reader = r; var t, r = mid.F(); var _ base.T = t; var X = bufio.NewReader(r)`,
		"top/t_test.go":   `package top; nonsense`,
		"tagged/on.go":    "//go:build x\npackage tagged; import \"unsafe\"; var X unsafe.Pointer",
		"tagged/off.go":   "//go:build !x\npackage tagged; var X int",
		"asm/a.go":        `package asm; func X()`,
		"asm/a.s":         "",
		"tests/a_test.go": `package tests`,
		"dep/d.go":        `package dep; import "m/base"; func F() base.T { return base.T{} }`,
		"back/b.go":       `package back; import ("dep"; "m/base"); var X base.T = dep.F()`,
	}, "-tags=x")
	for wanted, want := range map[string]string{
		"top":    "m/base m/mid m/top *bufio.Reader",
		"tagged": "m/tagged unsafe.Pointer",
		"asm":    "m/asm func()",
		"tests":  "m/tests",
		"back":   "m/base m/back m/base.T",
		"":       "",
	} {
		visited, err := s.load(t.Context(), wanted)
		var got []string
		for _, p := range visited {
			got = append(got, p.ImportPath)
			if x := p.Types.Scope().Lookup("X"); x != nil {
				got = append(got, x.Type().String())
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", wanted, got, err, want)
		}
	}
}

func TestCgoFilesAreReadAsOnDisk(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1")
	const text = "package c\n// struct s { int n; int a[2]; }; static int one(void) { return 1; }\nimport \"C\"\nvar X error\nfunc F() (C.int, error) { n, err := C.one(); return n, err }\n" +
		"type T C.struct_s\nvar _ = T{n: 1}.n\nvar _ [C.sizeof_int]byte\nfunc G() { C.one(); _ = C.struct_s{n: 1} }\nfunc H(b *T) { for i := range b.a { _ = i } }\n"
	visited, err := plant(t, files{"c/c.go": text}).load(t.Context(), "c")
	if err != nil {
		t.Fatalf("%v (this test needs a C compiler)", err)
	}
	if p := visited[0]; string(p.Files[0].Bytes) != text || p.Types.Scope().Lookup("X").Type() != types.Universe.Lookup("error").Type() {
		t.Errorf("got %s", p.Files[0].Bytes)
	}
}

func TestPositionsArePhysical(t *testing.T) {
	const text = "\uFEFFpackage p\r\n//line other.y:90\r\nvar é, X int\r\n"
	visited, err := plant(t, files{"p/p.go": text}).load(t.Context(), "p")
	if err != nil {
		t.Fatal(err)
	}
	f := visited[0].Files[0]
	offset := f.Offset(visited[0].Types.Scope().Lookup("X").Pos())
	if line, col := f.Position(offset); offset != strings.Index(text, "X") || line != 3 || col != 9 {
		t.Errorf("X is at offset %d, %d:%d", offset, line, col)
	}
}

func TestRefusals(t *testing.T) {
	s := plant(t, files{
		"typo/a.go":    `package typo; var _ int = ""`,
		"syntax/a.go":  `package syntax; func {`,
		"user/a.go":    `package user; import _ "m/typo"`,
		"missing/a.go": `package missing; import _ "m/nowhere"`,
		"baddep/a.go":  `package baddep; import _ "dep"`,
		"dep/d.go":     `package dep; var _ = x`,
		"embed/a.go":   "package embed; import _ \"embed\"\n//go:embed nothing\nvar s string = 1",
		"yin/a.go":     `package yin; import _ "m/yang"`,
		"yang/a.go":    `package yang; import _ "m/yin"`,
		"gone/a.go":    `package gone`,
		"a/slow.go":    `package a; import _ "m/fine"; var _ = y`,
		"fine/a.go":    `package fine`,
	})
	if err := os.Remove(filepath.Join(s.tool.Dir, "gone", "a.go")); err != nil {
		t.Fatal(err)
	}
	for wanted, want := range map[string][2]string{
		"typo":          {"m/typo", "cannot use"},
		"syntax":        {"m/syntax", "syntax error"},
		"user":          {"m/typo", "cannot use"},
		"missing":       {"m/missing", "m/nowhere"},
		"baddep":        {"m/baddep", "undefined: x"},
		"embed":         {"m/embed", "no matching files"},
		"yin":           {"m/yin", "import cycle: m/yin imports m/yang imports m/yin"},
		"gone":          {"m/gone", "m/gone"},
		"a syntax typo": {"m/a", "undefined: y"}, // the same one every time
	} {
		_, err := s.load(t.Context(), wanted)
		got, ok := errors.AsType[*mutant.Invalid](err)
		if !ok || got.Reason != mutant.BuildFailed || got.Detail != want[0]+" does not build" || !strings.Contains(got.Output, want[1]) {
			t.Errorf("%s: got %#v, want %q", wanted, err, want)
		}
	}
}

func TestPackageWhoseEmbeddedFilesAreMissing(t *testing.T) {
	s := plant(t, files{
		"pages/p.go": "package pages; import \"embed\"\n//go:embed build/*\nvar Files embed.FS",
		"web/w.go":   `package web; import "m/pages"; var _ = pages.Files`,
	})
	if visited, err := s.load(t.Context(), "web"); err != nil || len(visited) != 2 {
		t.Errorf("visited %d packages, with the error %v", len(visited), err)
	}
}

// An overlay shows the compiler other text than we see, as newer syntax would.
func TestPackageThatOnlyTheCompilerUnderstands(t *testing.T) {
	s := plant(t, files{
		"syntax/a.go": "package p; func {", "types/a.go": "package p; var _ = x", "good.txt": "package p", "relisted/a.go": `package p; import "unsafe"`,
		"overlay.json": `{"Replace": {"syntax/a.go": "good.txt", "types/a.go": "good.txt", "relisted/a.go": "good.txt"}}`,
	})
	s.tool.Args.Build = []string{"-overlay=overlay.json"}
	for wanted, cause := range map[string]string{"syntax": "expected", "types": "undefined: x"} {
		_, err := s.load(t.Context(), wanted)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "tool-failed: m/"+wanted+" builds, but naysay cannot read it") || !strings.Contains(text, cause) {
			t.Errorf("%s: got %v", wanted, err)
		}
	}
	// A newer Go may well accept such code, so then it is read as far as it can be.
	own := s.tool.Env.GOVERSION
	s.tool.Env.GOVERSION = "go1.999"
	for _, wanted := range []string{"syntax", "types"} {
		if visited, err := s.load(t.Context(), wanted); err != nil || len(visited) != 1 {
			t.Errorf("%s, with a newer Go: visited %d packages, with the error %v", wanted, len(visited), err)
		}
	}
	s.tool.Env.GOVERSION = own
	// The second listing is refused, and only it: the first has nothing to list.
	s.tool.Args.Build = append(s.tool.Args.Build, "-o="+os.DevNull)
	if _, err := s.load(t.Context(), "relisted"); fmt.Sprint(err) != "build-failed: the go command cannot load the module" {
		t.Errorf("relisted: got %v", err)
	}
}

func TestErrorsPassThrough(t *testing.T) {
	s := plant(t, files{"a/a.go": `package a`, "b/b.go": `package b; import _ "m/a"`, "c/c.go": `package c; import _ "errors"`})
	cause, visits := errors.New("stop"), 0
	if err := Load(t.Context(), s.tool, s.all, s.all[:2], func(*Package) error { visits++; return cause }); err != cause || visits != 1 {
		t.Errorf("a failed visit: got %v after %d visits", err, visits)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if visited, err := s.load(ctx, "a"); err != cause || visited != nil {
		t.Errorf("after cancel: got %v and %d visits", err, len(visited))
	}
	s.tool.Args.Build = []string{"-mod=nonsense"}
	if _, err := s.load(t.Context(), "c"); fmt.Sprint(err) != "build-failed: the go command cannot load the module" {
		t.Errorf("a failed listing: got %v", err)
	}
}

func TestBadExportData(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "junk"), []byte("junk\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	l := &loader{exports: map[string]*gotool.Package{
		"unbuilt": {}, "trimmed": {Export: filepath.Join(dir, "trimmed")}, "junk": {Export: filepath.Join(dir, "junk")},
	}}
	for path, want := range map[string]string{"unlisted": "unlisted has no export data", "unbuilt": "unbuilt has no export data", "junk": "unexpected export data"} {
		if _, err := l.importForeign(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := l.importForeign("trimmed"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

// Load prefers the compiler's complaint, but shows ours if that has none.
func TestOurOwnComplaintKeepsItsCause(t *testing.T) {
	dir := t.TempDir()
	p := &Package{Package: &gotool.Package{Dir: dir, GoFiles: []string{"a.go"}}, Fset: token.NewFileSet()}
	if err := p.parse(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is gone: got %v", err)
	}
	bad := filepath.Join(dir, "bad.a")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "a.go"), []byte(`package a; import _ "bad"`), 0o600), os.WriteFile(bad, []byte(archive), 0o600), p.parse()); err != nil {
		t.Fatal(err)
	}
	l := &loader{exports: map[string]*gotool.Package{"bad": {Export: bad}}}
	if err := p.check("amd64", l.importForeign); !strings.Contains(fmt.Sprint(err), "could not import bad (not a package file") {
		t.Errorf("an empty archive: got %v", err)
	}
}
