// Package finder finds the refusals of shell scripts, and weaves them.
package finder

import "github.com/naysay/naysay/internal/mutant"

const (
	opAbort    = "refusal.abort"
	opReturn   = "refusal.return"
	opCall     = "refusal.call"
	opCollect  = "refusal.collect"
	opRequire  = "refusal.require"
	opErrexit  = "refusal.errexit"
	opPipefail = "refusal.pipefail"
)

// Operators are the operators for shell scripts.
var Operators = []mutant.Operator{
	{Name: opAbort, Revision: 1, Doc: `Removes an exit with a status other than 0, so that the script carries on. A computed status, as in exit "$rc" or a bare exit after ||, becomes 0, and fires only when it was not 0.`},
	{Name: opReturn, Revision: 1, Doc: `Removes a return with a status other than 0, or a guarded false. A computed status, as in return $? or a bare return after ||, becomes 0, and fires only when it was not 0.`},
	{Name: opCall, Revision: 1, Doc: `Removes a call to a helper that only refuses: a function that always ends in a failing exit, or that only reports and records a failure; an undefined die, fail, fatal, abort or bail; or one named in helpers. The inside of a helper is no site when each of its calls is one.`},
	{Name: opCollect, Revision: 1, Doc: `Removes a guarded assignment that records a failure for later: failed=1, ok=false, errors=$((errors+1)), errors+=("why"), cmd || rc=$?.`},
	{Name: opRequire, Revision: 1, Doc: `Lets a missing value through: ${VAR:?why} becomes ${VAR:-}, in an assignment or an argument of ":". The arguments of other commands are left alone, as there it is what keeps rm from the root folder.`},
	{Name: opErrexit, Revision: 1, Doc: `Drops -e or -o errexit from a set command or the #! line, so that the script carries on after a command fails. The other options stay.`},
	{Name: opPipefail, Revision: 1, Doc: `Drops -o pipefail from a set command or the #! line, so that only the last command of a pipeline can fail it. The other options stay.`},
}
