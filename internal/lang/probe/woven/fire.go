package woven

import "sync/atomic"

// All three are empty without a switch. The race detector ignores mapped
// memory, so probes neither report races nor hide them.
var (
	words  []uint32
	modes  []byte
	layout Layout
)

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

// Live reports whether the mutant is being watched or is on. If not, woven code can skip working out
// whether it fires.
func Live(id int) bool { return uint(id) < uint(len(modes)) && modes[id] != Idle }

// Fire records that the mutant's edit would make a difference right now, and
// reports whether to make it.
func Fire(id int) bool { return uint(id) < uint(len(modes)) && modes[id] != Idle && fire(id) }

func fire(id int) bool {
	mode := modes[id]
	hit(&words[layout.Hits+id], mode)
	if words[Recording] != 0 {
		hit(&words[layout.Matrix+runningTest()*len(modes)+id], mode)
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
	return value != (value != forced && Fire(id))
}
