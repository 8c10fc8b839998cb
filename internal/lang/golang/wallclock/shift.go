// Package wallclock finds where Go code reads the wall clock, and patches the
// standard library so that the clock can be set ahead.
package wallclock

import (
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/naysay/naysay/internal/mutant"
)

// These are also spelt out in shift.go.txt.
const (
	// AheadVariable holds the offset, in seconds.
	AheadVariable = "NAYSAY_CLOCK_AHEAD"
	// SeenVariable names the folder in which processes record the time.
	SeenVariable = "NAYSAY_CLOCK_SEEN"
	seenLayout   = "20060102T150405"
)

//go:embed shift.go.txt
var shift []byte

var (
	modTime = regexp.MustCompile(`fs\.modTime = .*`)
	patches = []struct {
		file    string
		find    *regexp.Regexp
		replace string
	}{
		// The monotonic reading is left alone, and with it timers and sleeps.
		// Deadlines are measured from Now. A synctest bubble has no monotonic
		// reading, and keeps its own date.
		{"time/time.go", regexp.MustCompile(`func Now\(\) Time \{\s+sec, nsec, mono := \w+\(\)`), "$0; if mono != 0 { sec += int64(NaysayAhead / Second) }"},
		// The kernel dates files by the real clock, so package os translates both ways.
		{"os/stat_linux.go", modTime, "$0.Add(time.NaysayAhead)"},
		{"os/stat_darwin.go", modTime, "$0.Add(time.NaysayAhead)"},
		{"os/file_posix.go", regexp.MustCompile(`\bt\.UnixNano\(\)`), "t.Add(-time.NaysayAhead).UnixNano()"},
	}
)

// Files returns the overlay for the toolchain at goroot, by path. It holds no
// offset and no path, so go's build cache keeps what is built with it.
func Files(goroot string) (map[string][]byte, error) {
	files := map[string][]byte{filepath.Join(goroot, "src", "time", "zz_naysay.go"): shift}
	for _, patch := range patches {
		path := filepath.Join(goroot, "src", patch.file)
		source, err := os.ReadFile(path)
		if err != nil || len(patch.find.FindAllIndex(source, 2)) != 1 {
			return nil, mutant.Invalidf(mutant.ToolFailed, "naysay cannot set this toolchain's clock: %s is not as it expects", path).
				WithHint("update naysay, or choose another release of Go with GOTOOLCHAIN")
		}
		files[path] = patch.find.ReplaceAll(source, []byte(patch.replace))
	}
	return files, nil
}

// Seconds returns the value of AheadVariable that sets a child's clock this far ahead of ours. Ours is
// already ahead when `naysay clocks` runs naysay's own tests.
func Seconds(ahead time.Duration) string {
	own, _ := strconv.Atoi(os.Getenv(AheadVariable))
	return strconv.Itoa(own + int(ahead/time.Second))
}

// Seen returns the times that processes recorded in dir.
func Seen(dir string) (times []time.Time) {
	entries, _ := os.ReadDir(dir) // finding none fails the control
	for _, entry := range entries {
		t, _ := time.Parse(seenLayout, entry.Name())
		times = append(times, t)
	}
	return times
}
