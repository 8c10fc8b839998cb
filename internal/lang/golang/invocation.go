package golang

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/trial"
)

// longestArgument stays under Linux's limit for a single argument.
const longestArgument = 100 << 10

// flags returns what go test would give the binary, and the trial's selection.
func (t *suite) flags(tr trial.Trial) []string {
	args := t.part.tool.Args
	flags := slices.Concat([]string{"-test.paniconexit0", "-test.timeout=" + args.Timeout}, args.Test)
	run, skip := args.Run, strings.Trim(args.Skip+"|"+unqualified(t.part.Skip, t.Name()), "|")
	if len(tr.Without) > 0 {
		skip = strings.TrimPrefix(skip+"|^("+strings.Join(tr.Without, "|")+")$", "|")
	}
	// The selected tests have already passed the user's own -run and -skip. So those flags can be replaced,
	// unless they also filter subtests.
	if chosen := runPattern(tr.Tests, t.tests); tr.Tests != nil && !strings.Contains(run, "/") && len(chosen) < longestArgument {
		run = chosen
		if !filtersSubtests(skip) {
			skip = ""
		}
	}
	for _, flag := range []struct {
		text  string
		given bool
	}{
		{"-test.run=" + run, run != ""},
		{"-test.skip=" + skip, skip != ""},
		{"-test.failfast=true", tr.FailFast},
		{"-test.v=test2json", tr.PerTestResults},
	} {
		if flag.given {
			flags = append(flags, flag.text)
		}
	}
	return append(flags, args.Rest...)
}

// unqualified turns each "PACKAGE > TEST" of one package, in a pattern for --skip, into "TEST". Those of other packages
// match nothing, since no test's name has a space.
func unqualified(skip, pkg string) string {
	if !strings.Contains(skip, " > ") {
		return skip
	}
	spellings := regexp.QuoteMeta(pkg) + "|" + regexp.QuoteMeta(regexp.QuoteMeta(pkg))
	return regexp.MustCompile(`(^|[\^(|])(?:`+spellings+`) > `).ReplaceAllString(skip, "$1")
}

// filtersSubtests reports whether a pattern has a slash outside brackets, where go test starts a subtest's name.
func filtersSubtests(pattern string) bool {
	depth, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '/' && depth == 0:
			return true
		}
	}
	return false
}

// addToolchain gives a run go test's environment, and an overlay for any go command that a test starts.
func (s *part) addToolchain(run *lang.Run, overlay string) {
	var goflags []string
	for _, flag := range append(gotool.SplitQuoted(s.tool.Env.GOFLAGS), "-overlay="+overlay) {
		if strings.ContainsAny(flag, " \t") {
			flag = "'" + flag + "'"
		}
		goflags = append(goflags, flag)
	}
	run.Env = append(run.Env, "GOFLAGS="+strings.Join(goflags, " "))
	run.Path = slices.Insert(run.Path, 0, s.goWrapper(overlay), filepath.Join(s.tool.Env.GOROOT, "bin"))
}

// goWrapper returns a folder for PATH with a script named go. The script adds the overlay, even if a test
// runs it with GOFLAGS cleared.
func (s *part) goWrapper(overlay string) string {
	once, _ := s.goWrappers.LoadOrStore(overlay, sync.OnceValue(func() string {
		quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
		path := filepath.Join(s.newPath("g"), "go")
		script := fmt.Sprintf("#!/bin/sh\nusual=%s\nGOFLAGS=\"${GOFLAGS:-$usual} \"%s exec %s \"$@\"\n",
			quote(s.tool.Env.GOFLAGS), quote(`"-overlay=`+overlay+`"`), quote(filepath.Join(s.tool.Env.GOROOT, "bin", "go")))
		if s.Scratch.WriteFile(path, []byte(script), 0o700) != nil {
			return filepath.Join(s.tool.Env.GOROOT, "bin")
		}
		return filepath.Dir(path)
	}))
	return once.(func() string)()
}
