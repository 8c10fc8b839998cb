package javascript

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
)

func layoutsOf(t *testing.T, files map[string]string, from string) (all []*layout, root string, err error) {
	t.Helper()
	root = testtree.Write(t, files)
	dir := filepath.Join(root, from)
	scope := &lang.Scope{Ignored: func(path string) bool { return strings.Contains(path, "ignored") }}
	all, err = layouts(lang.Options{Dir: dir, Config: &config.Config{Root: dir}, Scope: scope, WorkTree: func(path string) string { return path }})
	return all, root, err
}

func TestWhichFilesAreSource(t *testing.T) {
	want := map[string][]string{
		"source": {"bin/cli.mjs", "lib/a.cjs", "src/App.vue", "src/app.config.ts", "src/build/step.js", "src/contest.tsx", "src/esm/b.js", "src/twin.ts"},
		"test":   {"a_test.js", "e2e/login.ts", "jest.setup.js", "src/__mocks__/fs.js", "src/a.spec.ts", "src/a.test-d.ts", "test.js", "test/fixtures/pkg/index.js"},
		"built":  {"compiled/a.js", "dist/a.js", "ignored.js", "lib/mapped.js", "src/jquery.min.js", "src/twin.js"},
		"other":  {".eslintrc.js", "src/a.d.ts", "src/a.stories.tsx", "vite.config.ts", "examples/demo/main.js"},
	}
	files := map[string]string{
		"package.json": "\ufeff{\"name\": \"a\",\r\n\"scripts\": []}", "tsconfig.build.json": `{"compilerOptions": {"outDir": "./compiled"}}`,
		"src/esm/package.json": `{"type": "module"}`, "test/fixtures/pkg/package.json": `{"name": "fixture"}`, "examples/demo/package.json": `{"name": "demo"}`,
	}
	for _, names := range want {
		for _, name := range names {
			files[name] = ""
		}
	}
	files["lib/mapped.js"] = "a();\n//# sourceMappingURL=mapped.js.map\n"
	all, root, err := layoutsOf(t, files, ".")
	if err != nil || len(all) != 2 || all[0].nested || !all[1].nested {
		t.Fatalf("got %d projects and %v; want the top one and a nested one", len(all), err)
	}
	for kind, paths := range map[string][]string{"source": all[0].Sources, "test": all[0].Tests, "built": all[0].built} {
		var got []string
		for _, path := range paths {
			got = append(got, fspath.Relative(root, path))
		}
		if slices.Sort(got); !slices.Equal(got, want[kind]) {
			t.Errorf("%s: got %q, want %q", kind, got, want[kind])
		}
	}
}

func TestAMemberIsSweptWithItsWorkspace(t *testing.T) {
	all, root, err := layoutsOf(t, map[string]string{
		"package.json":        `{"workspaces": {"packages": ["./libs/*"]}}`,
		"libs/a/package.json": `{"name": "a"}`,
		"libs/b/package.json": `{"name": "b", "devDependencies": {"a": "*"}}`,
		"libs/c/package.json": `{"name": "c"}`, "libs/c/c.js": `import "b/deep"`,
		"libs/d/package.json": `{"name": "d"}`,
	}, "libs/a")
	if err != nil || len(all) != 1 || all[0].Root != root {
		t.Fatalf("got %d projects and %v", len(all), err)
	}
	var reached []string
	for _, p := range all[0].closure(all[0].packageOf(filepath.Join(root, "libs/c"))) {
		reached = append(reached, p.name)
	}
	if !slices.Equal(reached, []string{"c", "b", "a"}) {
		t.Errorf("c reaches %q", reached)
	}
}

func TestBadManifests(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"package.json: the file has NUL bytes":    {"package.json": "\xff\xfe{\x00}\x00"},
		"package.json:1:2: invalid character '/'": {"package.json": "{// no\n}"},
		"a/package.json: json: cannot unmarshal":  {"package.json": `{"workspaces": ["a"]}`, "a/package.json": "[]"},
	} {
		_, _, err := layoutsOf(t, files, ".")
		if invalid, ok := errors.AsType[*mutant.Invalid](err); !ok || invalid.Reason != mutant.BuildFailed || !strings.HasPrefix(invalid.Detail, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIsBuiltFrom(t *testing.T) {
	for built, want := range map[string]bool{"/p/dist/a/b.js": true, "/p/dist/esm/a/b.mjs": true, "/p/src/a/b.js": true, "/p/dist/b.js": false, "/p/dist/aa/b.js": false} {
		if got := isBuiltFrom(built, "/p/src/a/b.ts", "/p"); got != want {
			t.Errorf("%s: got %v", built, got)
		}
	}
}

func TestAChangeToASourceMayWeakenTheTestsInIt(t *testing.T) {
	for text, want := range map[string]bool{"export default {}": false, "export default { test: { includeSource: ['*.js'] } }": true} {
		all, root, err := layoutsOf(t, map[string]string{"package.json": "{}", "a.js": "", "vitest.config.js": text}, ".")
		if err != nil {
			t.Fatal(err)
		}
		s := &subject{layout: all[0]}
		if dirs, _ := s.weakens(filepath.Join(root, "a.js")); (len(dirs) > 0) != want {
			t.Errorf("with the config %q, it weakens %q", text, dirs)
		}
	}
}
