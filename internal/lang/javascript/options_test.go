package javascript

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// runWithOptions runs Node with options.cjs installed, and returns what it prints.
func runWithOptions(t *testing.T, env []string, args ...string) string {
	t.Helper()
	script, _ := filepath.Abs("script/options.cjs")
	hook := filepath.Join(testtree.Write(t, map[string]string{"hook.cjs": `require("` + string(inString(script)) + `").install()`}), "hook.cjs")
	node := exec.Command("node", slices.Concat([]string{"--require", hook}, args)...)
	node.Env = append(os.Environ(), env...)
	out, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestOptionsThatWouldDecideATrialAreTurnedOff(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	const jestFirst = "--coverage=false --onlyFailures=false --all=true "
	for _, c := range []struct{ script, version, env, args, want string }{
		{"jest/bin/jest.js", "30.0.0", "", "-f --changedSince main --only-changed=true --coverage true -i a", jestFirst + "-i a"},
		{"react-scripts/scripts/test.js", "5.0.0", "", "--lastCommit a", jestFirst + "a"},
		{"jest/bin/jest.js", "30.0.0", "VITEST=true", "-f", "-f"},
		{"vitest/vitest.mjs", "4.0.0", "", "run --changed HEAD~1 --changed --coverage a", "--no-changed --coverage.enabled=false run a"},
		{"c8/bin/c8.js", "10.0.0", "", "--100 mocha", "--check-coverage=false --100=false mocha"},
		{"nyc/bin/nyc.js", "17.0.0", "", "check-coverage", ""},
		{"tap/dist/esm/run.mjs", "21.0.0", "", "-n --save=failed a", "--no-changed --allow-incomplete-coverage --allow-empty-coverage a"},
		{"tap/bin/run.js", "16.0.0", "", "--100 --lines 90 a", "--no-changed --no-check-coverage a"},
		{"@playwright/test/cli.js", "1.50.0", "", "test --last-failed --only-changed=main", "test"},
		{"typescript/bin/tsc", "7.0.0", "", "-b", "-b --noCheck"},
		{"typescript/bin/tsc", "5.0.0", "", "-b", "-b"},
	} {
		home := strings.Join(strings.SplitN(c.script, "/", 3)[:1+strings.Count(c.script, "@")], "/")
		dir := testtree.Write(t, map[string]string{
			"node_modules/" + c.script:               "console.log(process.argv.slice(2).join(' '))",
			"node_modules/" + home + "/package.json": `{"version": "` + c.version + `"}`,
		})
		if got := runWithOptions(t, strings.Fields(c.env), slices.Concat([]string{filepath.Join(dir, nodeModules, c.script)}, strings.Fields(c.args))...); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.script, c.args, got, c.want)
		}
	}
}

func TestNodeTestRunsWithoutItsRecordOfEarlierRuns(t *testing.T) {
	t.Parallel()
	if got := withoutReports([]string{"--test-rerun-failures=a", "--expose-gc", "--test-rerun-failures", "a"}); !slices.Equal(got, []string{"--expose-gc"}) {
		t.Errorf("a file's own process gets %q", got)
	}
	// The oldest Node that naysay supports has no such record, so this reads one as later versions do.
	script, _ := filepath.Abs("script/options.cjs")
	dir := testtree.Write(t, map[string]string{"state": "[{}]", "main.cjs": `
		process.execArgv.push("--experimental-default-config-file");
		require("` + string(inString(script)) + `").install();
		const read = "(function parsePreviousRuns(fs, path) { return fs.readFileSync(path, 'utf8'); })";
		for (const filename of ["node:internal/test_runner/utils", "a.js"]) console.log(require("vm").runInThisContext(read, filename)(require("fs"), __dirname + "/state"));`})
	if got := runWithOptions(t, nil, filepath.Join(dir, "main.cjs")); got != "[]\n[{}]" {
		t.Errorf("node:test, and then other code, read %q", got)
	}
}

func TestNodeOnPathKeepsThePreloadAndDropsFloors(t *testing.T) {
	t.Parallel()
	dir := testtree.Write(t, map[string]string{"real": `printf '[%s]' "$NODE_OPTIONS" "$@"`})
	p := &part{subject: &subject{node: &node{path: "/bin/sh"}}, key: "js"}
	run := exec.Command("sh", "-c", string(p.nodeWrapper("/it's home")), "node", filepath.Join(dir, "real"), "--test", "--test-coverage-lines", "90", "--test-rerun-failures=a", "", "b c")
	run.Env = []string{"NODE_OPTIONS=--own"}
	const want = `[--require "/it's home/js/node_modules/naysay/preload.cjs" --own][--test][][b c]`
	if got, err := run.CombinedOutput(); err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
