// Package weave rewrites Go source so that one build holds every mutant, and a
// switch chooses at run time which one is on. Compiling once for each mutant
// would take most of a sweep's time.
//
// # Two forms of a mutant
//
// Take this function, in which operators find, among others, mutants 7 and 8:
//
//	func check(ok bool) error {
//		if !ok {
//			return ErrDenied
//		}
//		return nil
//	}
//
// A mutant's plain form replaces a range of bytes. It is what reports show.
//
//	7, refusal.return:  if false { return ErrDenied }
//	8, logic.true:      !ok || true
//
// Its woven form is a list of [Patch]es. A patch puts text before and after a
// range, which leaves the range itself free for the patches of other mutants.
// [Subject] applies all of a file's patches, and imports the switch:
//
//	package auth; import _naysay0 ".../woven"
//
//	func check(ok bool) error {
//		if ((!ok) || _naysay0.Fire(8)) {
//			if !_naysay0.Fire(7) { return ErrDenied }
//		}
//		return nil
//	}
//
// Fire(n) records that mutant n fired, and returns true if n is switched on.
// With every mutant off, the program behaves as the original does. With one on,
// it behaves as that mutant's plain form does. Package opstest checks both.
//
// Fire is called only where the edit would make a difference: Fire(8) is not
// reached if !ok is true anyway. So one run with every mutant off shows which
// tests could catch each mutant, and only those need to run with it on. A
// mutant that never fires needs no trial at all.
//
// # Rules for a patch
//
//   - It holds no line break, so line numbers in test output stay right.
//   - It writes [ID] for the mutant's number, which is not known until all
//     mutants have been found. [Fire] and [Open] do that.
//   - Patches may nest in any order, so one that wraps an expression must yield
//     an operand of the same type.
//   - A patch with Swap set replaces its range, which then cannot hold other
//     patches. Keep such ranges small, such as a single operator.
//
// A mutant that has no patches, or whose patches overlap another's, is built on
// its own from its plain form. That is slower, but gives the same verdict.
//
// # Loops
//
// A loop with woven arithmetic also gets a plain copy, which runs while its mutants are idle (loops.go).
//
// # Test files
//
// [Markers] inserts a call at the start of each top-level test, so that the
// switch knows which test is running when a mutant fires.
package weave
