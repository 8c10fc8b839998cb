package e2e

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
	"github.com/naysay/naysay/internal/mutant"
)

// installers has what gives the cases of a folder their packages.
var installers = map[string]func(dir string) error{"js": Install, "node22": InstallForNode22}

// Projects sweeps each project in some folders of testdata/cases, whose README says how they are marked.
func Projects(t *testing.T, folders ...string) {
	testtree.Long(t)
	var wants []string
	for _, folder := range folders {
		found, _ := filepath.Glob(filepath.Join(testtree.Repository, "testdata", "cases", folder, "*", "WANT"))
		if wants = append(wants, found...); len(found) == 0 {
			t.Fatal("no cases in", folder)
		}
	}
	for _, want := range wants {
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(want)))+"-"+filepath.Base(filepath.Dir(want)), func(t *testing.T) {
			t.Parallel()
			dir := CopyOf(t, filepath.Dir(want))
			if install := installers[filepath.Base(filepath.Dir(filepath.Dir(want)))]; install != nil {
				if err := install(dir); err != nil {
					t.Fatal(err)
				}
			}
			before := Contents(t, dir)
			// A shorter limit than the default keeps the cases that hang brief. It holds for the baseline too, and a compiler in Node may need longer.
			limit := "--timeout=4s"
			if before["package.json"] != "" && !strings.Contains(want, "hang") {
				limit = "--timeout=60s"
			}
			result, code := Sweep(t, dir, limit, "--max-memory=1GiB")
			if after := Contents(t, dir); !maps.Equal(before, after) {
				t.Errorf("the sweep changed the tree: it held %v, and now holds %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
			}
			verdict, _, _ := strings.Cut(before["WANT"], "\n")
			if reason, stops := strings.CutPrefix(verdict, "invalid "); stops {
				if code != 3 || result.Valid || result.Score != nil || string(result.Invalid.Reason) != reason {
					t.Fatalf("exit %d with %+v and the score %v; want %s and none", code, result.Invalid, result.Score, reason)
				}
				return
			}
			if !result.Valid {
				t.Fatalf("%v\n%s", result.Invalid, result.Invalid.Output)
			}
			if full := result.Score.Caught == result.Score.Scored; full != (code == 0) || code > 1 {
				t.Errorf("exit %d with the score %v", code, *result.Score)
			}
			checkMarks(t, before, result)
		})
	}
}

var mark = regexp.MustCompile(`want:(\w+)`)

func checkMarks(t *testing.T, files map[string]string, result *mutant.Result) {
	t.Helper()
	marks := 0
	for name, content := range files {
		for i, line := range strings.Split(content, "\n") {
			want := mark.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			marks++
			var got []string
			for _, m := range result.Mutants {
				if m.File == name && m.Line == i+1 && m.Operator != "refusal.fallthrough" && m.Operator != "refusal.shortcut" {
					got = append(got, strings.Replace(string(m.Status), "timeout", "caught", 1))
				}
			}
			if got == nil {
				got = []string{"none"}
			}
			if !slices.Equal(got, want[1:]) {
				t.Errorf("%s:%d: got %v, want %s", name, i+1, got, want[1])
			}
		}
	}
	if marks == 0 {
		t.Error("the case marks no line")
	}
	for _, m := range result.Mutants {
		if files[m.File][m.Start:m.End] != m.Original {
			t.Errorf("%s: the bytes %d to %d are not %q", m.Place(), m.Start, m.End, m.Original)
		}
	}
}

// Call runs a command line in this process.
func Call(args ...string) (code int, stdout, stderr string) {
	var out, err bytes.Buffer
	code = cli.Main(args, &out, &err)
	return code, out.String(), err.String()
}

// Sweep sweeps a folder without the cache, and returns the result and the exit code.
func Sweep(t *testing.T, dir string, flags ...string) (*mutant.Result, int) {
	t.Helper()
	code, stdout, stderr := Call(append([]string{"sweep", "-C", dir, "--json", "-", "--no-cache"}, flags...)...)
	result := &mutant.Result{}
	if err := json.Unmarshal([]byte(stdout), result); err != nil {
		t.Fatalf("exit %d: %v\n%s", code, err, stderr)
	}
	return result, code
}

// CopyOf returns a temporary copy of a folder.
func CopyOf(t *testing.T, from string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "subject")
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Contents returns the text of each file below a folder.
func Contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = ""; err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
