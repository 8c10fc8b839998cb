// Package sweep decides which mutants the tests catch, and scores the result.
// It knows no language, folder or process: a [Stage] builds the subject, and a
// [trial.Executor] runs its suites. docs/method.md is the users' account.
//
// A verdict means: make that one edit to the source, run all the tests the
// ordinary way, and see whether they go red. Doing just that for each mutant
// would be slow. All else in this package gets the same answer sooner, or checks
// that a short cut has not changed it.
//
// # Terms
//
// A run is red if it fails and green if it passes. A kill is a red that the
// mutant caused, and its witness is the test that failed. A selection is a subset
// of a suite's tests. A woven trial switches a mutant on in the one build that
// holds them all; a plain edit changes the source itself. A collision is a
// failure caused by another trial that runs at the same time, as when both want
// one port. A trial cannot collide if the sandbox isolates it, or if it is exclusive:
// it then runs alone.
//
// # The steps
//
//  1. Build. The stage weaves every mutant that it can into one build.
//  2. Baseline (baseline.go, learn.go, counts.go). Each suite runs twice with no
//     mutant, and must be green. The probes record which test fires which mutant.
//     No test may fail or skip because of the sandbox (blocked.go).
//  3. Plan (plan.go). A mutant that never fired is unfired, and needs no woven trial.
//     For the others, each suite that fired it gets a list of growing selections.
//  4. Search for a kill (search.go). The selections run, cheapest first, until one is red.
//     Earlier sweeps (history.go) and warm processes (leads.go) spare much of this.
//  5. Confirm a kill (kill.go). The red must repeat in a trial that cannot collide, and
//     the same selection must be green with no mutant. For the exceptions, see
//     dependencies.go (tests that need other tests), flaky.go (a red that does not
//     repeat) and unreliable.go (tests that fail by chance).
//  6. Confirm a survivor (survivors.go, text.go). The whole suite must be green with
//     it, and tests that read the source as text get to see its plain edit.
//  7. Controls (controls.go, unprobed.go, still_green.go, partial.go, harmless.go,
//     syntax.go). These show that the tests can fail at all, and that the kills are
//     the mutants' doing. If one fails, there is no score.
//
// Steps 4 to 6 are done for one detector after another (detectors.go), and
// verdict.go combines their answers. [Score] then counts the verdicts.
//
// # An example
//
// A package has the mutants m0, m1 and m2, and three tests. The baseline finds:
//
//	TestExpired   2 ms   fires m0
//	TestIssuer    3 ms   fires m0 and m1
//	TestServer    5 s    fires none
//
// Nothing fires m2, so it is unfired with no trial at all.
//
// For m0, the selection {TestExpired, TestIssuer} runs with m0 on, and TestExpired
// fails. TestExpired alone then runs with no mutant and is green, and runs
// with m0 and is red again. So m0 is caught, in a few milliseconds.
//
// For m1, {TestIssuer} is green. That is not yet a verdict, since m1 could leave
// behind some state that makes TestServer fail. The whole suite runs with m1 on, and
// is green, so m1 has survived. Many survivors would have shared that slow run.
//
// At the end TestExpired runs once more with no mutant. Had some mutant damaged a
// shared database, it would now be red, and the sweep would refuse to give a score.
//
// # Concurrency
//
// Each mutant under test has a goroutine, which asks for one trial after another
// and blocks on each. The executor decides whose trial runs next. What is learned
// about a suite is shared by those goroutines, and is kept in its suite value.
package sweep
