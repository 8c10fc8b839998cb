package unit

import "time"

type Size uint16

type hidden int

// The files that use these cannot name their types.
var (
	Wait   time.Duration
	Hidden hidden
)
