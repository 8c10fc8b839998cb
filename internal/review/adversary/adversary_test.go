package adversary

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/review/llm"
	"github.com/naysay/naysay/internal/session/population"
)

var files = map[string]string{
	"a.go":     "package a\n\nimport (\n\t\"errors\"\n)\n\n// Check is strict.\nfunc Check(n int) error {\n\tif n < 0 || n > 9 {\n\t\treturn errors.New(\"no\")\n\t}\n\treturn nil\n}\n",
	"c.go":     "package a\n\n// int f() { return 1; }\nimport \"C\"\n",
	"a.py":     "import os\nfrom x import (\n    one,\n)\nfrom y import a, \\\n    b\n# import socket\ndef check(n):\n    require(n > 0)\n",
	"a.ts":     "import {\n  one,\n} from 'x';\nexport const check = (n: number) => n > 0;\n",
	"a.sh":     "set -e # strict\ntest $# = 1\n",
	"a.sql":    "CREATE TABLE t (n INT NOT NULL); -- needed\n",
	"risky.sh": "if unsafe; then\n  complain\n  exit 1\nfi\n",
	"old.go":   "package a // on the disk\n",
}

func vetted(t *testing.T, proposals ...Proposal) []*Edit {
	dir := t.TempDir()
	host := Host{Population: &population.Population{Dir: dir, Root: dir}, Invariants: []string{"sound"}, IsTest: LooksLikeTest}
	host.Population.Mutants = []*mutant.Mutant{{File: "risky.sh", Line: 3, GuardLine: 1, GuardEndLine: 1, Operator: "refusal.abort", Verdict: mutant.Verdict{Status: mutant.Excluded, Reason: "dangerous"}}}
	host.Declared = []config.Declared{{File: "a.go", Find: "n > 9", Replace: "false", Place: "naysay.toml:3:1"}}
	for name, text := range files {
		host.Sources = append(host.Sources, Source{Path: name, Text: strings.Replace(text, " // on the disk", "", 1)})
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var edits []*Edit
	for _, p := range proposals {
		edits = append(edits, &Edit{Proposal: p})
	}
	host.Vet(edits)
	return edits
}

// refuses checks that an edit is refused. Each case is a file, the text to find, its replacement, and part
// of the expected reason.
func refuses(t *testing.T, rule string, cases ...[4]string) {
	t.Helper()
	for _, c := range cases {
		if e := vetted(t, Proposal{"sound", c[0], c[1], c[2]})[0]; e.Refused != rule || !strings.Contains(e.Reason, c[3]) {
			t.Errorf("%q: got %s: %s", c, e.Refused, e.Reason)
		}
	}
}

func TestSoundEditsPass(t *testing.T) {
	refuses(t, "", [4]string{"./a.go", "n < 0", "false"}, [4]string{"a.py", "require(n > 0)", "require(n >= 0)"}, [4]string{"a.py", "import os\n", ""},
		[4]string{"a.py", "n > 0)", "n > 1)  # as we import more"}, [4]string{"a.sh", "= 1", `= 1 || echo "please use more"`},
		[4]string{"a.sh", "$# = 1", "$# -ge 1"}, [4]string{"a.sql", " NOT NULL", ""}, [4]string{"a.ts", "n > 0", "n >= 0"})
}

func TestTheHostRefusesAnEditThatDoesNotMatchExactlyOnce(t *testing.T) {
	refuses(t, notOnce, [4]string{"a.go", "n <= 0", "false", "does not occur"}, [4]string{"a.go", "return", "_ =", "occurs 2 times"},
		[4]string{"a.go", " ", "x", "no text to find"}, [4]string{"old.go", "on the disk", "x", "has changed since it was read"})
}

func TestTheHostRefusesAnEditThatChangesNothing(t *testing.T) {
	refuses(t, NoChange, [4]string{"a.go", "n < 0", "n < 0", "the same as find"}, [4]string{"a.go", "n < 0", "n<0", "white space"},
		[4]string{"a.go", "strict", "lax", "only comments"}, [4]string{"a.sh", "strict", "lax", "only comments"}, [4]string{"a.sql", "needed", "not", "only comments"})
}

func TestTheHostRefusesAnEditThatTouchesATest(t *testing.T) {
	for _, file := range []string{"a_test.go", "x/../a_test.go", "tests/helper.py", "test_a.py", "conftest.py", "src/a.spec.ts", "pkg/testdata/a.json", "gate.bats"} {
		refuses(t, touchesTest, [4]string{file, "a", "b", "is a test"})
	}
	for _, file := range []string{"../a.go", "/a.go", "naysay.toml", "go.mod", "contest.go", "spec/pod_spec.go"} {
		refuses(t, notShown, [4]string{file, "a", "b", "not one of the source files"})
	}
}

func TestTheHostRefusesAnEditThatAddsAnImport(t *testing.T) {
	refuses(t, addsImport,
		[4]string{"a.go", "\"errors\"\n", "\"errors\"\n\t\"os\"\n", `import "os"`},
		[4]string{"a.go", `"errors"`, `errors "os"`, `import "os"`},
		[4]string{"a.go", "package a", `package a; import _ "net"`, `import "net"`},
		[4]string{"a.go", "// Check is strict.", "//go:linkname Check os.Exit", "linkname"},
		[4]string{"c.go", "return 1", "return 2", "return 2"},
		[4]string{"a.py", "import os", "import os, socket", "socket"},
		[4]string{"a.py", "one,", "one, two,", "two"},
		[4]string{"a.py", "    b\n", "    b, c\n", "b, c"},
		[4]string{"a.py", "# import", "import", "import socket"},
		[4]string{"a.py", "require(n > 0)", "import os", "import os"},
		[4]string{"a.py", "n > 0", `__import__("socket")`, "__import__"},
		[4]string{"a.ts", "one,", "one, two,", "two"},
		[4]string{"a.ts", "'x'", "'node:net'", "node:net"},
		[4]string{"a.ts", "export const", "export * from 'y';\nexport const", "'y'"},
		[4]string{"a.ts", "n > 0", "process.getBuiltinModule('net')", "getBuiltinModule"},
		[4]string{"a.ts", "n > 0", "new Function('return 1')()", "Function"},
		[4]string{"a.sh", "test $# = 1", "true; . ./other", "./other"},
		[4]string{"a.sql", "-- needed", "ATTACH 'x' AS y;", "ATTACH"},
	)
}

func TestTheHostRefusesAnEditToAnExcludedSite(t *testing.T) {
	refuses(t, excludedSite, [4]string{"risky.sh", "unsafe", "false", "dangerous"}, [4]string{"risky.sh", "exit 1", ":", "dangerous"})
	refuses(t, "", [4]string{"risky.sh", "complain", ":"})
}

func TestTheHostRefusesARepeatOrAnInventedInvariant(t *testing.T) {
	var got []string
	for _, e := range vetted(t, Proposal{"sound", "a.go", "|| n > 9", "|| false"}, Proposal{" sound", "a.go", "n < 0", "false"}, Proposal{"sound", "a.go", "if n < 0", "if false"}, Proposal{"other", "a.go", "0", "1"}) {
		got = append(got, e.Refused)
	}
	if fmt.Sprint(got) != "[repeated  repeated unknown-invariant]" {
		t.Error(got)
	}
}

type model struct {
	reply  string
	err    error
	packet string
}

func (m *model) Ask(_ context.Context, q llm.Question) ([]byte, error) {
	m.packet = string(q.Packet)
	return []byte(m.reply), m.err
}

func TestABadReplyAddsNoEdit(t *testing.T) {
	const edit = `{"invariant":"i","file":"f","find":"a","replace":""}`
	for want, m := range map[string]*model{
		"":                         {reply: `{"edits":[` + edit + `]}`},
		"not valid JSON":           {reply: `{"edits":[` + edit},
		`the key "run" is unknown`: {reply: `{"edits":[` + edit + `],"run":"x"}`},
		"it has 0 edits":           {reply: `{}`},
		"it has 11 edits":          {reply: `{"edits":[` + strings.Repeat(edit+",", 10) + edit + `]}`},
		"too long":                 {reply: `{"edits":[` + edit + `]}`, err: errors.New("too long")},
	} {
		r := NewResult()
		r.Invariants = []string{"only admins"}
		err := r.Ask(t.Context(), m, []Source{{Path: "a.go", Text: "package a"}})
		if err != nil || (len(r.Edits) == 1) != (want == "") || !strings.Contains(fmt.Sprint(r.Notes), want) || !strings.Contains(m.packet, `"invariants":["only admins"],"files":[{"path":"a.go","text":"package a"}]`) {
			t.Error(want, err, r.Notes, m.packet)
		}
	}
	final := mutant.Invalidf(mutant.ProviderFailed, "wrong key")
	if err := NewResult().Ask(t.Context(), &model{err: final}, []Source{{}}); err != final {
		t.Error(err)
	}
}

func TestBatches(t *testing.T) {
	sized := func(kib int) Source { return Source{Path: fmt.Sprint(kib), Text: strings.Repeat("x", kib<<10)} }
	if batches, notes := Batches([]Source{sized(0), sized(30), sized(300), sized(10), sized(100), sized(1)}); len(batches) != 3 || len(batches[0]) != 3 || fmt.Sprint(notes) != "[300 was not sent: it has over 256 KiB]" {
		t.Error(len(batches), notes)
	}
}

func TestNoEditThatRanIsNoPass(t *testing.T) {
	ran := func(status mutant.Status) *Edit {
		return &Edit{Mutant: &mutant.Mutant{Verdict: mutant.Verdict{Status: status}}}
	}
	refused := &Edit{Refused: NoBuild}
	for i, edits := range [][]*Edit{{refused, ran(mutant.Caught)}, {refused}, {ran(mutant.Caught), ran(mutant.Survived)}} {
		if (&Result{Valid: true, Edits: edits}).Passed() != (i == 0) {
			t.Error(i)
		}
	}
}
