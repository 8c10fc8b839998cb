package sweep

import (
	"context"

	"github.com/naysay/naysay/internal/trial"
)

// A Stage applies mutants. Mutants are named by their index in the sweep's list.
type Stage interface {
	// Build builds the subject once, with every mutant woven in that can be.
	// A subject that does not build is a *mutant.Invalid.
	Build(ctx context.Context) (*Build, error)
	// Viable builds a mutant that could not be woven. It returns the
	// compiler's complaint, or "" if there is none.
	Viable(ctx context.Context, m int, edit trial.Edit) (complaint string, err error)
	// Release drops whatever was built for one mutant alone.
	Release(m int)
}

// A Build is the woven subject and what can be run against it.
type Build struct {
	// Woven says which mutants have a switch and a probe.
	Woven []bool
	// MustRun has the mutants that a mere search of their file's text could catch, so that even a
	// kill needs proof that the file is run. The value explains to the user what it means if it is not.
	MustRun map[int]string
	// Unparsed has the user's own edits to files whose syntax Viable cannot check.
	// Unpadded has the mutants in files that the Padded edit leaves as they are.
	Unparsed, Unpadded map[int]bool
	// Whole is set if all of the subject is in scope, so that each detector must load some of it.
	Whole bool
	// TimingSensitive has the mutants in code that can tell how fast it runs. The
	// weave slows it, so one of them is uncaught only if its plain edit is.
	TimingSensitive map[int]bool
	// LoadChecks are asked after the baseline. Each returns an error if the tests loaded other code in place of its woven files.
	LoadChecks []func() error
	// Suites are in the order of their detectors.
	Suites []trial.Suite
}

// A TextReader is a Suite that can tell which files its tests may read as text,
// rather than load as code. Any other suite of tests is taken to read all that
// it reaches, which costs it at least one plain run. It is asked after the baseline.
type TextReader interface {
	// MayRead must be true if in doubt, as when the tests start a process.
	MayRead(m int) bool
}
