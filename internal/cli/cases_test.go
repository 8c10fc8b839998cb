package cli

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

	"github.com/naysay/naysay/internal/mutant"
)

// TestProjects sweeps each project in testdata/cases. The README there explains how expected results are
// marked.
func TestProjects(t *testing.T) {
	wants, _ := filepath.Glob("../../testdata/cases/*/*/WANT")
	if len(wants) == 0 {
		t.Fatal("no cases")
	}
	for _, want := range wants {
		t.Run(filepath.Base(filepath.Dir(filepath.Dir(want)))+"-"+filepath.Base(filepath.Dir(want)), func(t *testing.T) {
			t.Parallel()
			dir := copyOf(t, filepath.Dir(want))
			if filepath.Base(filepath.Dir(filepath.Dir(want))) == "js" {
				if err := install(dir); err != nil {
					t.Fatal(err)
				}
			}
			before := contents(t, dir)
			// A timeout below the default keeps the hanging cases short. It applies to the baseline too,
			// and compiling under Node may need longer.
			limit := "--timeout=4s"
			if before["package.json"] != "" && !strings.Contains(want, "hang") {
				limit = "--timeout=60s"
			}
			result, code := sweepIn(t, dir, limit, "--max-memory=1GiB")
			if after := contents(t, dir); !maps.Equal(before, after) {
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
				if m.File == name && m.Line == i+1 {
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

func TestSameInputGivesSameResult(t *testing.T) {
	t.Parallel()
	var results []string
	for _, workers := range []string{"1", "4"} {
		result, _ := sweepIn(t, copyOf(t, "../../examples/verifier"), "-j", workers)
		result.Timing = mutant.Timing{}
		for _, m := range result.Mutants {
			m.Witness = nil
		}
		text, _ := json.MarshalIndent(result, "", " ")
		results = append(results, string(text))
	}
	if results[0] != results[1] || !strings.Contains(results[0], `"valid": true`) {
		t.Errorf("with one worker:\n%s\nwith four:\n%s", results[0], results[1])
	}
}

func sweepIn(t *testing.T, dir string, flags ...string) (*mutant.Result, int) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := Main(append([]string{"sweep", "-C", dir, "--json", "-", "--no-cache"}, flags...), &stdout, &stderr)
	result := &mutant.Result{}
	if err := json.Unmarshal(stdout.Bytes(), result); err != nil {
		t.Fatalf("exit %d: %v\n%s", code, err, &stderr)
	}
	return result, code
}

func copyOf(t *testing.T, from string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "subject")
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func contents(t *testing.T, dir string) map[string]string {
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
