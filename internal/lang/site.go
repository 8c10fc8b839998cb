package lang

import "github.com/naysay/naysay/internal/lang/patch"

// A Source is one file, with what a finder found in it.
type Source struct {
	// Path is absolute.
	Path     string
	Bytes    []byte
	Sites    []Site
	Comments []Comment
}

// A Site is a finder's description of one mutant. Offsets are in bytes.
type Site struct {
	Operator   string
	Start, End int
	// Replacement is the plain edit.
	Replacement string
	// Function is the enclosing declaration: a function, a method, a table.
	Function string
	// Guard is the innermost condition under which the site runs, on one line,
	// and GuardStart and GuardEnd are where it is written.
	Guard                string
	GuardStart, GuardEnd int
	// Context names what a constraint applies to, such as a column.
	Context string
	// Check is the start of the check or statement that the site is part of.
	Check int
	// Fingerprint is the site's text, its guard and whatever else distinguishes it from its neighbours,
	// without layout and comments. The mutant's id is made from it.
	Fingerprint string
	// Retired is as in [mutant.Mutant].
	Retired bool
	// Patches are the woven form. A site without them is tried as a plain edit, and has no probe.
	Patches []patch.Patch
}

// A Comment is a naysay:ignore comment.
type Comment struct {
	Start int
	// Text is what follows "naysay:ignore".
	Text string
}

// A SyntaxError is a file that a finder cannot read as its language.
type SyntaxError struct {
	// Path is absolute. Line and Col count from 1.
	Path      string
	Line, Col int
	Message   string
}

func (e *SyntaxError) Error() string { return e.Message }
