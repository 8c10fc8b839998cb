package mutant

import (
	"path"
	"slices"
)

// A SandboxMode names the mechanism that contained a run's trials.
type SandboxMode string

// The modes. docs/safety.md compares them.
const (
	// Namespaces is Linux with user namespaces: changes outside the workspace are discarded.
	Namespaces SandboxMode = "namespaces"
	// Landlock is Linux without them: such changes are refused.
	Landlock SandboxMode = "landlock"
	// Seatbelt is macOS's sandbox-exec.
	Seatbelt SandboxMode = "seatbelt"
	// OuterSandbox says that naysay itself ran in a trial of another naysay, and relied on its sandbox.
	OuterSandbox SandboxMode = "outer"
	// SandboxOff says that the user turned the sandbox off.
	SandboxOff SandboxMode = "off"
)

// A Sandbox says how a run's trials were contained.
type Sandbox struct {
	Mode SandboxMode `json:"mode"`
	// Write and Connect are what the config allowed besides.
	Write   []string `json:"write,omitempty"`
	Connect []string `json:"connect,omitempty"`
	// Blocked lists the first few things that were refused with no mutant on. If the tests passed all the
	// same, they may have done less.
	Blocked []Blocked `json:"blocked,omitempty"`
}

// SandboxControl is the sandbox's control, once it has passed.
var SandboxControl = Control{Name: "sandbox", Passed: true, Detail: "a process in it could not write, connect or signal outside"}

// IsOff reports whether the user turned the sandbox off. s is nil if no trial ran, and in a result that is
// older than the sandbox.
func (s *Sandbox) IsOff() bool { return s != nil && s.Mode == SandboxOff }

// An Action is a kind of thing that the sandbox keeps a trial from doing.
type Action string

// The actions.
const (
	Write   Action = "write"
	Delete  Action = "delete"
	Connect Action = "connect"
	Signal  Action = "signal"
	// Execute is the running of a program for another processor, whose system calls cannot be checked.
	Execute Action = "execute"
)

// Blocked is one thing that a trial tried to do outside its workspace.
type Blocked struct {
	Action Action `json:"action"`
	// Target is a path, an address or a process. A path in the project is relative to its root, and one
	// in the home folder starts with "~".
	Target string `json:"target" redact:""`
	// Discarded is set if the action seemed to succeed, but changed only a copy. Otherwise it failed.
	Discarded bool `json:"discarded,omitempty"`
	// Allow is the entry of write or connect, under [sandbox], that would let it happen. It may be empty.
	Allow string `json:"-"`
	// InProject is set for a change to the project's own folder, and New for a file that did not exist.
	InProject, New bool `json:"-"`
}

// String describes the action, as in "delete ../notes (discarded)".
func (b Blocked) String() string {
	text := string(b.Action) + " " + b.Target
	if b.Action == Connect {
		text = "connect to " + b.Target
	}
	if b.Discarded {
		return text + " (discarded)"
	}
	return text + " (refused)"
}

// Refused returns those of some blocked actions that failed.
func Refused(blocked []Blocked) []Blocked {
	return slices.DeleteFunc(slices.Clone(blocked), func(b Blocked) bool { return b.Discarded })
}

// Besides returns those of some blocked actions that are like none of known, nor like each other. New files in
// one folder are alike, since their names are often random.
func Besides(blocked, known []Blocked) (others []Blocked) {
	for _, b := range blocked {
		like := func(k Blocked) bool {
			return k.Action == b.Action && k.Discarded == b.Discarded && (k.Target == b.Target || b.New && k.New && path.Dir(k.Target) == path.Dir(b.Target))
		}
		if !slices.ContainsFunc(known, like) && !slices.ContainsFunc(others, like) {
			others = append(others, b)
		}
	}
	return others
}

// blockedLimit is the most blocked actions that a verdict or a report lists.
const blockedLimit = 5

// FirstBlocked returns the first few of some blocked actions, or nil if there are none. Refusals come first,
// since they may have changed what a test did.
func FirstBlocked(blocked []Blocked) (first []Blocked) {
	for _, discarded := range []bool{false, true} {
		for _, b := range blocked {
			if b.Discarded == discarded && len(first) < blockedLimit {
				first = append(first, b)
			}
		}
	}
	return first
}
