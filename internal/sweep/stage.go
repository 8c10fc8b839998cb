package sweep

import (
	"context"

	"github.com/naysay/naysay/internal/trial"
)

// A Stage builds the subject with its mutants. A mutant is named by its index in the sweep's list.
type Stage interface {
	// Build builds the subject once, weaving in every mutant that can be woven. If the subject does
	// not build, the error is a *mutant.Invalid.
	Build(ctx context.Context) (*Build, error)
	// Viable builds the subject with one plain edit to a mutant's file. It returns the compiler's
	// complaint, or "" if there is none.
	Viable(ctx context.Context, m int, edit trial.Edit) (complaint string, err error)
	// Release frees whatever was built for that one mutant.
	Release(m int)
}

// A Build is the woven subject and what can be run against it.
type Build struct {
	// Woven says which mutants have a switch and a probe.
	Woven []bool
	// MustRun has the mutants that a mere search of their file's text could catch, so that even a
	// kill needs proof that the file is run. The value explains to the user what it means if it is not.
	MustRun map[int]string
	// Unparsed has the edits that the user wrote for files whose syntax Viable cannot check. Unpadded
	// has the mutants in files to which the Padded edit cannot add code.
	Unparsed, Unpadded map[int]bool
	// Whole is set if the entire subject is in scope. A detector that loads none of the woven code
	// must then be set up wrongly.
	Whole bool
	// TimingSensitive has the mutants in code that measures its own speed. The weave slows code down,
	// so these count as uncaught only if their plain edit is uncaught too.
	TimingSensitive map[int]bool
	// LoadChecks are called after the baseline. Each returns an error if the tests loaded some other
	// copy of the code, such as an installed one, in place of the woven files.
	LoadChecks []func() error
	// Site returns the Site of a mutant's [Topic]. It is needed only with a History.
	Site func(m int) string
	// Suites are in the order of their detectors.
	Suites []trial.Suite
}

// A TextReader is a Suite that can tell, after the baseline, which source files its tests may read as
// text. Any other suite of tests is assumed to read every file that it reaches, which costs it at
// least one run with plain edits.
type TextReader interface {
	// MayRead reports whether the tests may read the mutant's file. It must be true in case of doubt,
	// as when the tests start a process.
	MayRead(m int) bool
}
