package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

func (c *inputCase) passed(control, format string, args ...any) {
	if c.err() == nil {
		c.result.Controls = append(c.result.Controls, mutant.Control{Name: control, Passed: true, Detail: c.input.Path + " " + fmt.Sprintf(format, args...)})
	}
}

// failed records a failed control and ends the run, unless it has already ended.
func (c *inputCase) failed(control string, reason mutant.Reason, answer detector.Answer, what, hint string) {
	if c.err() != nil {
		return
	}
	detail := strings.TrimSpace(c.input.Path + " " + what + " " + outcome(answer))
	c.result.Controls = append(c.result.Controls, mutant.Control{Name: control, Detail: detail})
	err := mutant.Invalidf(reason, "%s", detail).WithHint("%s", cmp.Or(answer.Hint, hint)).WithOutput(answer.Output)
	c.check(c.Template.Sandbox.Explain(err, slices.Concat(c.usual, answer.Blocked)))
}

// commandFailed ends the run because of the latest command on a worker, other than the verifier.
func (c *inputCase) commandFailed(w *worker, err error) {
	did, _ := w.Box.EndTrial(false) // if the box has failed, err says so
	c.check(c.Template.Sandbox.Explain(err, did.Blocked))
}

// recordSandbox adds the sandbox, and its control, to the result.
func (r *runner) recordSandbox() {
	record := r.Template.Sandbox.Record()
	if r.result.Sandbox = record; record != nil && !record.IsOff() {
		record.Blocked = mutant.FirstBlocked(mutant.Refused(r.usual))
		r.result.Controls = append(r.result.Controls, mutant.SandboxControl)
	}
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

func (c *inputCase) askAbout(s *fileset.FileSet) (answer detector.Answer) {
	c.withWorker(func(w *worker) { answer = c.judgeFiles(w, s) })
	return answer
}

// Default limits for one run of the verifier. The first run, on the valid input, gets firstTime. Later
// runs get timeFloor plus timeFactor times its duration, and the larger of memoryFloor and memoryFactor
// times its peak memory.
const (
	firstTime, timeFloor, timeFactor = 5 * time.Minute, 5 * time.Second, 10
	memoryFloor, memoryFactor        = 2 << 30, 4
)

func (c *inputCase) openingControls() {
	c.Progress.Phase("baseline")
	c.limits = proc.Limits{Time: cmp.Or(c.Limits.Time, firstTime), Memory: c.Limits.Memory}
	answer := c.askAbout(c.original.FileSet)
	if answer.Verdict != detector.Accepted && !c.Mirrored && slices.ContainsFunc(answer.Blocked, func(b mutant.Blocked) bool { return b.InProject }) {
		c.useMirrors() // the verifier needs to write in its folder
		answer = c.askAbout(c.original.FileSet)
	}
	if c.usual = append(c.usual, answer.Blocked...); answer.Verdict != detector.Accepted {
		c.failed("valid", mutant.BaselineRed, answer, "as it stands", "forge needs an input that the verifier accepts, also as a copy in another folder")
		return
	}
	c.validOutput = answer.Output
	c.limits = proc.Limits{Time: cmp.Or(c.Limits.Time, timeFloor+timeFactor*answer.Ended.Elapsed), Memory: cmp.Or(c.Limits.Memory, max(memoryFloor, memoryFactor*answer.Ended.PeakMemory))}
	c.controlGarbage()
	if c.controlResealing(); c.second != nil {
		c.second.openingControls()
	}
}

// controlGarbage checks that the verifier refuses garbage, which shows that it reads the copy and is able
// to refuse.
func (c *inputCase) controlGarbage() {
	var answers []detector.Answer
	for _, garbage := range []string{"}{ this is: [garbage, \"and no more\n", "\x00\xff\x01garbage\x80"} {
		s := c.original.Clone()
		for i := range s.Entries {
			s.Entries[i].Text = []byte(garbage)
		}
		answers = append(answers, c.askAbout(s))
	}
	for line := range strings.Lines(c.validOutput + "\n" + answers[0].Output) {
		c.boilerplate = append(c.boilerplate, messagePattern(line))
	}
	if !slices.ContainsFunc(answers, func(a detector.Answer) bool { return a.Verdict == detector.Refused }) {
		hint := "the command must read the path that takes the place of {}, and exit 1 to refuse; --refuse-codes names other statuses"
		c.failed("garbage", mutant.ControlFailed, answers[0], "with garbage for content", hint)
	}
	c.passed("garbage", "with garbage for content is refused")
}

// controlResealing checks that a file is still accepted after it is reformatted and resealed. If not,
// every tamper would be refused for its stale seal, whatever it says.
func (c *inputCase) controlResealing() {
	if !c.NoReseal {
		c.input.Seals, c.input.Signer, c.input.Key = len(c.original.Seals), c.Resealer != nil, c.signers != nil
	}
	files := slices.DeleteFunc(c.sampleFiles(), func(f *tamper.File) bool { return f.Format == document.Opaque })
	answers := make([]detector.Answer, len(files))
	c.each("baseline", len(files), func(i int) { answers[i] = c.reformat(files[i]) })
	for i, f := range files {
		switch {
		case answers[i].Verdict == detector.Accepted:
		case c.NoReseal:
			c.unsealable[f.Name] = true
		case c.signers[f.Name] != nil:
			c.failed("resealed", mutant.ControlFailed, answers[i], "with "+f.Name+" reformatted and signed again", "if it also needs another key's signature, or another layout, use --reseal COMMAND")
		case c.Resealer != nil:
			c.failed("resealed", mutant.ControlFailed, answers[i], "with "+f.Name+" reformatted and resealed", "the command of --reseal must make any such copy valid again, in place")
		default:
			c.unsealable[f.Name], c.input.Model = true, Outsider
			c.note("%s is not accepted when merely reformatted, so it has a seal that naysay cannot redo", f.Name)
		}
	}
	if c.NoReseal {
		c.input.Model = Outsider
	} else if len(files) > len(c.unsealable) {
		c.passed("resealed", "is accepted when reformatted and resealed, in %d of its files", len(files)-len(c.unsealable))
	} else if len(files) == 0 && len(c.original.Seals) == 0 && c.signers == nil {
		c.input.Model = Outsider
		c.note("no file has a syntax that naysay knows, so nothing shows that a change could be resealed")
	}
}

// reformat changes a file's bytes but not its meaning, reseals it, and returns the verifier's answer. If
// there are several ways to reformat it, one that is accepted is enough.
func (c *inputCase) reformat(f *tamper.File) (answer detector.Answer) {
	for _, splice := range f.Reformats() {
		s := c.original.Apply(f.Edit(nil, nil, "", splice))
		if !c.NoReseal {
			seal.Redo(c.original.Seals, c.original.FileSet, s)
		}
		c.withWorker(func(w *worker) {
			var err error
			if c.signers != nil {
				s = c.signWithKey(s)
			} else if c.Resealer != nil {
				s, err = c.reseal(w, s)
			}
			if err != nil {
				c.commandFailed(w, mutant.Invalidf(mutant.ControlFailed, "the command of --reseal fails on %s with %s reformatted: %v", c.input.Path, f.Name, err).
					WithHint("make the command sign {} whatever its layout, or use --reseal none"))
			} else {
				answer = c.judgeFiles(w, s)
			}
		})
		if answer.Verdict == detector.Accepted {
			break
		}
	}
	return answer
}

// closingControl checks that the valid input is still accepted, so that no tamper has damaged state that
// the runs share.
func (c *inputCase) closingControl() {
	if answer := c.askAbout(c.original.FileSet); answer.Verdict != detector.Accepted {
		c.failed("valid", mutant.ControlFailed, answer, "was accepted before the tampers, but now", "the verifier keeps state from run to run, or depends on the time")
	}
	c.passed("valid", "is accepted before and after the tampers, none of which equals it")
	if c.second != nil {
		c.second.closingControl()
	}
}
