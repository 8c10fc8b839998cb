// Package hangs has one refusal without which its test spins, and one without which it waits for ever.
package hangs

import (
	"errors"
	"sync"
)

// Steps counts the steps of a given length that reach a goal.
func Steps(goal, length int) (steps int, err error) {
	if length == 0 {
		return 0, errors.New("a step has no length")
	}
	for at := 0; at < goal; at += length {
		steps++
	}
	return steps, nil
}

// A Door lets one caller in at a time.
type Door struct {
	lock  sync.Mutex
	taken bool
}

// Enter takes the door.
func (d *Door) Enter() error {
	if d.taken {
		return errors.New("the door is taken")
	}
	d.lock.Lock()
	d.taken = true
	return nil
}
