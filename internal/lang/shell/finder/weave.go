package finder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/patch"
)

// These stand for the switch's folder until Weave knows it. Like patch.ID, they hold a byte that no script does.
const (
	homeMark           = "\x00home"
	backquotedHomeMark = "\x00backquoted"
)

// probe returns a word that notes a hit, and expands to what the switch asks for.
//
// It is a command substitution in a case's word, since that leaves variables,
// $@, $_ and PIPESTATUS alone, and its status trips neither set -e nor an ERR
// trap. It exits with the old $?, which bash would otherwise lose. "command"
// passes over the script's own functions, and "||" turns set -e off inside.
func probe(status, body string) string {
	if status != "" {
		status, body = " "+status, `case ${2-$1} in (0) ;; (*) `+body+`;; esac`
	}
	return `$({ command set -- "$?"` + status + `; ` + body + `; command exit "$1"; } 2>/dev/null || :)`
}

// hit must come last: if the script has closed its stdout, dash closes ours too after a redirection.
func hit(home string) string { return "command echo " + patch.ID + " >>" + home + "/hits" }

func answer(path, word string) string { return "command test -e " + path + " && command echo " + word }

// The opening parenthesis of each pattern is for old shells, which count them inside $( ).
const crashArm = " in (*crash) command exit 86;; "

// gate wraps a command, so that the switch can run another in its place.
func gate(from, to int, switchedOn, status string, backquoted bool) []patch.Patch {
	home := homeMark
	if backquoted {
		home = backquotedHomeMark
	}
	body := answer(home+"/on."+patch.ID, "on") + "; " + answer(home+"/crash."+patch.ID, "crash") + "; " + hit(home)
	return []patch.Patch{{Start: from, End: to, Before: "case " + probe(status, body) + crashArm + "(on) " + switchedOn + ";; (*) ", After: ";; esac"}}
}

// beaconText ends with the $? that it found. "&&" keeps that from set -e.
var beaconText = "case " + probe("", answer(homeMark+"/crash", "crash")+"; "+hit(homeMark)) + crashArm + `(*) (command exit "$?");; esac && :; `

// Weave returns a script with its mutants behind the switch in the folder home.
//
// When mutant N would make a difference, the script appends the line N to
// home/hits. It makes the edit if home/on.N exists, and exits with 86 if
// home/crash.N does. Before its first command it appends the number beacon,
// and exits with 86 if home/crash exists.
func Weave(source lang.Source, mutants []patch.Mutant, home string, beacon int) []byte {
	if tree, err := parseAnyDialect(source.Bytes); err == nil && len(tree.Stmts) > 0 {
		first := start(tree.Stmts[0])
		mutants = append([]patch.Mutant{{Number: beacon, Patches: []patch.Patch{{Start: first, End: first, Before: beaconText}}}}, mutants...)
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
