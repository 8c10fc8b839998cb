// Package woven is the run-time half of the weave. Its source is compiled
// into the subject, so it must build under any go line: no generics, no
// number prefixes, and no imports but syscall and below.
//
// Every process of a trial maps one shared file, the switch. Through it they
// learn which mutants are on, and record which fired. That costs no allocation
// per hit, and the record survives exits and kills.
package woven

// The switch is an array of 32-bit words. These are the words of its header.
const (
	Mutants     = iota // the number of mutants
	Tests              // the number of top-level tests
	Recording          // 1: keep a matrix of hits per test
	CrashInTest        // 1: exit as soon as a test starts or, if none has a marker, as code is loaded
	Attached           // set once a process has mapped the switch
	CodeLoaded         // set once a woven file of the subject has been initialised
	Owner              // the pid of the process whose tests are recorded
	Current            // 1 + the serial test now running, or 0
	Pending            // 1: the last site to fire was a mutant that is on
	Sequence           // the number of followers so far
	LabelsLow          // the address of the owner's goroutine labels
	LabelsHigh
	HeaderWords
)

// The modes of a mutant, one byte each. An idle mutant costs one comparison.
const (
	Idle  = iota
	Watch // note that it fires
	Count // count how often it fires
	On    // make the edit
	Crash // exit where it fires
)

// The states of a test.
const (
	NotRun = iota
	Running
	Passed
	Failed
	Skipped
)

// CrashStatus is the exit status of a forced crash.
const CrashStatus = 86

// A Layout gives the word at which each part of a switch starts.
type Layout struct {
	Modes int // a byte per mutant
	Hits  int // a word per mutant
	// Follows has a word per mutant: its rank among the refusals that fired
	// straight after a mutant that is on.
	Follows int
	States  int // a word per test
	Micros  int // a word per test
	// Matrix has a row of hits for code outside any test, then one per test.
	Matrix int
	Words  int
}

// LayoutOf lays out a switch.
func LayoutOf(mutants, tests int, recording bool) Layout {
	l := Layout{Modes: HeaderWords}
	l.Hits = l.Modes + (mutants+3)/4
	l.Follows = l.Hits + mutants
	l.States = l.Follows + mutants
	l.Micros = l.States + tests
	l.Matrix = l.Micros + tests
	l.Words = l.Matrix
	if recording {
		l.Words += (tests + 1) * mutants
	}
	return l
}
