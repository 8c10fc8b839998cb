package policy

import "github.com/naysay/naysay/internal/mutant"

// Activity is what a worker's processes did during one trial.
type Activity struct {
	// Blocked is what they were kept from doing.
	Blocked []mutant.Blocked
	// Isolated is set if the worker has never used anything that another can use too, such as one of the
	// machine's ports or a lock on one of its files. No other trial can then have caused this one's result.
	Isolated bool
	Reads
}

// Reads is what some processes took in from outside themselves.
type Reads struct {
	// Complete is set if the fields below leave nothing out. They do if the policy does not ask for them, if the
	// sandbox cannot see system calls, and if a process talked to a service outside.
	Complete bool
	// Paths has the absolute paths that were opened, run or examined, whether or not they exist. They are spelled
	// as the process gave them, so they may hold links and "..". Listed has the folders whose entries were read.
	Paths, Listed []string
	// Launched is set if a process started, or tried to start, another program.
	Launched bool
}
