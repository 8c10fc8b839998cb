// Package cache keeps what sweeps have learned, so that the next one runs only what an edit could affect.
// docs/cache.md is the users' account.
//
// # Facts
//
// A fact says that something had a certain value: that a file had this content, a variable this value, or a function
// this code. It holds for as long as that is so (world.go). Its name is relative to the project, so it means the same
// in another checkout. A run's footprint is the set of facts that it depended on (trace.go). The sandbox says which
// files the run read, and the suite which functions it entered. A footprint that may be incomplete has the fact
// unknown, which never holds.
//
// # Two stores
//
// The history (history.go) has, for each mutant, the runs that decided its verdict, each with its footprint. Package
// sweep skips those whose facts all hold. It needs a build and a baseline for that.
//
// A whole result (whole.go) serves if nothing at all has changed, and needs neither. Its key is a hash of all the
// code, and it lists every other fact of every run.
//
// # Example
//
// TestExpiry calls verify and parse, and reads testdata/old.jwt. It catches a mutant in verify. Then:
//
//	change                      whole result   that kill
//	none, or to the README      holds          not asked
//	a comment in parse          another key    holds
//	a statement in sign         another key    holds: the run did not enter sign
//	a statement in parse        another key    TestExpiry runs again with the mutant, once
//	chmod 600 testdata/old.jwt  a fact fails   the same
//
// A file that is damaged or has another format is a miss, never an error.
package cache
