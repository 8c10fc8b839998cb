package javascript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
)

func (p plan) String() string {
	if p.opaque || len(p.unknown) > 0 {
		return "opaque"
	}
	var report []string
	for _, words := range p.builds {
		report = append(report, fmt.Sprint("build", words))
	}
	for _, r := range p.runs {
		report = append(report, strings.ReplaceAll(fmt.Sprint(r.env, r.options, r.runner, r.args, r.command), "[]", ""))
	}
	if p.delegates {
		report = append(report, "delegates")
	}
	return strings.Join(strings.Fields(strings.Join(append(report, p.linters...), " ; ")), " ")
}

func TestTestScripts(t *testing.T) {
	dir := testtree.Write(t, map[string]string{"test/a.js": "require('node:test')", "test/b.js": ""})
	others := map[string]string{"lint": "eslint . && ./own-check", "build": "make", "unit": "jest --ci", "again": "npm run again"}
	for script, want := range map[string]string{
		"vitest":                                 "vitest",
		"TZ=UTC cross-env A='b c' jest -i":       "[TZ=UTC A=b c] jest[-i]",
		"npx -y vitest run src":                  "vitest[run src]",
		"pnpm exec vitest":                       "vitest",
		"yarn jest --ci":                         "jest[--ci]",
		"c8 --reporter lcov node --test":         "node [node --test]",
		"node --test test/*.js":                  "node [node --test test/a.js test/b.js]",
		"tsx --test --watch 'test/*.ts'":         "node [tsx --test test/*.ts]",
		"node test/a.js":                         "node [node --test test/a.js]",
		"npm run lint && npm run unit -- -b":     "jest[--ci -b] ; eslint",
		"run-s build unit":                       "build[npm run build --] ; jest[--ci]",
		"node --run unit":                        "jest[--ci]",
		"tsc --noEmit && jest && tsd":            "jest ; tsd",
		"tsc -p . && jest && tsc":                "build[tsc -p .] ; jest",
		"npm test --workspaces":                  "delegates",
		"pnpm -r build && turbo run test":        "build[pnpm -r build] ; delegates",
		"node --a node_modules/jest/bin/jest.js": "[--a]jest",

		"mocha -r tsx --recursive":                   "mocha[-r tsx --recursive]",
		"c8 -x a.js node_modules/.bin/_mocha":        "mocha",
		"node --a node_modules/mocha/bin/mocha.js b": "[--a]mocha[b]",
		"./node_modules/mocha/bin/mocha.js b":        "mocha[b]",
		"nyc -i ./a.js mocha && nyc report":          `[NAYSAY_NYC=["-i","./a.js"]] mocha`,

		"ts-mocha":                          "opaque",
		"node test/b.js":                    "opaque",
		"jest && node test/b.js":            "opaque",
		"jest || true":                      "opaque",
		"jest; echo done":                   "opaque",
		"jest | tee log":                    "opaque",
		"jest > log":                        "opaque",
		"jest $(cat list)":                  "opaque",
		"jest --rootDir $PWD":               "opaque",
		"jest 'unclosed":                    "opaque",
		"node --test --test-isolation=none": "opaque",
		"npm run again":                     "opaque",
		"npm run missing":                   "opaque",
		"c8 ava":                            "opaque",
		"A=b":                               "opaque",
	} {
		var got plan
		others["test"] = script
		if got.addScript(&pkg{dir: dir, manifest: manifest{scripts: others}}, "test", nil, nil, 0); got.String() != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func FuzzTestScript(f *testing.F) {
	f.Add("A=b npx -y c8 node --test && yarn run x -- y")
	f.Add("pnpm exec")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, script string) {
		if strings.ContainsAny(script, "*{") {
			return // a glob may walk the whole disk
		}
		var got plan
		got.addScript(&pkg{dir: dir, manifest: manifest{scripts: map[string]string{"test": script}}}, "test", nil, nil, 0)
		for _, run := range got.runs {
			if run.runner == nodeTest && len(run.command) == 0 {
				t.Errorf("%q gives a run of %q with no command", script, run.runner)
			}
		}
	})
}

func TestAToolThatOnlyWrapsVitestIsPassedOver(t *testing.T) {
	for _, c := range [][3]string{
		{"kit test && size-limit", "import 'vitest'", "vitest ; size-limit"},
		{"kit && vitest run a", "import 'vitest'", "vitest[run a]"},
		{"kit test", "describe()", "opaque"},
		{"kit vitest", "import 'vitest'", "opaque"},
		{"kit test --env x", "import 'vitest'", "opaque"},
		{"make test", "import 'vitest'", "opaque"},
		{"kit test || true", "import 'vitest'", "opaque"},
	} {
		dir := testtree.Write(t, map[string]string{"node_modules/.bin/kit": "", "a.spec.ts": "import 'vitest'", "b.test.ts": c[1]})
		p := &pkg{dir: dir, manifest: manifest{scripts: map[string]string{"test": c[0]}}, files: []string{dir + "/a.spec.ts", dir + "/b.test.ts"}}
		s := &subject{Project: hosted.Project{Options: lang.Options{Config: &config.Config{}, WorkTree: func(path string) string { return path }}}, layout: &layout{Layout: hosted.Layout{Root: dir}, packages: []*pkg{p}}}
		got := s.planOf(p)
		if got.unknown = nil; got.String() != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
