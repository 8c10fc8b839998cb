package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// groupMemory returns the resident bytes of a process group.
func groupMemory(pgid int) int64 {
	// Fields of proc_pid_stat(5), counted from the one after the command's name.
	const groupField, pagesField = 2, 21

	var total int64
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		data, _ := os.ReadFile(path) // The process may be gone.
		stat := string(data)
		fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
		if len(fields) > pagesField && fields[groupField] == strconv.Itoa(pgid) {
			pages, _ := strconv.ParseInt(fields[pagesField], 10, 64)
			total += pages * int64(os.Getpagesize())
		}
	}
	return total
}
