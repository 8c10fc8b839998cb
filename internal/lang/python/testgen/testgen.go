// Package testgen is Python's [seed.Writer]. A script, which the subject's own interpreter runs, cuts the calls out of
// the tests. New tests go after the one that they were made from, in its class and with its fixtures and decorators.
package testgen

import (
	"context"
	"embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

//go:embed script/*.py script/seeds/*.py
var script embed.FS

type writer struct {
	script hosted.Finder
	layout hosted.Layout
	// width is the longest line that the project's formatter allows.
	width   int
	origins map[*seed.Seed]*origin
}

// A file is a test file, as the script describes it. Its offsets leave out the first Skip bytes.
type file struct {
	Path      string
	Skip      int
	Imports   []importStatement
	Functions []*function

	content []byte
	// quote is the one that most of its strings have.
	quote byte
}

// A function is a test function.
type function struct {
	Name, Class string
	// Derived and Decorated are about its class.
	Derived, Decorated     bool
	Indent, BodyIndent     string
	End                    int
	Async, Annotated       bool
	Decorators, Parameters []string
	// AllParameters is set if a new test must take all of them, whether or not it reads them.
	AllParameters bool
	// Read has the names that it reads.
	Read  []string
	Seeds []struct {
		Line   int
		Callee string
		Steps  []step
	}
}

// A step is one as the script gives it. Optional is set for a call that may or may not matter.
type step struct {
	seed.Step
	Optional bool
	Parts    []part
}

// A part that is a call has the end of its callee, and the last arguments for Probe.callee.
type part struct {
	seed.Part
	CalleeEnd int
	Arguments string
}

// An origin is where a seed comes from. calls has the parts that are calls, by their text.
type origin struct {
	*file
	*function
	calls map[string]part
}

var lineLength = regexp.MustCompile(`(?m)^\s*(?:max[-_])?line[-_]length\s*=\s*(\d+)`)

// New returns the writer for a project. settings has the files in which it may configure its formatter.
func New(python, temp string, procs *proc.Family, layout hosted.Layout, settings []string) seed.Writer {
	w := &writer{layout: layout, width: 88, origins: map[*seed.Seed]*origin{}}
	w.script = hosted.Finder{Script: script, Temp: temp, Procs: procs, Command: func(dir string) proc.Command {
		return proc.Command{Args: []string{python, "-I", "-S", "-B", filepath.Join(dir, "script")}}
	}}
	for _, path := range slices.Backward(append(slices.Clip(settings), filepath.Join(layout.Root, "ruff.toml"))) {
		content, _ := os.ReadFile(path)
		if match := lineLength.FindSubmatch(content); match != nil {
			w.width, _ = strconv.Atoi(string(match[1]))
		}
	}
	return w
}

const mostSteps = 12

var (
	private = regexp.MustCompile(`(?:(\w+)|[)\]])\._[A-Za-z]|import .*\b_[A-Za-z]`)
	mocking = regexp.MustCompile(`(?i)mock|patch\b[.(]`)
)

func (w *writer) Seeds(ctx context.Context, _ []*mutant.Mutant) (seeds []*seed.Seed, err error) {
	var files []*file
	if err := w.script.Ask(ctx, map[string]any{"Tests": w.layout.Tests, "Sources": w.layout.Sources}, &files); err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.content, err = os.ReadFile(f.Path); err != nil {
			return nil, err
		}
		if f.quote = '"'; strings.Count(string(f.content), "'") > strings.Count(strings.ReplaceAll(string(f.content), `"""`, ""), `"`) {
			f.quote = '\''
		}
		seen := map[string]bool{}
		for _, test := range f.Functions {
			for _, found := range test.Seeds {
				for _, withCalls := range []bool{false, true} {
					o := &origin{f, test, map[string]part{}}
					s := &seed.Seed{From: f.Path, File: f.Path, Line: found.Line, Test: test.Name, Callee: found.Callee, Steps: o.steps(found.Steps, withCalls)}
					code := strings.Join(test.Decorators, "\n") + w.Code(s.Unchanged())
					if seen[test.Class+code] || len(s.Steps) > mostSteps || usesPrivate(code) {
						continue
					}
					s.Oddness = 3*len(mocking.FindAllString(code, 3)) + strings.Count(code, "\n")/2
					seen[test.Class+code], w.origins[s], seeds = true, o, append(seeds, s)
					if home := f.betterPlace(test, found.Callee, code); home != nil {
						moved, there := *s, *test
						there.Class, there.End = home.Class, home.End
						w.origins[&moved], seeds = &origin{f, &there, o.calls}, append(seeds, &moved)
					}
					s.Oddness += 3 * f.offTopic(test, code)
				}
			}
		}
	}
	return seeds, nil
}

// offTopic counts the words in the name of a test's class that neither the file's name nor some code has. A class that
// is named for some other topic is the wrong place for a new test.
func (f *file) offTopic(test *function, code string) (count int) {
	for _, word := range seed.Words(test.Class) {
		if !strings.Contains(strings.ToLower(filepath.Base(f.Path)+" tests case "+code), strings.ToLower(word)) {
			count++
		}
	}
	return count
}

// betterPlace returns the most similar test of a class that suits some code, if the code's own class does not and
// it needs nothing of that class. Otherwise it returns nil.
func (f *file) betterPlace(test *function, callee, code string) (home *function) {
	isPlain := func(t *function) bool { return t.Class != "" && !t.Derived && !t.Decorated && t.Indent == test.Indent }
	if f.offTopic(test, code) == 0 || !isPlain(test) || slices.Contains(seed.Names(code), "self") {
		return nil
	}
	most, names := 0, slices.Compact(slices.Sorted(slices.Values(seed.Names(code))))
	for _, other := range f.Functions {
		shared := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(other.Read, name) }))
		for _, found := range other.Seeds {
			if found.Callee == callee && shared > most && isPlain(other) && f.offTopic(other, code) == 0 {
				most, home = shared, other
			}
		}
	}
	return home
}

// usesPrivate reports whether some code reaches into something's private names. The test's own class may have them.
func usesPrivate(code string) bool {
	return slices.ContainsFunc(private.FindAllStringSubmatch(code, -1), func(match []string) bool { return match[1] != "self" })
}

// steps returns those that the call needs: with the earlier calls that may alter its values, or without.
func (o *origin) steps(given []step, withCalls bool) (steps []seed.Step) {
	for _, s := range given {
		for _, p := range s.Parts {
			if s.Step.Parts = append(s.Step.Parts, p.Part); p.Form == seed.Call {
				p.CalleeEnd -= p.Start
				o.calls[s.Text[p.Start:p.End]] = p
			}
		}
		if withCalls || !s.Optional {
			steps = append(steps, s.Step)
		}
	}
	return seed.Needed(steps)
}
