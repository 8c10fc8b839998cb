//go:build linux || darwin

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const tinySource = `package tiny

func Tested() bool   { return 1 < 2 }
func Untested() bool { return 3 < 4 }
func Steady() bool   { return 5 < 6 }
`

// The test refuses to run twice in one copy or temporary folder. Once Steady
// is false it fails the first time only, which it remembers outside both.
const tinyTest = `package tiny

import (
	"os"
	"testing"
)

func Test(t *testing.T) {
	if os.Mkdir("litter", 0o500) != nil || os.Mkdir(os.TempDir()+"/litter", 0o500) != nil {
		t.Fatal("litter from an earlier run")
	}
	if !Tested() || !Steady() && os.Mkdir(%q, 0o700) == nil {
		t.Fatal("noticed")
	}
}
`

// A fixture is a tiny module and a work folder.
type fixture struct {
	*testing.T
	root, module string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	root := t.TempDir()
	f := fixture{t, root, filepath.Join(root, "tiny")}
	f.write("tiny/go.mod", "module tiny\n\ngo 1.21\n")
	f.write("tiny/tiny.go", tinySource)
	f.write("tiny/tiny_test.go", fmt.Sprintf(tinyTest, filepath.Join(root, "seen")))
	return f
}

func (f fixture) write(name, content string) string {
	f.Helper()
	path := filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		f.Fatal(err)
	}
	return path
}

func (f fixture) result(command string, mutants ...mutant) string {
	f.Helper()
	data, err := json.Marshal(result{Format: "naysay." + command + "/1", Valid: command == "sweep", Mutants: mutants})
	if err != nil {
		f.Fatal(err)
	}
	return f.write(command+".json", string(data))
}

// expect runs bench on the module, and checks its exit code and its output, spacing aside.
func (f fixture) expect(args []string, code int, wants ...string) {
	f.Helper()
	var out strings.Builder
	args = append(args, f.module, "-shared-gocache", "-work", filepath.Join(f.root, "work"))
	if got := run(f.Context(), args, &out, &out); got != code {
		f.Errorf("exit code %d, want %d:\n%s", got, code, &out)
	}
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			f.Errorf("no %q in:\n%s", want, &out)
		}
	}
}

func (f fixture) oracle(mutants ...mutant) []string {
	return []string{"oracle", "-j", "1", "-repeats", "1", "-result", f.result("sweep", mutants...)}
}

func edit(id, original, replacement, status string) mutant {
	start := strings.Index(tinySource, original)
	return mutant{
		ID: id, File: "tiny.go", Start: start, End: start + len(original),
		Original: original, Replacement: replacement, Status: status,
	}
}

func TestOracleAgreesFromAFilledMemo(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	list := f.result("list", edit("a", "1 < 2", "false", ""), edit("b", "3 < 4", "false", ""))
	f.expect([]string{"fill", "-result", list}, 0, "2 to run", " 2 1 1 0")
	f.expect(f.oracle(edit("a", "1 < 2", "false", "caught"), edit("b", "3 < 4", "false", "unfired")),
		0, "0 to run", " 2 2 0 0 0 ")
}

func TestOracleDetectsFalseVerdicts(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.oracle(edit("kill", "3 < 4", "false", "caught"), edit("survivor", "1 < 2", "false", "survived")), 1,
		"kill naysay: caught; go test: green, green",
		"survivor naysay: survived; go test: red, red", "noticed",
		"2 disagree, 0 unviable")
}

func TestOracleDoesNotTakeABuildErrorForAKill(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.oracle(edit("code", "3 < 4", "missing", "caught"), edit("test", "Tested", "Renamed", "caught")), 1,
		"undefined: missing", "undefined: Tested", "0 disagree, 2 unviable")
}

func TestOracleSetsAsideWhatItCannotRepeat(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	random := edit("random", "5 < 6", "false", "survived")
	f.expect(f.oracle(random, edit("b", "3 < 4", "false", "survived")), 0,
		"set aside: tiny.go", "go test: red, green", " 2 1 0 1 0 ")
	f.expect(f.oracle(random), 3, "nothing was compared")
}

func TestOracleRefusesAWrongOriginal(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	m := edit("a", "1 < 2", "false", "caught")
	m.Original = "1 > 2"
	f.expect(f.oracle(m), 3, `hold "1 < 2", not the original "1 > 2"`)
}

func TestOracleRefusesAnEmptyList(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.oracle(), 3, "no mutants")
}

func TestOracleRefusesARedBaseline(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.write("tiny/tiny.go", strings.Replace(tinySource, "1 < 2", "1 > 2", 1))
	f.expect(f.oracle(edit("a", "3 < 4", "false", "caught")), 3, "the baseline is red")
}
