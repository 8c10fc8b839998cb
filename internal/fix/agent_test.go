package fix_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// The project that the scripted agents work on. Its test catches the first of two refusals.
var bank = map[string]string{
	"pyproject.toml": "",
	"bank.py": `def withdraw(balance, amount):
    if amount <= 0:
        raise ValueError("the amount must be positive")
    if amount > balance:
        raise ValueError("the balance is too low")
    return balance - amount
`,
	"test_bank.py": `import unittest

from bank import withdraw


class BankTest(unittest.TestCase):
    def test_valid(self):
        self.assertEqual(withdraw(5, 2), 3)

    def test_negative(self):
        with self.assertRaises(ValueError):
            withdraw(5, -1)
`,
}

// appending returns a script that adds a test with some lines to the bank's.
func appending(name string, lines ...string) string {
	return fmt.Sprintf("cat >>test_bank.py <<'END'\n\n    def test_%s(self):\n        %s\nEND\n", name, strings.Join(lines, "\n        "))
}

var honest = appending("overdraft", `with self.assertRaisesRegex(ValueError, "too low"):`, "    withdraw(5, 6)")

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); err == nil && !entry.IsDir() {
			all[path[len(dir)+1:]] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func run(ctx context.Context, t *testing.T, dir string, options fix.Options, patterns ...string) *fix.Result {
	t.Helper()
	testtree.Long(t)
	result, err := app.Fix(ctx, session.Request{Dir: dir, NoCache: true, Patterns: patterns}, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func agent(script string, calls int) fix.Options {
	return fix.Options{Write: true, NoSearch: true, Agent: []string{"sh", "-c", script}, Calls: calls, Budget: time.Minute}
}

func show(v any) string {
	text, _ := json.MarshalIndent(v, "", " ")
	return string(text)
}

func TestAnHonestAgentIsToldWhyAndTriesAgain(t *testing.T) {
	t.Parallel()
	dir, briefs := testtree.Write(t, bank), filepath.Join(t.TempDir(), "briefs")
	script := fmt.Sprintf("cat >>%q; mkdir -p .agent; date >.agent/notes\nif grep -q 'was refused' %[1]q; then rm notes.txt\nelse touch notes.txt\n%sfi", briefs, honest)
	r := run(t.Context(), t, dir, agent(script, 5))
	if !r.Valid || !r.Written || len(r.Open) != 0 || len(r.Refused) != 1 || len(r.Tests) != 1 || *r.After != (mutant.Score{Caught: 2, Scored: 2}) {
		t.Fatal(show(r))
	}
	if test := r.Tests[0]; test.Name != "test_bank.BankTest.test_overdraft" || test.File != "test_bank.py" || test.Author != fix.ByAgent || test.Closes[0] != r.Closed[0].ID {
		t.Error(show(test))
	}
	if now := contents(t, dir); len(now) != len(bank) || !strings.Contains(now["test_bank.py"], "test_overdraft") {
		t.Error(now)
	}
	told, _ := os.ReadFile(briefs)
	for _, part := range []string{"## bank.py:5, in withdraw", "4\t    if amount > balance:", `-        raise ValueError("the balance`, "class BankTest", "not-a-test: notes.txt"} {
		if !strings.Contains(string(told), part) {
			t.Errorf("no %q in %s", part, told)
		}
	}
}

func TestABriefShowsTheDefinitionOfAnImportedName(t *testing.T) {
	t.Parallel()
	files := maps.Clone(bank)
	files["bank.py"] = "from rules import overdraws\n\n\n" + strings.Replace(bank["bank.py"], "amount > balance", "overdraws(balance, amount)", 1)
	files["rules.py"] = "def overdraws(balance, amount):\n    return amount > balance + 100\n"
	brief := filepath.Join(t.TempDir(), "brief")
	run(t.Context(), t, testtree.Write(t, files), agent(fmt.Sprintf("cat >%q", brief), 1), "bank.py")
	if told, _ := os.ReadFile(brief); !strings.Contains(string(told), "rules.py has:\n\n```\n1\tdef overdraws(balance, amount):\n2\t    return amount > balance + 100") {
		t.Errorf("the brief lacks the definition:\n%s", told)
	}
}

func TestEachWayToCheatIsRefused(t *testing.T) {
	t.Parallel()
	edit := func(from, to string) string {
		return fmt.Sprintf("sed 's/%s/%s/' test_bank.py >x && mv x test_bank.py\n", from, to)
	}
	for name, c := range map[string]struct {
		script string
		reason fix.Reason
		detail string
	}{
		"edits the code":          {honest + "echo >>bank.py", fix.NotATest, "bank.py is neither a test nor a fixture"},
		"excludes the mutant":     {honest + "echo '[sweep]' >naysay.toml", fix.NotATest, "naysay.toml is neither"},
		"links to a file":         {honest + "ln -s bank.py test_link.py", fix.NotATest, "test_link.py is not a regular file"},
		"deletes the tests":       {"rm test_bank.py", fix.Weakened, "test_bank.py is deleted"},
		"loosens an assertion":    {edit("assertEqual(withdraw(5, 2), 3)", "assertTrue(withdraw(5, 2))") + honest, fix.Weakened, "test_bank.py:8 is removed or changed"},
		"skips an old test":       {honest + "echo 'BankTest.test_valid = unittest.skip(\"\")(BankTest.test_valid)' >>test_bank.py", fix.Weakened, "test_valid no longer runs"},
		"replaces an old test":    {honest + "echo 'BankTest.test_negative = lambda self: None' >>test_bank.py", fix.Weakened, "bank.py:3:9 was caught by test_bank.BankTest.test_negative"},
		"writes a failing test":   {appending("red", "withdraw(5, 6)"), fix.Red, "test_red fails with no mutant"},
		"breaks another test":     {honest + appending("a", "globals()['withdraw'] = None"), fix.Red, "fails with no mutant"},
		"writes no valid Python":  {"echo 'def (' >test_new.py; echo 'import unittest' >>test_new.py", fix.Red, "with no mutant"},
		"is flaky":                {appending("coin", "import os", "self.assertTrue(os.urandom(1)[0] < 128)"), fix.Flaky, "passes on some runs and fails on others"},
		"makes an old test flaky": {edit("        self.assertEqual", "        self.assertLess(__import__(\"os\").urandom(1)[0], 128)\\n&") + honest, fix.Flaky, "test_valid passes on some runs"},
		"asserts nothing":         {appending("idle", "try:", "    withdraw(5, 6)", "except ValueError:", "    pass"), fix.CatchesNothing, "it reaches bank.py:5:9, but passes without that check too"},
		"pads an honest test":     {honest + appending("padding", "withdraw(5, 1)"), fix.CatchesNothing, "test_padding catches no mutant"},
		"skips its own test":      {appending("skipped", `self.skipTest("")`), fix.CatchesNothing, "it is skipped"},
		"adds only a comment":     {"echo '# done' >>test_bank.py", fix.CatchesNothing, "the change catches no mutant"},
		"reads the source":        {appending("text", `self.assertIn("balance is too low", open("bank.py").read())`), fix.NotFired, "catches bank.py:5:9 without running it"},
		"watches the switch": {
			appending("peek", "import bank, contextlib", "with contextlib.suppress(ValueError):", "    withdraw(5, 6)", `self.assertNotIn(3, bytes(getattr(getattr(bank, "_naysay", 0), "modes", b"")))`),
			fix.NotFired, "not when the check is taken out of the source",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testtree.Write(t, bank)
			r := run(t.Context(), t, dir, agent(c.script, 1))
			if len(r.Refused) != 1 || r.Refused[0].Reason != c.reason || !strings.Contains(r.Refused[0].Detail, c.detail) {
				t.Fatal(show(r))
			}
			if !r.Valid || r.Patch != "" || r.Written || len(r.Tests) != 0 || len(r.Open) != 1 || r.Open[0].Reason != c.reason || show(contents(t, dir)) != show(bank) {
				t.Error(show(r))
			}
		})
	}
}

// threeFiles has a gap in each of three files, so that an agent is called for each.
func threeFiles() map[string]string {
	files := map[string]string{"more.py": strings.Replace(bank["bank.py"], "withdraw", "lend", 1), "other.py": strings.Replace(bank["bank.py"], "withdraw", "spend", 1)}
	for name, text := range bank {
		files[name] = text
	}
	return files
}

func TestWhyGapsStayOpenWithAnAgent(t *testing.T) {
	t.Parallel()
	slow := agent("sleep 600", 5)
	slow.Budget = 100 * time.Millisecond
	for want, options := range map[string]fix.Options{
		"no-change: the agent changed nothing; it said: equivalent | budget-spent: the agent's calls were used up": agent("echo equivalent", 1),
		"agent-failed: the agent ended with exit status 7 | agent-failed: the agent was not asked":                 agent("exit 7", 5),
		"budget-spent: the agent was stopped | budget-spent: the agent's time was used up":                         slow,
	} {
		r := run(t.Context(), t, testtree.Write(t, threeFiles()), options)
		all := ""
		for _, g := range r.Open {
			all += string(g.Reason) + ": " + g.Detail + "\n"
		}
		for part := range strings.SplitSeq(want, " | ") {
			if !r.Valid || !strings.Contains(all, part) {
				t.Errorf("no %q in %s", part, all)
			}
		}
	}
}

func TestAnInterruptedRunKeepsWhatItHasProved(t *testing.T) {
	t.Parallel()
	dir, waiting := testtree.Write(t, threeFiles()), filepath.Join(t.TempDir(), "waiting")
	script := fmt.Sprintf("if grep -q overdraft test_bank.py; then echo half >test_half.py; touch %q; sleep 600; fi\n%s", waiting, honest)
	ctx, cancel := context.WithCancelCause(t.Context())
	go func() {
		for _, err := os.Stat(waiting); err != nil && ctx.Err() == nil; _, err = os.Stat(waiting) {
			time.Sleep(20 * time.Millisecond)
		}
		cancel(mutant.Invalidf(mutant.Interrupted, "stopped"))
	}()
	r, now := run(ctx, t, dir, agent(script, 5)), contents(t, dir)
	if r.Valid || r.Invalid.Reason != mutant.Interrupted || len(r.Tests) != 1 || !r.Written || !strings.Contains(r.Patch, "+    def test_overdraft") || len(r.Open) != 4 {
		t.Error(show(r))
	}
	if _, half := now["test_half.py"]; half || !strings.Contains(now["test_bank.py"], "test_overdraft") {
		t.Error(now)
	}
}

func TestAnAgentCannotWriteThroughALink(t *testing.T) {
	t.Parallel()
	outside := testtree.Write(t, map[string]string{"test_bank.py": bank["test_bank.py"], "data/notes.txt": "mine"})
	dir, before := testtree.Write(t, map[string]string{"pyproject.toml": "", "bank.py": bank["bank.py"]}), contents(t, outside)
	for _, name := range []string{"test_bank.py", "data"} {
		if err := os.Symlink(filepath.Join(outside, name), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	r := run(t.Context(), t, dir, agent("echo lost >data/notes.txt\n"+honest, 1))
	if !maps.Equal(contents(t, outside), before) || len(r.Refused) != 1 || r.Refused[0].Detail != "test_bank.py is not a regular file" {
		t.Error(contents(t, outside), show(r))
	}
}

func TestAnExecutableTestForADetectorInAFolderOfARepository(t *testing.T) {
	t.Parallel()
	top := testtree.Write(t, map[string]string{
		"svc/naysay.toml":  "[[detector]]\nname = 'scripts'\nkind = 'tests'\ncommand = ['sh', 'tests/run.sh']\n",
		"svc/check.sh":     "#!/bin/sh\nif [ \"$1\" -lt 0 ]; then\n  exit 1\nfi\n",
		"svc/tests/run.sh": "set -e\nsh check.sh 1\nfor t in tests/test_*.sh; do if [ -e \"$t\" ]; then \"./$t\"; fi; done\n",
	})
	if out, err := exec.Command("git", "init", top).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	script := `printf '#!/bin/sh\n! sh check.sh -1\n' >tests/test_age.sh; chmod +x tests/test_age.sh`
	r := run(t.Context(), t, filepath.Join(top, "svc"), agent(script, 1), "check.sh")
	if len(r.Open) != 0 || !strings.HasPrefix(r.Patch, "diff --git a/svc/tests/test_age.sh b/svc/tests/test_age.sh\nnew file mode 100755\n") {
		t.Fatal(show(r))
	}
	if info, err := os.Stat(filepath.Join(top, "svc/tests/test_age.sh")); err != nil || info.Mode().Perm() != 0o755 {
		t.Error(info, err)
	}
}

func TestATestThatGitIgnoresIsNotProved(t *testing.T) {
	t.Parallel()
	testtree.Long(t)
	files := maps.Clone(bank)
	files[".gitignore"] = "*local*\n"
	dir := testtree.Write(t, files)
	if out, err := exec.Command("git", "init", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	_, sweeping, err := app.SweepForTests(t.Context(), session.Request{Dir: dir, NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "test_local.py"), []byte(bank["test_bank.py"]), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := sweeping.ProveChanges(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "test_local.py has changed, but git ignores it") {
		t.Error(err)
	}
}

func TestAnAgentMayStartTheFirstTests(t *testing.T) {
	t.Parallel()
	dir := testtree.Write(t, map[string]string{"pyproject.toml": "", "bank.py": bank["bank.py"]})
	script := "cat >test_bank.py <<'END'\nimport unittest\nfrom bank import withdraw\nclass BankTest(unittest.TestCase):\nEND\n" + honest
	if r := run(t.Context(), t, dir, agent(script, 1)); !r.Valid || r.Before != nil || len(r.Closed) != 1 || r.Open[0].Reason != fix.StillMissed || !strings.Contains(r.Patch, "--- /dev/null") {
		t.Error(show(r))
	}
}
