package finder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/patch"
)

// These are placeholders for the switch's folder, which Weave fills in. Like patch.ID they hold a NUL
// byte, which no script does.
const (
	homeMark           = "\x00home"
	backquotedHomeMark = "\x00backquoted"
)

// probe returns a shell word that runs body and expands to its output. If status is set, body runs
// only if that status is not 0.
//
// The word is a command substitution for use in "case WORD in". There it changes no variables, nor $@,
// $_ or PIPESTATUS, and its status trips neither set -e nor an ERR trap. It exits with the old $?,
// which bash would otherwise lose. "command" bypasses functions that the script defines, and "||"
// turns set -e off inside.
func probe(status, body string) string {
	if status != "" {
		status, body = " "+status, `case ${2-$1} in (0) ;; (*) `+body+`;; esac`
	}
	return `$({ command set -- "$?"` + status + `; ` + body + `; command exit "$1"; } 2>/dev/null || :)`
}

// hit returns the command that records that the mutant fired. It must be the last in a probe: if the
// script has closed its stdout, dash closes the probe's too after a redirection.
func hit(home string) string { return "command echo " + patch.ID + " >>" + home + "/hits" }

func answer(path, word string) string { return "command test -e " + path + " && command echo " + word }

// crashArm starts a case statement's arms. Each pattern has its optional opening parenthesis, because
// old shells need balanced ones inside $( ).
const crashArm = " in (*crash) command exit 86;; "

// wovenCommand returns the woven form of a command: a case statement that runs switchedOn if the mutant is on,
// and otherwise the original.
func wovenCommand(from, to int, switchedOn, status string, backquoted bool) []patch.Patch {
	home := homeMark
	if backquoted {
		home = backquotedHomeMark
	}
	body := answer(home+"/on."+patch.ID, "on") + "; " + answer(home+"/crash."+patch.ID, "crash") + "; " + hit(home)
	return []patch.Patch{{Start: from, End: to, Before: "case " + probe(status, body) + crashArm + "(on) " + switchedOn + ";; (*) ", After: ";; esac"}}
}

// loadedMarker goes before a script's first command, and records that the woven script was run. It
// restores $?, and its "&& :" keeps a non-zero $? from tripping set -e.
var loadedMarker = "case " + probe("", answer(homeMark+"/crash", "crash")+"; "+hit(homeMark)) + crashArm + `(*) (command exit "$?");; esac && :; `

// Weave returns a script with its mutants behind the switch in the folder home.
//
// When mutant N would make a difference, the script appends the line N to
// home/hits. It makes the edit if home/on.N exists, and exits with 86 if
// home/crash.N does. Before its first command it appends the number loaded,
// and exits with 86 if home/crash exists.
func Weave(source lang.Source, mutants []patch.Mutant, home string, loaded int) []byte {
	if tree, err := parseAnyDialect(source.Bytes); err == nil && len(tree.Stmts) > 0 {
		first := start(tree.Stmts[0])
		mutants = append([]patch.Mutant{{Number: loaded, Patches: []patch.Patch{{Start: first, End: first, Before: loadedMarker}}}}, mutants...)
	}
	quoted := quote(home)
	paths := strings.NewReplacer(homeMark, quoted, backquotedHomeMark, strings.NewReplacer(`\`, `\\`, "`", "\\`").Replace(quoted))
	var placed []patch.Mutant
	for _, m := range mutants {
		m.Patches = slices.Clone(m.Patches)
		for i := range m.Patches {
			m.Patches[i].Before = paths.Replace(m.Patches[i].Before)
		}
		placed = append(placed, m)
	}
	return patch.Apply(source.Bytes, placed, nil)
}

func quote(text string) string {
	return fmt.Sprintf("'%s'", strings.ReplaceAll(text, "'", `'\''`))
}
