//go:build release

package release

import (
	"strings"
	"testing"
)

// complete prints what bash would offer at the end of the line in $1. Like bash, it makes a word of each =.
const complete = `source /usr/share/bash-completion/bash_completion || exit
source <("$0" completion bash)
COMP_LINE="$0 $1" COMP_POINT=${#COMP_LINE} COMP_TYPE=9
read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
[[ $1 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
__start_naysay 2>/dev/null
echo "${COMPREPLY[*]}"`

func testBash(t *testing.T, naysay string) {
	dir := t.TempDir()
	for _, name := range []string{"shard.json", "shard.txt", "src/a.go"} {
		write(t, dir+"/"+name, "")
	}
	for line, want := range map[string]string{
		"swe":                          "sweep",
		"review dec":                   "decide",
		"sweep --ops all,-refusal.ret": `all\,-refusal.return`,
		"sweep --lang=py":              "python",
		"sweep --report sa":            "sarif=",
		"report --format m":            "markdown",
		"merge sh":                     "shard.json",
		"sweep -C s":                   "src",
	} {
		if got := strings.TrimSpace(run(t, 0, dir, "bash", "--norc", "-c", complete, naysay, line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
