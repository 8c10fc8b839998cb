// Package probe creates the switch before a trial, and reads it afterwards.
//
// # The switch
//
// The weave compiles all mutants into one build, each behind a question:
//
//	if expired { return ErrExpired }                            // original
//	if expired { if !_naysay0.Fire(17) { return ErrExpired } }  // woven
//
// The switch is the file that holds the answers. Every process of a trial maps it into memory, so a
// child process sees the same mutants, and what was recorded survives a crash or a kill. It has a mode
// for each mutant, which tells Fire what to do:
//
//	Idle   return false
//	Watch  note that the mutant fired, and return false
//	Count  count the hit, and return false
//	On     note the hit, and return true: the edit is made
//	Crash  exit, as a control that the tests can go red here
//
// In the baseline, mutant 17 is in mode Count. If it has no hits, no test reaches that refusal, and no
// trial is needed. Otherwise a trial sets it On, and runs the tests that hit it.
//
// With [Settings].Recording, hits are also kept for each test. A marker that is woven in at the top of
// each test says which one is running. A watched mutant that has fired is Idle until the next marker.
//
// # Followers
//
// Suppose that mutant 17 is on and fires, and the very next refusal to fire is 23. Then 23 is recorded
// as a follower of 17. If the tests stay green, 23 is probably the check that hides the loss of 17.
//
// # Who reads it
//
// Package woven defines the file's layout, and is the Go code that uses it. [Source] returns that package
// for compiling into a subject. Python has a port, _naysay_switch.py. Node and the shell cannot map a
// file, so they append their hits to a [Log] instead. SQL and rules have no switch, only plain edits.
package probe
