package detector

import (
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/naysay/naysay/internal/proc"
)

// "go run" exits with status 1 whatever went wrong, which would read as a
// refusal. Its last line says how the program ended, if that ran at all.

func isGoRun(command []string) bool {
	if len(command) < 2 || filepath.Base(command[0]) != "go" {
		return false
	}
	return command[1] == "run" || len(command) > 3 && command[1] == "-C" && command[3] == "run"
}

// goRunEnd has no anchor in front, since the program may not have ended its own last line.
var goRunEnd = regexp.MustCompile(`(?:exit status (\d+)|(signal: [^:]+))$`)

// behindGoRun returns how the program itself ended, given the last line of standard error.
func behindGoRun(ended proc.Result, last string) proc.Result {
	if ended.Code <= 0 {
		return ended
	}
	switch match := goRunEnd.FindStringSubmatch(last); {
	case match == nil:
		ended.Code, ended.State = -1, "go run did not get as far as running it"
	case match[2] != "":
		ended.Code, ended.State = -1, match[2]
	default:
		ended.Code, _ = strconv.Atoi(match[1])
	}
	return ended
}
