package opstest_test

import (
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/lang/golang/ops/opstest"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// The operator fake.edit makes the edits that a fixture asks for. At a call edit(code, plain, woven),
// the plain form is plain and the woven form is woven, in which FIRE stands for the call of the
// switch.
func init() {
	ops.Families = append(ops.Families, site.Family{Operators: []*site.Operator{{
		Name:  "fake.edit",
		Nodes: []ast.Node{(*ast.ExprStmt)(nil)},
		Find: func(n site.Node) {
			call := n.StatementCall()
			if call == nil || n.Text(call.Fun) != "edit" {
				return
			}
			text := strings.NewReplacer("`", "", "FIRE", weave.Fire, "BREAK", "\n").Replace
			start, end := n.Span(call)
			edit := site.Edit{Start: start, End: end, Replacement: text(n.Text(call.Args[1]))}
			if woven := text(n.Text(call.Args[2])); woven != "" {
				edit.Patches = []weave.Patch{{Start: start, End: end, Before: woven, Swap: true}}
			}
			n.Add(edit)
		},
	}}})
}

// A recorder keeps the failures that the harness reports.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); runtime.Goexit() }
func (r *recorder) Fatal(args ...any)                 { r.Fatalf("%s", fmt.Sprint(args...)) }
func (r *recorder) Failed() bool                      { return len(r.failures) > 0 }

func TestHarnessSeesEachFault(t *testing.T) {
	testtree.Long(t)
	for name, test := range map[string]struct {
		family, code string
		failures     []string
	}{
		"family":     {"none", "", []string{"no family"}},
		"no mutants": {"fake", "", []string{"no mutants"}},
		"wants": {"fake", `func f() {
			edit(1, ~say(2)~, ~say(1)~) // want edit "say" ~(2)~
			say(1) /* want edit */
			edit(1, ~say(2)~, ~say(1)~)
			edit(1, ~say(2)~, ~say(1)~) // want edit "say(3)"
			edit(1, ~say(2)~, ~say(1)~) // want edit edit
			panic("another family's")
		}`, []string{":5: missing", ":3: missing", ":6: missing", ":4:4: unexpected", ":5:4: unexpected"}},
		"edits": {"fake", `func f(n int) {
			unused := n
			edit(unused, ~say(2)~, ~say(unused)~) // want edit
			edit(len(os.Args), ~say(2)~, ~say(len(os.Args))~) // want edit
			edit(1, ~say(2)BREAK~, ~say(1)BREAK~) // want edit
			edit(1, ~_ = func() int {}~, ~~) // want edit
			edit(1, ~say(~, ~undefined()~) // want edit
		}; func g() { edit(1, ~say(2)~, ~say(1)~) } // want edit`, []string{
			"not used: unused", "imported and not used", "edit moves lines", "missing return", ":7:4: fake.edit does not build",
			":6:4: fake.edit cannot be woven", "weave moves lines", "undefined: undefined",
		}},
		"on": {"fake", `func Main() {
			edit(1, ~say(2)~, ~if FIRE { say(2) } else { say(1) }~) // want edit
			edit(1, ~say(2)~, ~if FIRE { say(3) } else { say(1) }~) // want edit
		}`, []string{`:3:4: fake.edit differs from its plain edit when woven: line 2 is "3", not "2"`}},
		"off and unseen": {"fake", `func Main() {
			edit(1, ~say(2)~, ~say(2)~) // want edit
		}`, []string{"with no mutant on", "does not show"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir, header := t.TempDir(), "package p; "
			if strings.Contains(test.code, "os.Args") {
				header += `import "os"; `
			}
			for file, text := range map[string]string{
				"go.mod": "module example.com/p\n",
				"p.go":   header + strings.ReplaceAll(test.code, "~", "`"),
				"say.go": "package p\nimport \"syscall\"\nfunc edit(n int, _, _ string) { say(n) }\n" +
					"func say(n int) { syscall.Write(1, []byte{'0' + byte(n), '\\n'}) }\n",
			} {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			r, done := &recorder{TB: t}, make(chan struct{})
			go func() {
				defer close(done)
				opstest.Run(r, dir, test.family)
			}()
			<-done
			if len(r.failures) != len(test.failures) {
				t.Fatalf("failures:\n%s\nwant %q", strings.Join(r.failures, "\n"), test.failures)
			}
			for i, want := range test.failures {
				if !strings.Contains(r.failures[i], want) {
					t.Errorf("failure %d is %q, want %q in it", i, r.failures[i], want)
				}
			}
		})
	}
}
