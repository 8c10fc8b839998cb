package cache

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random edits")
	extra = flag.Int("edits", 1, "how many random edits follow once each edit has been made")
	// An edit that makes everything run again hides a stale verdict of another, so 1 is the most searching.
	together = flag.Int("together", 3, "how many edits are made between two sweeps")
)

// edit matches «NAME¦BEFORE¦AFTER» in a subject. Each edit changes a verdict, unless its name starts with "harmless".
var edit = regexp.MustCompile(`«([^¦]+)¦([^¦]*)¦([^»]*)»`)

// write saves those of a subject's files that differ from what is in dir. It removes a file that is left blank.
func write(t *testing.T, dir string, subject *txtar.Archive, made map[string]bool) {
	for _, file := range subject.Files {
		path := filepath.Join(dir, file.Name)
		text := edit.ReplaceAllStringFunc(string(file.Data), func(match string) string {
			parts := edit.FindStringSubmatch(match)
			return map[bool]string{false: parts[2], true: parts[3]}[made[parts[1]]]
		})
		var err error
		if old, _ := os.ReadFile(path); strings.TrimSpace(text) == "" {
			err = os.RemoveAll(path)
		} else if string(old) != text {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func sweep(t *testing.T, dir string, flags ...string) (verdicts map[string]string, _ mutant.Timing) {
	t.Helper()
	result, _ := e2e.Sweep(t, dir, append(flags, "--jobs=1")...)
	if !result.Valid {
		t.Fatalf("%v\n%s", result.Invalid, result.Invalid.Output)
	}
	verdicts = map[string]string{}
	for _, m := range result.Mutants {
		verdicts[m.Function+" "+m.ID] = strings.Join(append([]string{string(m.Status)}, m.FiredBy...), " ")
		if m.Status.For() {
			verdicts[m.Function+" "+m.ID] = string(m.Status)
		}
	}
	return verdicts, result.Timing
}

func isHarmless(edit string) bool { return strings.HasPrefix(edit, "harmless") }

// plan returns the edits to make before each sweep. The harmless ones come first, by themselves.
func plan(names []string) (steps [][]string) {
	random := rand.New(rand.NewPCG(*seed, 0))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, harmless := range []bool{true, false} {
		kind := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isHarmless(name) != harmless })
		steps = slices.AppendSeq(steps, slices.Chunk(kind, *together))
	}
	for range *extra {
		steps = append(steps, []string{names[random.IntN(len(names))]})
	}
	return steps
}

func TestAfterRandomEditsTheCacheGivesTheColdResult(t *testing.T) {
	testtree.Long(t)
	const cached = "--no-cache=false"
	for _, language := range []string{"go", "python", "javascript"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			subject, err := txtar.ParseFile("testdata/subjects/" + language + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			made := map[string]bool{}
			for _, parts := range edit.FindAllStringSubmatch(string(txtar.Format(subject)), -1) {
				made[parts[1]] = false
			}
			edits := plan(slices.Sorted(maps.Keys(made)))
			checkOut := func() string {
				dir := t.TempDir()
				if write(t, dir, subject, made); language == "javascript" {
					if err := e2e.Install(dir); err != nil {
						t.Fatal(err)
					}
				}
				return dir
			}
			dir := checkOut()
			before, first := sweep(t, dir, cached)
			for i, step := range edits {
				for _, name := range step {
					made[name] = !made[name]
				}
				write(t, dir, subject, made)
				want, _ := sweep(t, dir)
				got, timing := sweep(t, dir, cached)
				for id := range want {
					if got[id] != want[id] {
						t.Fatalf("after %q, %s is %q from the cache and %q cold", edits[:i+1], id, got[id], want[id])
					}
				}
				harmless := isHarmless(step[0])
				if harmless != maps.Equal(before, want) {
					t.Fatalf("the edit %q, after %q, changed %v to %v", step, edits[:i], before, want)
				}
				if t.Logf("%s: %d cached, %d runs of %d", step, timing.Cached, timing.Runs, first.Runs); i == 0 && timing.Cached < len(want)/2 {
					t.Errorf("only %d of %d verdicts survived the edit %q", timing.Cached, len(want), step)
				}
				before = want
			}
			if got, timing := sweep(t, checkOut(), cached); !maps.Equal(got, before) || timing.Runs > 0 {
				t.Errorf("another checkout took %d runs for %v, want none for %v", timing.Runs, got, before)
			}
		})
	}
}
