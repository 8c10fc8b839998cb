package outline

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

const subject = `package p

import (
	"errors"
	"flag"
	"strings"
)

const (
	first = iota
	second
)

const limit = 10

var (
	table   = []int{limit}
	errNo   = errors.New("no")
	verbose = flag.Bool("v", false, "")
)

type node struct{ next *list }
type list struct{ head *node }

func (node) size() int { return 1 }

func check(n int) bool { return n < table[0] }
func walk(l list)      {}
func caller() bool     { return check(second) }
func refuse() error    { return errNo }
func upper() string    { return strings.ToUpper("a") }
func init()            {}

func Example() {
	// Output: a
}
`

// digests outlines one file. It returns the digest of each function by its name, and that of the rest.
func digests(t testing.TB, source string) map[string]string {
	p := &gotool.Package{ImportPath: "p", Name: "p", Dir: t.TempDir(), GoFiles: []string{"p.go"}}
	if err := os.WriteFile(filepath.Join(p.Dir, "p.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	o := Read([]*gotool.Package{p}, nil).Sources[p]
	all := map[string]string{"rest": o.Rest}
	for _, u := range o.Files[0].Functions {
		if source[u.Body-1] != '{' || u.Start >= u.Body || u.Body > u.End {
			t.Errorf("%s has the offsets %d, %d and %d", u.Name, u.Start, u.Body, u.End)
		}
		all[strings.Fields(u.Name)[1]] = u.Digest
	}
	return all
}

func TestAnEditChangesJustWhatDependsOnIt(t *testing.T) {
	before := digests(t, subject)
	for _, c := range []struct{ old, new, changed string }{
		{"func walk", "// A comment.\n\nfunc   walk", ""},
		{"func init", "func added() {}\nfunc init", ""},
		{"n < table", "n <= table", "check"},
		{"check(n int)", "check(n int8)", "caller check"},
		{"limit = 10", "limit = 11", "check"},
		{"first = iota", "zeroth = iota\nfirst", "caller"},
		{`"no"`, `"never"`, "refuse"},
		{`"v", false`, `"v", true`, "rest"},
		{"next *list", "next, last *list", "node.size walk"},
		{"return 1", "return 2", "node.size"},
		{"func check", "func (*list) String() string { return `` }\nfunc check", "node.size walk"},
		{`"strings"`, `strings "bytes"`, "upper"},
		{"func check", "//go:noinline\nfunc check", "caller check"},
		{"Output: a", "Output: b", "Example"},
		{"func Example", "func init() {}\nfunc Example", "rest"},
	} {
		after := digests(t, strings.Replace(subject, c.old, c.new, 1))
		changed := slices.DeleteFunc(slices.Sorted(maps.Keys(before)), func(name string) bool { return before[name] == after[name] })
		if got := strings.Join(changed, " "); got != c.changed {
			t.Errorf("%q for %q changes %q, want %q", c.new, c.old, got, c.changed)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(subject)
	f.Add("package p\nimport . \"p\"\nfunc () m() {}\nconst ()\nvar _ = f()()")
	f.Add("not Go")
	f.Fuzz(func(t *testing.T, source string) {
		if !maps.Equal(digests(t, source), digests(t, source)) {
			t.Error("the digests depend on the folder, or on chance")
		}
	})
}
