// Package findertest holds the checks that every hosted finder must pass. A language supplies the source code for them.
package findertest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/proc"
)

// A Language is a finder under test.
type Language struct {
	New func(t *testing.T) hosted.Finder
	// File is the name to give a piece of code, and Comment is what starts a line comment.
	File, Comment string
	// Header is the code that WeaveAll puts first.
	Header string
}

// Family returns a process family that ends with the test.
func Family(t *testing.T) *proc.Family {
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	return procs
}

// Write puts a file in a new folder, and returns its path.
func Write(t *testing.T, name, text string) string {
	return filepath.Join(testtree.Write(t, map[string]string{name: text}), name)
}

// Fixtures returns the absolute paths of the files in a folder of testdata.
func Fixtures(t *testing.T, folder string) []string {
	t.Helper()
	pattern, _ := filepath.Abs(filepath.Join("testdata", folder, "*.*"))
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no fixtures match %s", pattern)
	}
	return paths
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// LineOf returns the number of the line that holds an offset.
func LineOf(text []byte, offset int) int { return len(lineEnd.FindAll(text[:offset], -1)) + 1 }

// Plain returns a file with one site's plain edit made.
func Plain(f hosted.File, s lang.Site) []byte {
	return slices.Concat(f.Bytes[:s.Start], []byte(s.Replacement), f.Bytes[s.End:])
}

// Find searches some files, which must all parse.
func (l Language) Find(t *testing.T, paths ...string) []hosted.File {
	t.Helper()
	found, err := l.New(t).Find(t.Context(), hosted.Request{Files: paths})
	if err != nil {
		t.Fatal(err)
	}
	return found.Sources
}

// FindIn searches pieces of code, each as a file of its own.
func (l Language) FindIn(t *testing.T, codes ...string) []hosted.File {
	t.Helper()
	var paths []string
	for _, code := range codes {
		paths = append(paths, Write(t, l.File, code))
	}
	return l.Find(t, paths...)
}

// WeaveAll weaves every site that has a woven form, numbered by its index. It shuffles them by seed, since their order must not matter.
func (l Language) WeaveAll(t *testing.T, f hosted.File, seed uint64) []byte {
	t.Helper()
	var mutants []patch.Mutant
	for n, s := range f.Sites {
		if s.Patches != nil {
			mutants = append(mutants, patch.Mutant{Number: n, Patches: s.Patches})
		}
	}
	if kept := patch.Compatible(mutants); len(kept) != len(mutants) {
		t.Errorf("%s: only %d of %d mutants weave together", f.Path, len(kept), len(mutants))
	}
	rand.New(rand.NewPCG(seed, 2)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return f.Weave(mutants, l.Header)
}

// Expressions returns a generator of random expressions up to a depth. In a form, each _ stands for an operand.
func Expressions(leaves []string, forms ...string) (generate func(depth int) string) {
	random := rand.New(rand.NewPCG(3, 4))
	return func(depth int) string {
		if depth == 0 {
			return leaves[random.IntN(len(leaves))]
		}
		parts := strings.Split(forms[random.IntN(len(forms))], "_")
		for i := range parts[1:] {
			parts[i] += generate(random.IntN(depth))
		}
		return strings.Join(parts, "")
	}
}

// CompareRuns runs a script that checks that each mutant does the same woven as plain, and nothing unless
// it fires. expressions is the source of the run-time helpers. It returns the sites that have no woven form.
func (l Language) CompareRuns(t *testing.T, files []hosted.File, expressions string, command ...string) (unwoven []string) {
	t.Helper()
	var cases []any
	for _, f := range files {
		var mutants []any
		for n, s := range f.Sites {
			if name := fmt.Sprintf("line %d, %s to %q", LineOf(f.Bytes, s.Start), s.Operator, s.Replacement); s.Patches == nil {
				unwoven = append(unwoven, name)
			} else {
				mutants = append(mutants, map[string]any{"Number": n, "Name": name, "Function": s.Function, "Plain": Plain(f, s)})
			}
		}
		if len(mutants) == 0 {
			t.Fatalf("%s has no woven sites", f.Path)
		}
		cases = append(cases, map[string]any{"Name": filepath.Base(f.Path), "Original": f.Bytes, "Woven": l.WeaveAll(t, f, 1), "Mutants": mutants})
	}
	request, _ := json.Marshal(map[string]any{"Cases": cases, "Expressions": expressions})
	output, err := exec.Command(command[0], append(command[1:], Write(t, "request.json", string(request)))...).CombinedOutput()
	if err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
	return unwoven
}
