package opstest

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/mutant"
)

var (
	seed     = flag.Uint64("programs.seed", 1, "the seed of the generated programs")
	programs = flag.Int("programs.count", 80, "how many programs to generate")
)

// inProcess lets one process turn mutants on and off, with no switch file.
const inProcess = `package woven

func Turn(count int, live bool, on int) {
	layout = LayoutOf(count, 0, false)
	words, modes = make([]uint32, layout.Words), make([]byte, count)
	hits = words[layout.Hits:layout.Follows]
	for id := range modes {
		if id == on {
			modes[id] = On
		} else if live {
			modes[id] = Watch
		}
	}
}

func Fired(id int) bool { return words[layout.Hits+id] > 0 }
`

// Each mutant of a generated program, woven in with all the others, must do
// what its plain edit does when it is on and what the original does when it is
// off, and must fire if those two differ. All forms share one binary.
func TestWeaveEqualsPlainEdit(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	f := load(t, generate(t), "all", nil)
	file := f.mutants[0].file
	var all []weave.Mutant
	for _, m := range f.mutants {
		if len(m.site.Patches) > 0 {
			all = append(all, weave.Mutant{Number: m.number, Patches: m.site.Patches})
		}
	}
	if nested := patch.Compatible(all); len(nested) < len(all) || len(all) < len(f.mutants)*9/10 {
		t.Fatalf("of %d mutants, %d have patches and %d of those nest", len(f.mutants), len(all), len(nested))
	}

	const runtime = "example.com/generated/_naysay"
	files := overlay{
		file.Path:                             weave.Subject(file.Bytes, file.Offset(file.Syntax.Name.End()), runtime, all),
		filepath.Join(f.tool.Dir, "forms.go"): f.forms(runtime),
		filepath.Join(f.tool.Dir, "_naysay", "turn.go"): []byte(inProcess),
	}
	for name, content := range probe.Source(runtime, switchVariable, os.DevNull+"/") {
		files[filepath.Join(f.tool.Dir, "_naysay", name)] = content
	}
	binary := filepath.Join(t.TempDir(), "forms")
	f.must(f.build(files, "-ldflags=-s -w", "-o", binary, "."))
	out, err := exec.CommandContext(t.Context(), binary).Output()
	f.must(err)

	compared, seen := 0, map[string]bool{}
	for line := range strings.Lines(string(out)) {
		number, verdict, _ := strings.Cut(strings.TrimSpace(line), " ")
		i, err := strconv.Atoi(number)
		f.must(err)
		m := f.mutants[i]
		if compared++; verdict == "differs" {
			seen[m.Operator] = true
		} else if verdict != "same" {
			t.Errorf("%s: %s to %s\n%s\n%s", m.Operator, m.Original, m.Replacement, file.Text(declarationOf(m)), verdict)
		}
	}
	t.Logf("%d mutants, %d of them woven", len(f.mutants), len(all))
	if compared != len(all) {
		t.Errorf("compared %d of %d mutants", compared, len(all))
	}
	for _, op := range ops.All() {
		switch mutant.Family(op.Name) {
		case "compare", "logic", "arith", "flow":
			if !seen[op.Name] {
				t.Errorf("no program shows %s at work", op.Name)
			}
		}
	}
}

// generate writes a module of programs, and returns its folder.
func generate(t *testing.T) string {
	g, source := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}, "package main\n"
	for i := range *programs {
		source += g.function(fmt.Sprint("program", i))
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/generated")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "programs.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func declarationOf(m *found) ast.Node {
	i, _ := strconv.Atoi(strings.TrimPrefix(m.site.Function, "program"))
	return m.file.Syntax.Decls[i]
}

// forms writes a copy of each program, one more for each of its plain edits, and a main that compares them.
func (f *fixture) forms(runtime string) []byte {
	var code, table bytes.Buffer
	fmt.Fprintf(&code, "package main\nimport woven %q\n", runtime)
	copied := map[string]bool{}
	for _, m := range f.mutants {
		name, declaration := m.site.Function, declarationOf(m)
		start, end := m.file.Span(declaration)
		start += len("func " + name)
		if !copied[name] {
			copied[name] = true
			fmt.Fprintf(&code, "func %s_original%s\n", name, m.file.Bytes[start:end])
		}
		fmt.Fprintf(&code, "func plain%d%s%s%s\n", m.number, m.file.Bytes[start:m.Start], m.Replacement, m.file.Bytes[m.End:end])
		if len(m.site.Patches) > 0 {
			fmt.Fprintf(&table, "{%d, %s_original, plain%[1]d, %[2]s},\n", m.number, name)
		}
	}
	return fmt.Appendf(code.Bytes(), "func main() {\ncompare([]mutant{\n%s}, func(live bool, on int) { woven.Turn(%d, live, on) }, woven.Fired)\n}\n", &table, len(f.mutants))
}
