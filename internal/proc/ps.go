package proc

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// psArgs has ps print the table that parsePS reads. Only macOS needs it, but
// it builds everywhere so that it is tested everywhere.
var psArgs = []string{"-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "rss=", "-o", "state=", "-o", "time="}

func parsePS(out string) []process {
	var table []process
	for line := range strings.Lines(out) {
		var p process
		var state, clock string
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &p.session, &p.memory, &state, &clock); err != nil || p.pid <= 0 {
			continue
		}
		p.memory <<= 10
		p.state = state[0]
		var seconds float64
		for part := range strings.SplitSeq(clock, ":") {
			n, _ := strconv.ParseFloat(part, 64)
			seconds = seconds*60 + n
		}
		p.cpu = time.Duration(seconds * float64(time.Second))
		table = append(table, p)
	}
	return table
}
