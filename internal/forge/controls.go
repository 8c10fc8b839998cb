package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

func (c *examination) passed(control, format string, args ...any) {
	if c.err() == nil {
		c.result.Controls = append(c.result.Controls, mutant.Control{Name: control, Passed: true, Detail: c.input.Path + " " + fmt.Sprintf(format, args...)})
	}
}

// failed ends the run, unless something else already has.
func (c *examination) failed(control string, reason mutant.Reason, answer detector.Answer, what, hint string) {
	if c.err() != nil {
		return
	}
	detail := strings.TrimSpace(c.input.Path + " " + what + " " + outcome(answer))
	c.result.Controls = append(c.result.Controls, mutant.Control{Name: control, Detail: detail})
	c.check(mutant.Invalidf(reason, "%s", detail).WithHint("%s", cmp.Or(answer.Hint, hint)).WithOutput(answer.Output))
}

func outcome(answer detector.Answer) string {
	if answer.Verdict == detector.Crashed {
		return "crashes the verifier (" + answer.Why + ")"
	}
	if answer.Verdict == "" {
		return ""
	}
	return "is " + string(answer.Verdict)
}

func (c *examination) askAbout(s *specimen.Specimen) (answer detector.Answer) {
	c.withWorker(func(r *worker) { answer = c.judgeSpecimen(r, s) })
	return answer
}

// A run may take the floor, plus so many times what the valid input took.
const (
	firstTime, timeFloor, timeFactor = 5 * time.Minute, 5 * time.Second, 10
	memoryFloor, memoryFactor        = 2 << 30, 4
)

func (c *examination) openingControls() {
	c.Progress.Phase("baseline")
	c.limits = proc.Limits{Time: cmp.Or(c.Limits.Time, firstTime), Memory: c.Limits.Memory}
	answer := c.askAbout(c.subject.Specimen)
	if answer.Verdict != detector.Accepted {
		c.failed("valid", mutant.BaselineRed, answer, "as it stands", "forge needs an input that the verifier accepts, also as a copy in another folder")
		return
	}
	c.welcome = answer.Output
	c.limits = proc.Limits{Time: cmp.Or(c.Limits.Time, timeFloor+timeFactor*answer.Ended.Elapsed), Memory: cmp.Or(c.Limits.Memory, max(memoryFloor, memoryFactor*answer.Ended.PeakMemory))}
	c.controlGarbage()
	c.controlResealing()
}

// controlGarbage shows that the verifier reads the copy, and can say no.
func (c *examination) controlGarbage() {
	var answers []detector.Answer
	for _, garbage := range []string{"}{ this is: [garbage, \"and no more\n", "\x00\xff\x01garbage\x80"} {
		s := c.subject.Clone()
		for i := range s.Entries {
			s.Entries[i].Text = []byte(garbage)
		}
		answers = append(answers, c.askAbout(s))
	}
	for line := range strings.Lines(c.welcome + "\n" + answers[0].Output) {
		c.boilerplate = append(c.boilerplate, gist(line))
	}
	if !slices.ContainsFunc(answers, func(a detector.Answer) bool { return a.Verdict == detector.Refused }) {
		hint := "the command must read the path that takes the place of {}, and exit 1 to refuse; --refuse-codes names other statuses"
		c.failed("garbage", mutant.ControlFailed, answers[0], "with garbage for content", hint)
	}
	c.passed("garbage", "with garbage for content is refused")
}

// controlResealing shows that a refusal is about what a tamper says, and not about a seal that is stale.
func (c *examination) controlResealing() {
	if c.NoReseal {
		c.input.Model = Outsider
		return
	}
	c.input.Seals, c.input.Signer = len(c.subject.Seals), c.Resealer != nil
	files := slices.DeleteFunc(c.sampleFiles(), func(f *tamper.File) bool { return f.Format == document.Opaque })
	answers := make([]detector.Answer, len(files))
	c.each("baseline", len(files), func(i int) { answers[i] = c.reformat(files[i]) })
	for i, f := range files {
		switch {
		case answers[i].Verdict == detector.Accepted:
		case c.Resealer != nil:
			c.failed("resealed", mutant.ControlFailed, answers[i], "with "+f.Name+" reformatted and resealed", "the command of --reseal must make any such copy valid again, in place")
		default:
			c.closed[f.Name], c.input.Model = true, Outsider
			c.note("%s is not accepted when merely reformatted, so it has a seal that naysay cannot redo", f.Name)
		}
	}
	if len(files) > len(c.closed) {
		c.passed("resealed", "is accepted when reformatted and resealed, in %d of its files", len(files)-len(c.closed))
	} else if len(files) == 0 && len(c.subject.Seals) == 0 {
		c.input.Model = Outsider
		c.note("no file has a syntax that naysay knows, so nothing shows that a change could be resealed")
	}
}

// reformat returns the best answer to a file that says the same in other bytes.
func (c *examination) reformat(f *tamper.File) (answer detector.Answer) {
	for _, splice := range f.Reformats() {
		s := c.subject.Apply(f.Edit(nil, nil, "", splice))
		seal.Redo(c.subject.Seals, c.subject.Specimen, s)
		c.withWorker(func(r *worker) {
			var err error
			if c.Resealer != nil {
				s, err = c.reseal(r, s)
			}
			if err != nil {
				c.check(mutant.Invalidf(mutant.ControlFailed, "the command of --reseal fails on %s with %s reformatted: %v", c.input.Path, f.Name, err).
					WithHint("make the command sign {} whatever its layout, or use --reseal none"))
			} else {
				answer = c.judgeSpecimen(r, s)
			}
		})
		if answer.Verdict == detector.Accepted {
			break
		}
	}
	return answer
}

// closingControl shows that no tamper has spoiled something that all runs share.
func (c *examination) closingControl() {
	if answer := c.askAbout(c.subject.Specimen); answer.Verdict != detector.Accepted {
		c.failed("valid", mutant.ControlFailed, answer, "was accepted before the tampers, but now", "the verifier keeps state from run to run, or depends on the time")
	}
	c.passed("valid", "is accepted before and after the tampers, none of which equals it")
}
