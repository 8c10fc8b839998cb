package main

import (
	"fmt"
	"os/exec"
	"strings"
)

// groupMemory returns the resident bytes of a process group.
func groupMemory(pgid int) int64 {
	var total int64
	out, _ := exec.Command("ps", "-A", "-o", "pgid=", "-o", "rss=").Output()
	for line := range strings.Lines(string(out)) {
		var group int
		var kib int64
		if _, err := fmt.Sscan(line, &group, &kib); err == nil && group == pgid {
			total += kib << 10
		}
	}
	return total
}
