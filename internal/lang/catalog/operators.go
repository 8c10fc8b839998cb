package catalog

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// Operators returns the operators that the scripts of a finder declare. A
// declaration is a comment at the start of a line, above the code that finds
// the operator's sites. Its other lines are the help:
//
//	# Operator logic.not, revision 1.
//	# Drops a "not".
//
// marker starts a comment in the scripts' language. Operators panics at a
// malformed declaration, since the scripts are part of the program.
func Operators(scripts fs.FS, marker string) (all []mutant.Operator) {
	marker += " "
	// The scripts are embedded, so reading them cannot fail.
	_ = fs.WalkDir(scripts, ".", func(path string, _ fs.DirEntry, _ error) error {
		source, _ := fs.ReadFile(scripts, path)
		for _, declaration := range strings.Split(string(source), "\n"+marker+"Operator ")[1:] {
			var op mutant.Operator
			op.Name, declaration, _ = strings.Cut(declaration, ",")
			heading, rest, _ := strings.Cut(declaration, "\n")
			for line := range strings.Lines(rest) {
				help, ok := strings.CutPrefix(line, marker)
				if !ok {
					break
				}
				op.Doc += strings.TrimSpace(help) + "\n"
			}
			op.Doc = strings.TrimSpace(op.Doc)
			if _, err := fmt.Sscanf(heading, " revision %d.", &op.Revision); err != nil || op.Doc == "" {
				panic(fmt.Sprintf(`%s: an operator needs "Operator NAME, revision N." and then its help: %.40q`, path, op.Name))
			}
			all = append(all, op)
		}
		return nil
	})
	return all
}
