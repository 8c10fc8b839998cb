// Package detector runs a user's verifier on one input, and says whether it
// accepted, refused or crashed. The three must be kept apart: a verifier that
// cannot run at all fails on every forgery, and looks perfect.
package detector

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/workspace"
)

// A Verifier is a command that judges one input.
type Verifier struct {
	// Command is the program and its arguments. "{}" in any of them stands for the input's path.
	Command []string
	// AcceptCodes and RefuseCodes are exit statuses; 0 and 1 if empty.
	AcceptCodes, RefuseCodes []int
}

// A Setting is where and how a verifier runs.
type Setting struct {
	Dir string
	// Env is added to naysay's own environment.
	Env    []string
	Limits proc.Limits
	// Workspace starts the verifier.
	Workspace workspace.Workspace
	// Stdout, if set, gets all of standard output.
	Stdout io.Writer
	// Handled, if set, is called after a run. It reports whether a Python interpreter ran and exited
	// without an uncaught exception, in which case a printed traceback is no crash.
	Handled func() bool
}

// A Verdict says whether a verifier accepted an input, refused it or crashed.
type Verdict string

// The verdicts.
const (
	Accepted Verdict = "accepted"
	Refused  Verdict = "refused"
	Crashed  Verdict = "crashed"
)

// An Answer is the result of one run of a verifier.
type Answer struct {
	Verdict Verdict
	// Why describes a crash, as in "exit status 127" or "it ran out of time".
	Why string
	// Hint is the next step after a crash.
	Hint string
	// Output is standard output and then standard error, clipped, as valid UTF-8.
	Output string
	Ended  proc.Result
	// Missing lists the fixture's expected reasons that the output does not contain.
	Missing []string
	// Blocked is what the sandbox kept the verifier from doing. Ask leaves it to the caller.
	Blocked []mutant.Blocked
}

// Ask runs the verifier on a fixture. It fails only if ctx ends, or with a
// *StartError.
func (v Verifier) Ask(ctx context.Context, s Setting, f Fixture) (Answer, error) {
	if len(v.Command) == 0 {
		return Answer{}, &StartError{Why: "the command names no program"}
	}
	var args []string
	for _, arg := range v.Command {
		args = append(args, strings.ReplaceAll(arg, "{}", f.Path))
	}
	program := args[0]
	var err error
	if args[0], err = Resolve(program, s.Dir, s.Env); err != nil {
		return Answer{}, err
	}
	out := newOutput(f, s.Dir)
	command := proc.Command{Args: args, Dir: s.Dir, Env: s.Env, Limits: s.Limits, Output: &out.stdout, Errors: &out.stderr}
	if s.Stdout != nil {
		command.Output = io.MultiWriter(&out.stdout, s.Stdout)
	}
	ended, err := s.Workspace.Exec(ctx, command)
	if ctx.Err() != nil {
		return Answer{}, context.Cause(ctx)
	}
	if err != nil {
		return Answer{}, failedStart(program, err)
	}
	out.close()
	answer := Answer{Output: out.text(), Ended: ended, Missing: out.missing()}
	if isGoRun(v.Command) {
		ended = programResult(ended, out.stderr.traces.latest)
	}
	crash := out.crash(s.Handled != nil && s.Handled())
	answer.Verdict, answer.Why = v.judge(ended, crash)
	if answer.Verdict == Crashed {
		answer.Hint = crashHint(ended, crash)
	}
	return answer, nil
}

// judge returns the verdict and, for a crash, its cause. crash describes the crash that the output shows,
// and is empty if there is none.
func (v Verifier) judge(ended proc.Result, crash string) (Verdict, string) {
	switch {
	case ended.Stopped == proc.OutOfTime:
		return Crashed, "it ran out of time"
	case ended.Stopped == proc.OutOfMemory:
		return Crashed, "it ran out of memory"
	case ended.Code < 0:
		return Crashed, ended.State
	case among(ended.Code, v.AcceptCodes, 0):
		return Accepted, ""
	case !among(ended.Code, v.RefuseCodes, 1):
		return Crashed, fmt.Sprintf("exit status %d", ended.Code)
	case crash != "":
		return Crashed, crash
	default:
		return Refused, ""
	}
}

// crashHint suggests what to do about a crash. It proposes accept_codes or refuse_codes only if nothing
// else explains the exit status.
func crashHint(ended proc.Result, crash string) string {
	switch {
	case ended.Stopped == proc.OutOfTime:
		return "make the verifier end on that input, or raise --timeout"
	case ended.Stopped == proc.OutOfMemory:
		return "make the verifier use less on that input, or raise --max-memory"
	case ended.Code == 126 || ended.Code == 127:
		return "that is a shell's way to say that a program is missing or cannot be run; install it, or correct its path"
	case crash == noModule:
		return "correct the module's name; the command runs in the folder of naysay.toml"
	case crash != "" || ended.Code < 0:
		return "fix what the output shows; the verifier must exit by itself, with a message and no trace"
	}
	return "correct the command's paths and arguments; if that status is an answer, name it in accept_codes or refuse_codes"
}

func among(code int, codes []int, standard int) bool {
	return slices.Contains(codes, code) || len(codes) == 0 && code == standard
}
