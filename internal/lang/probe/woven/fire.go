package woven

import "sync/atomic"

// All are empty without a switch. The race detector ignores mapped
// memory, so probes neither report races nor hide them.
var (
	words  []uint32
	modes  []byte
	hits   []uint32
	layout Layout
)

// No mutant outside this range is on or watched. It is empty without a switch.
var firstLive, lastLive = 0, -1

// AnyLive reports whether a mutant from first to last may be on or watched.
func AnyLive(first, last int) bool { return first <= lastLive && firstLive <= last }

// Loaded is called as each woven file of the subject is initialised.
func Loaded() bool {
	if words != nil {
		words[CodeLoaded] = 1
		if words[CrashInTest] != 0 && words[Tests] == 0 {
			crash()
		}
	}
	return true
}

// Entered hits a function's marker. It is kept short, so that the function may still be inlined.
func Entered(id int) {
	if uint(id) < uint(len(hits)) && hits[id] == 0 {
		hits[id] = 1
	}
}

// TurnOff turns off the mutants that are on, in all of the trial's processes.
func TurnOff() {
	for id, mode := range modes {
		if mode == On {
			modes[id] = Idle
		}
	}
}

// Live reports whether the mutant is being watched or is on. If not, woven code can skip working out
// whether it fires.
func Live(id int) bool { return uint(id) < uint(len(modes)) && modes[id] != Idle }

// Fire records that the mutant's edit would make a difference right now, and
// reports whether to make it.
func Fire(id int) bool { return uint(id) < uint(len(modes)) && modes[id] != Idle && fire(id) }

func fire(id int) bool {
	mode := modes[id]
	hit(&hits[id], mode)
	if words[Recording] != 0 {
		row := runningTest()
		cell := &words[layout.Matrix+row*len(modes)+id]
		// There is nothing more to learn about a watched mutant until another test runs.
		if mode == Watch && *cell == 0 && runsAlone(row-1) {
			modes[id] = Idle
		}
		hit(cell, mode)
	}
	switch mode {
	case On:
		if words[Pending] == 0 {
			words[Pending] = 1
		}
		return true
	case Count:
		if words[Pending] != 0 {
			words[Pending] = 0
			if rank := &words[layout.Follows+id]; *rank == 0 {
				*rank = atomic.AddUint32(&words[Sequence], 1)
			}
		}
	case Crash:
		crash()
	}
	return false
}

// hit avoids writing to a cell that is already set, so that hot loops on several cores do not contend for a
// cache line.
func hit(cell *uint32, mode byte) {
	if mode == Count {
		atomic.AddUint32(cell, 1)
	} else if *cell == 0 {
		*cell = 1
	}
}

// Swallow returns err, unless it is an error and the mutant is on.
func Swallow(id int, err error) error {
	if err != nil && Fire(id) {
		return nil
	}
	return err
}

// Force returns value, or forced if the mutant is on.
func Force(id int, forced, value bool) bool {
	if uint(id) < uint(len(modes)) && modes[id] != Idle {
		return force(id, forced, value)
	}
	return value
}

// force is a function of its own, so that its caller is short enough to be inlined.
//
//go:noinline
func force(id int, forced, value bool) bool { return value != (value != forced && fire(id)) }

// Tied is Fire, for callers that would otherwise be too long to be inlined.
//
//go:noinline
func Tied(id int) bool { return Fire(id) }
