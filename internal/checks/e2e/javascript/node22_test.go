//go:build node22

package javascript

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
)

func useNode22(t *testing.T) {
	t.Setenv("PATH", filepath.Join(testtree.Repository, ".tools", "node22", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	if err := exec.Command("node", "-e", "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)").Run(); err != nil {
		t.Fatalf("this test needs Node 22 or later, on PATH or in .tools/node22: %v", err)
	}
}

func TestNode22Projects(t *testing.T) {
	useNode22(t)
	e2e.Projects(t, "node22")
}

func TestVitest5ReusesItsWorkers(t *testing.T) {
	useNode22(t)
	log := filepath.Join(t.TempDir(), "pids")
	t.Setenv("PIDS", log)
	dir := testtree.Write(t, map[string]string{
		"package.json": `{ "name": "warm", "type": "module", "scripts": { "test": "vitest run" } }`,
		"age.js":       "let calls = 0;\nexport function age(n) {\n  if (n < 0) throw new RangeError('negative');\n  return ++calls;\n}\n",
		"age.test.js": `import { appendFileSync } from 'node:fs';
			import { expect, test } from 'vitest';
			import { age } from './age.js';
			test('starts clean', () => {
				expect([age(1), globalThis.left]).toEqual([1, undefined]);
				globalThis.left = true;
				appendFileSync(process.env.PIDS, process.pid + '\n');
				expect(() => age(-1)).toThrow();
			});`,
	})
	if err := e2e.InstallForNode22(dir); err != nil {
		t.Fatal(err)
	}
	if result, code := e2e.Sweep(t, dir, "--sandbox=off", "--timeout=60s"); code != 0 {
		t.Fatalf("exit %d with %+v", code, result)
	}
	content, _ := os.ReadFile(log)
	runs := strings.Fields(string(content))
	if workers := slices.Compact(slices.Sorted(slices.Values(runs))); len(workers) == len(runs) {
		t.Errorf("each run had a new process: %v", runs)
	}

	// Without Vite's module runner, no worker can be reused, and the verdict must be the same.
	config := "export default { test: { experimental: { viteModuleRunner: false } } };"
	if err := os.WriteFile(filepath.Join(dir, "vitest.config.js"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	if result, code := e2e.Sweep(t, dir, "--sandbox=off", "--timeout=60s"); code != 0 {
		t.Errorf("exit %d with %+v", code, result.Invalid)
	}
}
