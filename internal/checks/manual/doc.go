// Package manual holds the README and docs/ to the program. It is all tests.
//
// Each sh block needs one of these comments on the line before it:
//
//	<!-- in verifier: 1 0 -->  run it in a new copy of examples/verifier; an exit code for each command
//	<!-- then: 0 -->           run it in the same copy
//	<!-- not run: REASON -->   only check its flags
//
// A copy is a git repository with one commit, which is main and origin/main.
// The copy named "." holds the folder examples.
//
// A text block straight after a block that ran has lines of its output, and a
// line with only "…" stands for any others. A block in any language goes to
// the end of a file with one of these:
//
//	<!-- append to FILE -->
//	<!-- in verifier, append to FILE -->
package manual
