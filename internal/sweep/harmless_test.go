package sweep_test

import (
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

func opaque(s *subject) { s.suites[0].traits.Opaque = true }

// floor simulates a coverage floor. It fails if mutant m is on, or if unreached code is added.
func floor(m int) test {
	return does(func(p *process) { p.failIf(p.fire(m) || p.Edit == trial.Padded) })
}

// linter rejects the plain edit of mutant m, and any untidy one.
func linter(m int) test {
	return does(func(p *process) {
		p.failIf(p.Edit == trial.Untidy || p.Edit == trial.Stubbed || p.Edit == trial.Plain && len(p.Mutants) > 0 && p.Mutants[0] == m)
	})
}

// reports catches a mutant, and has the command's test runner report a failed test.
func reports(m int) test {
	return when(m, func(p *process) {
		p.out.TestFailed = true
		p.failIf(true)
	})
}

// prints fails with some output if mutant 0 is on, and with other output on a syntax error.
func prints(mutated, broken string) test {
	return does(func(p *process) {
		if p.failIf(p.fire(0) || p.Edit == trial.SyntaxError); p.failed {
			p.out.Witness.Output = map[bool]string{true: broken, false: mutated}[p.Edit == trial.SyntaxError]
		}
	})
}

func inUnknownLanguage(s *subject) {
	s.unwoven, s.amend = []int{0}, func(b *sweep.Build) { b.Unparsed, b.Unpadded = map[int]bool{0: true}, map[int]bool{0: true} }
}

func TestAChecksComplaintIsNoKill(t *testing.T) {
	lineLimit := does(func(p *process) { p.failIf(p.Edit == trial.Untidy) })
	for name, c := range map[string]struct {
		subject *subject
		detail  string
	}{
		"a floor":                      {oneSuite(2, reports(0), floor(1)).with(opaque), "code that never runs is added"},
		"a linter in a command":        {oneSuite(1, linter(0)).with(opaque).with(unwoven), "a comment or dead code is added to a.go"},
		"a linter after another check": {oneSuite(1, lineLimit, linter(0)).with(unwoven), "Test1 (in pkg0) goes red"},
		"a floor in another language":  {oneSuite(1, prints("Coverage is too low", "no")).with(opaque).with(inUnknownLanguage), "speaks of coverage"},
		"a floor on one function":      {oneSuite(1, prints("coverage of f is 50%", "no")).with(opaque), "speaks of coverage"},
	} {
		t.Run(name, func(t *testing.T) {
			c.subject.sweep(t, settings{}).wantRefusal(t, mutant.ControlFailed, "comment-passes", c.detail)
		})
	}
}

func TestAKillStandsBesideACheck(t *testing.T) {
	t.Run("a runner reports the failure", func(t *testing.T) {
		oneSuite(2, reports(0), floor(-1)).with(opaque).sweep(t, settings{}).want(t, caught, unfired)
	})
	t.Run("coverage is only reported", func(t *testing.T) {
		report := does(func(p *process) { p.out.Output = "coverage: 91.5% of statements" })
		oneSuite(1, report, prints("coverage: 80.0% of statements\nwrong answer", "no")).with(opaque).sweep(t, settings{}).want(t, caught)
	})
	t.Run("another test is the witness", func(t *testing.T) {
		oneSuite(1, linter(-1), catches(0)).with(unwoven).sweep(t, settings{}).want(t, caught)
	})
	t.Run("the woven verdict holds where only a linter minds the plain edit", func(t *testing.T) {
		oneSuite(2, fires(0), linter(0), catches(1)).with(reading).sweep(t, settings{}).want(t, survived, caught)
	})
}

func TestAnEditThatBreaksSyntaxIsNoKill(t *testing.T) {
	const broken = "gate: /tmp/w0/a.go:1: bad word"
	for output, detail := range map[string]string{
		"gate: Syntax error":                  "the output says Syntax error",
		"gate: /tmp/w1/a.go:7: what is this?": "blames a line of the file",
	} {
		oneSuite(1, prints(output, broken)).with(inUnknownLanguage).sweep(t, settings{}).wantRefusal(t, mutant.DeclaredMismatch, "", detail)
	}
	oneSuite(1, prints("failed in 0.3s", "failed in 0.1s")).with(inUnknownLanguage).sweep(t, settings{}).wantRefusal(t, mutant.DeclaredMismatch, "", "just the same output")
	oneSuite(1, prints("the forgery was accepted", broken)).with(inUnknownLanguage).sweep(t, settings{}).want(t, caught)
}

func TestACommandWhoseTestsAllSkipped(t *testing.T) {
	s := oneSuite(1, does(func(p *process) { p.test.Skipped, p.out.NonePassed = true, "3 pending" })).with(opaque)
	s.sweep(t, settings{}).wantRefusal(t, mutant.NoTests, "baseline", `its runner says "3 pending"`)
}
