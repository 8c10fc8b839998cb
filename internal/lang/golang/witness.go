package golang

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/lang/probe/woven"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// witness says which test made a run red, and how.
func (t *suite) witness(ended proc.Result, printed *transcript, probes *probe.Reading, output string) *mutant.Witness {
	w := &mutant.Witness{Detector: t.Detector(), Suite: t.Name(), Kind: mutant.Crash}
	w.Test = printed.firstFailure(func(top string) bool { return t.mayHaveFailed(top, probes) })
	switch {
	case ended.Stopped == proc.OutOfTime || printed.late:
		w.Kind, w.Test = mutant.Hang, ""
	case ended.Stopped == proc.OutOfMemory:
		w.Kind, w.Test = mutant.Memory, ""
	case w.Test != "" && (!printed.crashed || ended.Code == 1):
		w.Kind = mutant.Assertion
	}
	if w.Test == "" {
		w.Test = t.running(probes)
	}
	if w.Test == "" && printed.crashed && !probes.Attached {
		w.Test = inTrace(output, t.tests)
	}
	if w.Kind == mutant.Crash && !printed.crashed {
		output += ended.State
	}
	w.Output = proc.Clip(strings.TrimSpace(output), lang.WitnessKept)
	return w
}

// mayHaveFailed tells a test's own failure from that of a child process, which a test may expect. Both are printed
// the same way.
func (t *suite) mayHaveFailed(top string, probes *probe.Reading) bool {
	i := slices.Index(t.tests, top)
	return i >= 0 && (!probes.Attached || probes.Tests[i].State != woven.Passed || strings.HasPrefix(top, "Example"))
}

// allFailed returns the top-level tests that failed in a red run.
func (t *suite) allFailed(w *mutant.Witness, printed *transcript, probes *probe.Reading) (all []string) {
	for _, name := range append(slices.Clip(printed.failed), w.Test) {
		if top, _, _ := strings.Cut(name, "/"); t.mayHaveFailed(top, probes) && !slices.Contains(all, top) {
			all = append(all, top)
		}
	}
	return all
}

// waitingFor returns a test that is running, even if others are too. probes may be nil.
func (t *suite) waitingFor(probes *probe.Reading) string {
	if probes == nil {
		return ""
	}
	if i := slices.IndexFunc(probes.Tests, func(test probe.TestReading) bool { return test.State == woven.Running }); i >= 0 {
		return cmp.Or(t.running(probes), t.tests[i])
	}
	return t.running(probes)
}

var testFrame = regexp.MustCompile(`(?m)^\S+\.((Test|Fuzz|Example)[^\s.(]*)[.(]`)

// inTrace returns the first test named in a stack trace. After a fatal error, nothing else says which test
// was running.
func inTrace(output string, tests []string) string {
	for _, frame := range testFrame.FindAllStringSubmatch(output, -1) {
		if slices.Contains(tests, frame[1]) {
			return frame[1]
		}
	}
	return ""
}

// running returns the test that was running when the process ended, or "" if there were several.
func (t *suite) running(probes *probe.Reading) (name string) {
	if probes.Current >= 0 && probes.Current < len(t.tests) {
		return t.tests[probes.Current]
	}
	for i, test := range probes.Tests {
		if test.State == woven.Running {
			if name != "" {
				return ""
			}
			name = t.tests[i]
		}
	}
	return name
}

var (
	firstReport = regexp.MustCompile(`(?m)^ +[^\s:]+\.go:\d+:`)
	firstPanic  = regexp.MustCompile(`(?m)^panic: [^\d\n]*`)
)

// symptom says where a test complained, or what it panicked with.
func symptom(w *mutant.Witness, output string) string {
	top, _, _ := strings.Cut(w.Test, "/")
	pattern := firstReport
	if w.Kind == mutant.Crash {
		pattern = firstPanic
	}
	_, failure, _ := strings.Cut(output, "--- FAIL: "+top)
	if where := pattern.FindString(failure); where != "" && top != "" {
		return top + " " + strings.TrimSpace(where)
	}
	return ""
}
