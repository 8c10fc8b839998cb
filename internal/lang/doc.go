// Package lang is the seam between naysay's methods and the languages that it mutates. Package sweep
// knows no language, and no language knows another. They meet through the types here.
//
// # The four steps
//
//  1. Open. A [Language] is a struct of a name, operators and an Open function. Package languages calls
//     each Open in turn, with the user's patterns in [Options]. Each returns its subjects: a [Subject] is
//     one Go module, one Python project, or all the SQL files in scope.
//  2. Find. [Subject.Find] lists the mutants. A finder that works on text returns each file's [Site]s, and
//     [SiteIndex.Record] gives them their positions and ids.
//  3. Build. A [Stage] holds the mutants of all subjects, numbered by their index. Each subject gives it
//     a [Part], whose Build weaves in the mutants that it can, and returns the subject's test suites.
//     A mutant that is not woven is applied as a plain edit, for one trial at a time.
//  4. Run. A suite starts each trial with [Stage.Begin], which makes the plain edit or sets the switch
//     (see package probe), and lets every part prepare the [Run]. Afterwards [Run.Read] says what fired.
//
// # An example
//
// Take a Python project with a Go helper, whose pytest tests build and run that helper:
//
//	go.mod  cmd/verify/main.go  pyproject.toml  app.py  tests/test_app.py
//
// Go opens first. It returns the module, and claims the default pattern. Python then returns the project.
// Say that Find yields mutants 0 and 1 in app.py, and 2 in main.go. In Build, Python's part adds a woven
// app.py to the workspace template and returns the pytest suite. Go's part adds a woven main.go, and has
// no suite, since the module has no tests.
//
// The pytest suite reaches mutant 2, because its tests hold the string "go" (see [Launch]). To try that
// mutant, it calls Begin. The stage sets the switch to turn mutant 2 on, and calls both parts' Prepare.
// Go's adds the variable through which woven Go finds the switch. So the helper that the test builds has
// the mutant on, and the test can catch it, although neither language's package knows of the other.
//
// # Adding a language
//
// Package sql is the smallest example. It selects its files with [OptIn], finds sites, and leaves all else
// to plain edits and to the project's existing tests. Package shell adds a weave. A language with an
// interpreter and test runners of its own can build on package hosted. Finally, list it in languages.All.
package lang
