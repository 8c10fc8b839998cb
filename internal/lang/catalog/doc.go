// Package catalog holds, as data, the words and framework idioms by which the
// finders recognise code, and reads the operators that a finder's scripts declare.
//
// Syntax alone does not say that user.canEdit() checks a permission, or that
// abort(403) refuses a request: only the names do. Those names are in two files.
//
//   - words.toml has words that are looked for inside a name. A name is split
//     at capitals and underscores, so "role" matches hasRole and user_role.
//   - idioms.toml has whole names of functions, decorators, classes and
//     packages, each under the framework that it comes from.
//
// In both, a table is one list, with a comment that says what its entries mean:
//
//	# A function or a method that refuses if it is given a 4xx or 5xx status.
//	[http.status_calls]
//	python.flask = "abort"
//	python.tornado = "set_status"
//	javascript.express = "sendStatus"
//
// A key is a language, or "all" for every finder that reads the list, so a
// table shows where the languages differ. The framework is only a label. An
// entry between slashes is a regular expression.
//
// The data says which names; a finder's code says what to do at one. Take
//
//	if not user.is_admin:
//	    abort(403)
//
// The Python finder is given [For]("python") in its request. At the call it asks
//
//	name in CATALOG["http.status_calls"]
//
// and, since the argument is a 4xx status too, it reports a site of
// refusal.http. At the condition it splits is_admin into "is" and "admin",
// finds "admin" in auth.rights, and reports a site of auth.flag. To have
// deny(403) found as well, add python.myframework = "deny" to the table above.
//
// The JavaScript finder works the same way. The Go and shell finders run in
// this process, and get a [List] from [Go] or [Shell].
//
// A new kind of guard is a new table, and the code that reads it. The tests of
// this package compare the files with the finders' source: every list that a
// finder names must exist, and every entry must be in a list that its
// language's finder reads.
package catalog
