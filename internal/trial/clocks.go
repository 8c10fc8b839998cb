package trial

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// ReadClocks returns an [Outcome]'s Clocks from a file to which each process
// has appended the time that it saw, in seconds since 1970.
func ReadClocks(path string) (clocks []time.Time) {
	seen, _ := os.ReadFile(path)
	for field := range strings.FieldsSeq(string(seen)) {
		seconds, _ := strconv.ParseFloat(field, 64)
		clocks = append(clocks, time.Unix(int64(seconds), 0))
	}
	return clocks
}
