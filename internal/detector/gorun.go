package detector

import (
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/naysay/naysay/internal/proc"
)

// "go run" exits with status 1 however the program failed, so a crash would look like a refusal. The real
// exit status is in its last line of standard error, unless the program never started.

func isGoRun(command []string) bool {
	if len(command) < 2 || filepath.Base(command[0]) != "go" {
		return false
	}
	return command[1] == "run" || len(command) > 3 && command[1] == "-C" && command[3] == "run"
}

// goRunEnd matches that last line. It has no ^, since the program's own output may lack a final newline.
var goRunEnd = regexp.MustCompile(`(?:exit status (\d+)|(signal: [^:]+))$`)

// programResult returns how the program itself ended, given the last line of standard error.
func programResult(ended proc.Result, last string) proc.Result {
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
