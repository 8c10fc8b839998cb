package behaviour

import (
	"fmt"
	"time"
)

type Yes bool

var epoch = time.Unix(1e9, 0).UTC()

func now() time.Time { return epoch }

func Main() {
	time := "shadowed"
	at := now() // want ahead "3600e9" behind
	fmt.Println(time, at)
	real()
	compare(epoch, epoch.Add(-1), epoch.Add(1))
}

func real() {
	// With the mutant off, a reading keeps its monotonic part.
	t := time.Now() // want ahead behind
	fmt.Println(t.Year()/50, t != t.Round(0))
	fmt.Println(int(time.Since(epoch).Hours() / 4e5)) // want ahead behind
}

func compare(now, deadline, notBefore time.Time) {
	fmt.Println(now.After(deadline))   // want swap expiry
	fmt.Println(now.Before(notBefore)) // want swap future
	for _, t := range []time.Time{epoch, deadline} {
		fmt.Println(t.Before(epoch)) // want swap
	}
	fmt.Println(now.Compare(deadline) == 1) // want expiry
	var late Yes = now.Sub(deadline) > 0    // want expiry
	fmt.Println(late)
}
