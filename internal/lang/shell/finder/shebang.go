package finder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
)

// shebang matches a #! line that names a shell. Its group is the shell's arguments.
var shebang = regexp.MustCompile(`^#![ \t]*(?:\S*/(?:env(?:[ \t]+(?:-\S+|\w+=\S*))*|busybox)[ \t]+)?(?:\S*/)?(?:sh|bash|dash|ash|m?ksh|ksh93)((?:[ \t][^\r\n]*)?)(?:\r|\n|$)`)

// IsScript reports whether a file is a shell script, by its name or its first bytes.
func IsScript(path string, head []byte) bool {
	return slices.Contains([]string{".sh", ".bash", ".ksh"}, strings.ToLower(filepath.Ext(path))) ||
		shebang.Match(textfile.SkipBOM(head))
}

// shebangSites returns the sites of the options on the #! line. They have no woven form, since the
// kernel reads that line before the script can ask the switch.
func shebangSites(content []byte) (sites []lang.Site) {
	at := shebang.FindSubmatchIndex(content)
	if at == nil {
		return nil
	}
	for _, o := range options {
		if rest, found := o.dropFrom(strings.Fields(string(content[at[2]:at[3]]))); found {
			sites = append(sites, lang.Site{
				Operator: o.operator, Start: at[2], End: at[3], Check: at[2], Fingerprint: "#!",
				Replacement: strings.Join(append([]string{""}, rest...), " "),
			})
		}
	}
	return sites
}
