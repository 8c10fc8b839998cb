// Package forge finds the checks that a verifier lacks. A verifier is any command that accepts or refuses
// an input. Forge makes small edits, called tampers, to copies of a valid input, and runs the verifier
// on each. docs/commands/forge.md explains it to users.
//
// # What counts as a forgery
//
// Forge has no specification of the input, so an accepted edit is not yet a forgery: the field may be
// free text. Every finding therefore rests on a contrast. First a false value is refused, which shows
// that the verifier cares about the field. Then another edit to that field is accepted all the same.
//
// # The stages, by example
//
// Take this input, and a verifier that compares "failures" with the number of rows whose status is
// "failed", but only if the key "failures" is present:
//
//	{"note": "nightly", "failures": 1, "rows": [{"status": "failed"}, {"status": "ok"}, {"status": "ok"}]}
//
// [Run] takes each input through these stages:
//
//  1. Controls (controls.go). The input must be accepted and garbage must be refused. Otherwise the
//     later answers would mean nothing.
//  2. Lies (singles.go). Each field gets false values of its own type; large tables are sampled first
//     (sample.go). "failures": 2 is refused, so that field is bound. Any "note" is accepted, so that
//     field is unbound, which is not a forgery.
//  3. Other single tampers (singles.go). Each field is deleted, blanked, or spelled another way.
//     Deleting "failures" is accepted although the field is bound: it fails open, and that is a forgery.
//     With several inputs, each bound field also gets its values from the others (cross.go).
//  4. Pairs (pairs.go). Each accepted weakening, such as that deletion, is combined with refused lies
//     about other fields. With "failures" deleted, a false status is accepted too.
//  5. Disguises (disguise.go). Some rows' labels are respelled, and a number is changed to match.
//     "Failed" alone is refused, and so is "failures": 0 alone. Together they are accepted, though a
//     person who reads the input still sees a failed row.
//     With a second verifier, the findings so far give way to its disagreements with the first (against.go).
//  6. Each field gets its status (fields.go), and the valid input must still be accepted.
//
// Each forgery is then saved, and confirmed by a second run on the saved copy (findings.go). On request,
// forge goes on to try random inputs (fuzz.go), and to write some refused tampers as test fixtures for
// the verifier (corpus.go).
//
// # Resealing
//
// If an input holds a digest or a signature of its own parts, every tamper would be refused for breaking
// that seal, and the checks behind it would go untested. So forge recomputes the seals of each copy, as
// a dishonest issuer could: digests by itself, and signatures with a test key (key.go) or a command of
// the user's (reseal.go).
//
// # Subpackages
//
// fileset holds an input in memory, document parses its files, tamper is the catalogue of edits,
// seal finds and recomputes digests, and sign signs. None of them runs anything. own connects forge to a sweep, for a
// verifier whose source is in the project.
package forge
