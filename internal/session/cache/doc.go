// Package cache stores the verdicts of sweeps, so that an unchanged project is not swept twice and an
// interrupted sweep can resume.
//
// A stored verdict may be reused only if nothing that it depends on has changed. Some of that is known
// before the tests run, and some only afterwards, so a look-up has two steps.
//
// # Step 1: the key
//
// [Keyer.Key] hashes what is known beforehand ([Inputs]): naysay's own build, the sweep's settings, the
// project's files, and some environment variables. Hashing every variable would make each new shell or
// CI job a miss, so a variable counts only if it sets up a toolchain or a locale (PATH, GOFLAGS, TZ), or
// if its name occurs in one of the files. The key names one file in a [Store].
//
// # Step 2: what the tests read
//
// Tests can read more than that: a file outside the project, or a variable whose name they compute.
// Where a test runner reports such reads, [Observe] hashes each of them, and the hashes are stored in
// the entry as [Seen]. [Store.Get] hashes them again, and reports a miss if any differs.
//
// # Example
//
// A Go test calls os.Getenv("API_MODE") and reads /etc/app/keys.pem. After one sweep:
//
//	change before the next sweep   key         Seen        result
//	none                           same        same        hit
//	edit a source file             different   -           miss
//	export API_MODE=strict         different   -           miss: a file mentions the name
//	export EDITOR=vi               same        same        hit: no file mentions the name
//	replace /etc/app/keys.pem      same        different   miss
//	save naysay's JSON result      same        same        hit: its own results are not inputs
//
// If the first sweep was interrupted, its entry is not [Entry.Complete]. The next sweep takes the
// verdicts that it has, and judges only the remaining mutants.
//
// # Limits
//
// Neither step covers the network, the clock, or a git-ignored file that only a child process of the
// tests reads. An entry that is damaged or has another format is a miss, never an error.
package cache
