package sweep_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A process is one simulated run of a suite.
type process struct {
	trial.Trial
	suite      *suite
	overlapped bool // guarded by the subject's mu
	// state is what one test leaves for the next.
	state map[string]bool
	out   trial.Outcome
	test  *trial.Test
	// edited is set once a mutant that is on has fired. lastEdited is set until another site fires.
	edited, lastEdited bool
	// failed ends the test, and dead the process.
	failed, dead bool
}

func (p *process) run() *trial.Outcome {
	p.state, p.out.Hits, p.out.Outside = map[string]bool{}, map[int]int{}, map[int]int{}
	p.out.Attached = !p.Edit.IsPlain() && !p.suite.detached
	if p.out.Attached && !p.suite.unloaded {
		p.out.Loaded = []string{""}
	}
	p.spend(5 * time.Millisecond)
	if p.suite.start != nil {
		p.suite.start(p)
	}
	for i, test := range p.suite.tests {
		if p.dead || p.FailFast && p.out.Witness != nil {
			break
		}
		if p.Tests == nil || slices.Contains(p.Tests, testName(i)) {
			p.runTest(testName(i), test)
		}
	}
	if w := p.out.Witness; p.suite.dropsExitStatus && w != nil && w.Kind != mutant.Hang && w.Kind != mutant.Memory {
		p.out.Witness = nil
	}
	return &p.out
}

func (p *process) runTest(name string, t test) {
	p.test, p.failed = &trial.Test{Name: name, Hits: map[int]int{}}, false
	before := p.out.Elapsed
	if p.Edit == trial.WovenCrash && len(p.Mutants) == 0 {
		p.die(mutant.Crash)
	}
	p.spend(cmp.Or(t.cost, time.Millisecond))
	if t.body != nil && !p.dead {
		t.body(p)
	}
	p.test.Elapsed = p.out.Elapsed - before
	if p.Record {
		p.out.Tests = append(p.out.Tests, *p.test)
	}
	if p.PerTestResults && p.test.Skipped {
		p.out.Skipped = append(p.out.Skipped, name)
	} else if p.PerTestResults && !p.failed {
		p.out.Passed++
	}
}

// fire simulates reaching a mutant's site, and reports whether the mutant is on.
func (p *process) fire(m int) bool {
	if p.failed || p.dead {
		return false
	}
	on := slices.Contains(p.Mutants, m) && p.Edit < trial.SyntaxError
	if p.out.Loaded != nil && p.suite.subject.woven(m) {
		p.probe(m, on)
	}
	if on && p.Edit == trial.WovenCrash {
		p.die(mutant.Crash)
		return false
	}
	p.edited, p.lastEdited = p.edited || on, on
	return on
}

func (p *process) probe(m int, on bool) {
	p.out.Hits[m]++
	if !on && p.lastEdited {
		p.out.Followers = append(p.out.Followers, m)
	}
	if p.Record && p.test != nil {
		p.test.Hits[m]++
	} else if p.Record {
		p.out.Outside[m]++
	}
}

func (p *process) fail(kind mutant.Failure) {
	if p.out.Witness == nil {
		p.out.Witness = &mutant.Witness{Detector: p.suite.Detector(), Suite: p.suite.name, Kind: kind, Output: "it went wrong"}
		if p.test != nil && !p.suite.traits.Opaque {
			p.out.Witness.Test = p.test.Name
		}
	}
	p.failed = true
}

func (p *process) failIf(wrong bool) {
	if wrong {
		p.fail(mutant.Assertion)
	}
}

// failWith fails an assertion with a given Symptom.
func (p *process) failWith(symptom string) {
	if p.out.Witness == nil {
		p.out.Symptom = symptom
	}
	p.fail(mutant.Assertion)
}

func (p *process) die(kind mutant.Failure) {
	p.fail(kind)
	p.dead = true
}

func (p *process) spend(d time.Duration) {
	if p.out.Elapsed += d; p.Limits.Time > 0 && p.out.Elapsed > p.Limits.Time {
		p.out.Elapsed = p.Limits.Time
		p.die(mutant.Hang)
	}
}

func (p *process) allocate(bytes int64) {
	if p.out.PeakMemory += bytes; p.Limits.Memory > 0 && p.out.PeakMemory > p.Limits.Memory {
		p.die(mutant.Memory)
	}
}

// ranBesideAnother reports whether another process has overlapped with this one.
func (p *process) ranBesideAnother() bool {
	p.suite.subject.mu.Lock()
	defer p.suite.subject.mu.Unlock()
	return p.overlapped
}

// leaveFile leaves a file in the temporary folder, and reports whether it was there already.
func (p *process) leaveFile() (again bool) { return os.Mkdir(p.leftFile(), 0o700) != nil }

func (p *process) fileIsLeft() bool {
	_, err := os.Stat(p.leftFile())
	return err == nil
}

func (p *process) removeFile()      { _ = os.Remove(p.leftFile()) }
func (p *process) leftFile() string { return filepath.Join(p.TempDir, "litter") }
