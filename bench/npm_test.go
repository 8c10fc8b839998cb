//go:build linux || darwin

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const tinyScript = `export const tested = () => 1 < 2;
export const untested = () => 3 < 4;
`

// The stand-in for Vitest refuses to run twice with one node_modules.
const tinyVitest = `#!/bin/sh
mkdir node_modules/.vite && exec node src/tiny.test.mjs
`

// An npmFixture is a tiny package, with stand-ins for Vitest and Vite.
type npmFixture struct{ fixture }

func newNpmFixture(t *testing.T) npmFixture {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("needs node")
	}
	t.Parallel()
	root := t.TempDir()
	f := npmFixture{fixture{t, root, filepath.Join(root, "project")}}
	f.write("project/package.json", "{}")
	f.write("project/src/tiny.mjs", tinyScript)
	f.write("project/src/other.mjs", "")
	f.write("project/src/tiny.test.mjs", `import { tested } from "./tiny.mjs"; if (!tested()) throw new Error("noticed");`)
	f.write("project/node_modules/.vite/results.json", "{}")
	f.write("project/node_modules/.bin/vitest", tinyVitest)
	f.write("project/node_modules/vite/package.json", `{"version": "1.0.0"}`)
	f.write("project/node_modules/vite/index.js", "exports.transformWithOxc = (code) => ({ code });")
	return f
}

func scriptEdit(original, replacement, status string) mutant {
	start := strings.Index(tinyScript, original)
	return mutant{File: "src/tiny.mjs", Start: start, End: start + len(original), Original: original, Replacement: replacement, Status: status}
}

func TestVitestOracleAgreesAndAsksAgainAfterAnUpgrade(t *testing.T) {
	testtree.Long(t)
	f := newNpmFixture(t)
	args := append(f.oracle(scriptEdit("1 < 2", "false", "caught"), scriptEdit("3 < 4", "false", "unfired")), "-j", "1")
	f.expect(args, 0, "2 to run", " 2 2 0 0 0 ")
	f.expect(args, 0, "0 to run")
	f.write("project/node_modules/vite/package.json", `{"version": "2.0.0"}`)
	f.expect(args, 0, "2 to run")
}

func TestVitestOracleDetectsFalseVerdictsAndSyntaxErrors(t *testing.T) {
	testtree.Long(t)
	f := newNpmFixture(t)
	f.expect(f.oracle(scriptEdit("1 < 2", "false", "survived"), scriptEdit("3 < 4", "{ break }", "caught")), 1,
		"naysay: survived; vitest: red, red", "noticed", "SyntaxError", "1 disagree, 1 unviable")
}

func TestVitestOracleRefusesABuiltCopyAndABrokenParser(t *testing.T) {
	testtree.Long(t)
	f := newNpmFixture(t)
	args := f.oracle(scriptEdit("3 < 4", "false", "unfired"))
	f.write("project/dist/tiny.mjs", tinyScript)
	f.write("project/src/tiny.test.mjs", `import "../dist/tiny.mjs";`)
	f.expect(args, 3, "the tests do not import the edited copy of src")
	f.write("project/node_modules/vite/index.js", "")
	f.expect(args, 3, "the baseline is red")
}

// stryker returns arguments that race stand-ins for naysay and for Stryker, which reports these statuses.
func (f npmFixture) stryker(statuses string) []string {
	list := `{"status": "` + strings.ReplaceAll(statuses, " ", `"}, {"status": "`) + `"}`
	f.standIn("project/node_modules/.bin/stryker", fmt.Sprintf(`mkdir reports reports/mutation &&
echo '{"files": {"src/tiny.mjs": {"mutants": [%s]}}}' >reports/mutation/mutation.json`, list))
	m := scriptEdit("1 < 2", "false", "caught")
	naysay := f.standIn("naysay", fmt.Sprintf(`case "$*" in *--quick*) %s;; *) %s;; esac`, f.answer(saysQuick, m), f.answer("", m)))
	return []string{"rivals", "-stryker", "-quick", "-rounds", "1", "-j", "1", "-naysay", naysay}
}

func TestStrykerCountsWhatWasExecutedAndMissesItsBounds(t *testing.T) {
	testtree.Long(t)
	f := newNpmFixture(t)
	args := f.stryker("Killed Killed Survived NoCoverage")
	f.expect(append(args, "-min-stryker", "1e12", "-min-quick", "2e12"), 1, "stryker 4 3 ", "naysay --quick: 1 caught",
		"stryker: 2 Killed, 1 NoCoverage, 1 Survived", "as fast as stryker, not 1e+12", "as fast as stryker, not 2e+12")
	f.expect(append(args, "-only", "src/tiny.mjs"), 0)
	for _, want := range []string{
		"sweep src --json", "--quick --ops=all -j 1 --lang javascript", "--concurrency 1 --mutate src/other.mjs,src/tiny.mjs\n",
		"sweep src/tiny.mjs --json", "--mutate src/tiny.mjs\n",
	} {
		if !strings.Contains(f.calls(), want) {
			t.Errorf("no %q in:\n%s", want, f.calls())
		}
	}
}

func TestStrykerGivesNoFigureForADoubtfulRun(t *testing.T) {
	testtree.Long(t)
	f := newNpmFixture(t)
	for statuses, want := range map[string]string{
		"Survived Timeout": "stryker: it killed none of the 2 mutants",
		"Killed Pending":   `unknown status "Pending"`,
	} {
		f.expect(f.stryker(statuses), 3, want)
	}
}

func TestJavaScriptUsage(t *testing.T) {
	f := newNpmFixture(t)
	for _, args := range [][]string{{"ratio"}, {"loop"}, {"scale"}, {"rivals", "-gremlins"}, {"rivals", "-mutmut"}, {"fill", "-skip", "x"}} {
		f.expect(args, 2, "is JavaScript")
	}
	f.expect([]string{"rivals", "-only", "src/none.mjs"}, 2, "no source file in src/none.mjs")
	if err := os.RemoveAll(filepath.Join(f.module, "node_modules")); err != nil {
		t.Fatal(err)
	}
	f.expect([]string{"fill"}, 2, "install the subject's packages first")
}
