// Package trial runs trials for every command that has them: sweep, clocks and forge.
//
// A [Trial] is one run of a [Suite], such as one Go package's tests, usually with
// a mutant switched on. Its [Outcome] is green, or red with a witness: the test
// that failed. Languages implement Suite. The methods, in the packages sweep and
// clocks, decide which trials to ask for. The [Executor] stands between the two,
// so that neither knows about the other.
//
// # Running one trial
//
// [Executor.Run] does this:
//
//  1. It waits for a free [Worker].
//  2. It takes that worker's mirror of the project, woven or plain as the trial's
//     [Edit] requires, and undoes what the last trial changed there. A request
//     may ask for the project's own path instead, which the sandbox keeps unchanged.
//  3. It makes the trial's temporary folder.
//  4. It calls the suite's Run, with all that as the trial's Workspace. The suite
//     starts a process through the workspace, or reuses a warm one that it
//     started there earlier, and reads the result.
//  5. It adds what the worker's sandbox saw to the outcome: what it blocked, whether
//     the run was isolated, and the run's [Footprint].
//
// A worker keeps its mirrors, so restoring one usually costs a stat of each file.
//
// # Scheduling
//
// Most trials are shared: they run side by side, one on each worker. Unless the
// sandbox isolates them, two can collide, as when both listen on one port, and a
// collision looks just like a caught mutant. Such a failure is repeated in an
// exclusive trial, which runs alone.
//
// Making all workers idle is expensive, so exclusive trials wait until no shared
// one is left, and then all run in a row. Within each kind, the lowest priority
// number goes first. With two workers, and shared trials A, B and C, of which A and
// C fail and are repeated as the exclusive trials A' and C':
//
//	worker 0   A---  C------  A'--  C'--
//	worker 1   B--------
//
// A' is requested when A ends, but C goes first, and A' starts only once B and C
// have ended. A shared trial that is requested while A' runs waits for C' too.
//
// Run also reports whether a trial was in fact alone. A shared trial may have
// been, and then its result is as good as an exclusive one's.
package trial
