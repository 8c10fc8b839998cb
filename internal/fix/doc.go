// Package fix writes tests for the mutants that a sweep did not catch, and proves them. docs/commands/fix.md is the
// users' account.
//
// All of its work is done in a draft: a private copy of the project, in which a session of its own builds and runs
// the tests in the sandbox. A change reaches the project only after the proof.
//
// # The search
//
// A language's [seed.Writer] cuts calls out of the existing tests, as seeds. The search then builds twice:
//
//  1. Each seed becomes a probe test, which reports whether its call is accepted and what its arguments are. The
//     probes of the sweep show which functions it enters (search.go, probes.go).
//  2. For each function with a gap, a few accepted seeds are spoiled, one value at a time (package spoil). Each
//     variant becomes a probe test too.
//
// A variant that is refused, and fires a gap, runs again with that mutant on. If it is then accepted, crashes, or gets
// another kind of error, it shows the gap. The plainest such variant is written as a test (findings.go). A seed that
// shows a gap as it stands is an existing test that lacks an assertion.
//
// For example, a test has `Verify(key, msg, sig)`, and nothing notices the loss of `return ErrBadSignature`. Of some
// forty variants, the one that flips a bit of sig gets ErrBadSignature, and nil with the mutant on. So the new test
// flips that bit, and asserts errors.Is(err, ErrBadSignature).
//
// # The agent
//
// The gaps that remain go to the user's command, in a second copy (agent.go, brief.go). What it changed there is
// found by comparing files (package patch), and is carried over to the draft as plain contents. So nothing else that
// it did in its copy can affect the proof.
//
// # The proof
//
// It is the same for both (proof.go, credit.go):
//
//  1. The change only adds lines, to tests and fixtures.
//  2. The new tests pass many times, alone and together. Every old test still runs, and the suites are green.
//  3. A sweep, with all its controls, still catches what it caught.
//  4. Each new test fires a mutant that was uncaught, and fails when that is switched on. The source is the same
//     whether the switch is on or off, so a test that reads it cannot pass this.
//  5. An agent's test must also fail with the plain edit, so a test that reads the switch cannot pass either.
package fix
