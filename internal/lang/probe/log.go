package probe

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/probe/woven"
)

// A Log, or hit log, replaces the switch for code that cannot map memory, such as a shell script. It is a
// set of files in one folder. If on.N or crash.N exists, mutant N has that mode. If crash exists, code must
// exit as it is loaded. Each hit appends the line N to the file hits, in which any other line marks the
// start or the end of a test.
type Log struct {
	file  *os.File
	modes []byte
	made  []string
	// Hits and Follows are as in a Reading, for all that has been drained.
	Hits, Follows map[int]int
	pending       bool
}

// CreateLog sets up a log in dir.
func CreateLog(dir string, settings Settings) (*Log, error) {
	l := &Log{modes: settings.Modes, Hits: map[int]int{}, Follows: map[int]int{}, made: []string{filepath.Join(dir, "hits")}}
	for m, mode := range settings.Modes {
		if name, set := map[byte]string{woven.On: "on.", woven.Crash: "crash."}[mode]; set {
			l.made = append(l.made, filepath.Join(dir, name+strconv.Itoa(m)))
		}
	}
	if settings.CrashInTest {
		l.made = append(l.made, filepath.Join(dir, "crash"))
	}
	var err error
	for _, path := range l.made {
		err = errors.Join(err, os.WriteFile(path, nil, 0o600))
	}
	if err == nil {
		l.file, err = os.Open(l.made[0])
	}
	if err != nil {
		l.Remove()
	}
	return l, err
}

// Path returns the path of the file of hits.
func (l *Log) Path() string { return l.made[0] }

// Drain returns the hits since it was last called.
func (l *Log) Drain() map[int]int {
	hits := map[int]int{}
	content, _ := io.ReadAll(l.file)
	for line := range strings.Lines(string(content)) {
		m, err := strconv.Atoi(strings.TrimSuffix(line, "\n"))
		if err != nil || m < 0 || m >= len(l.modes) {
			l.pending = false
			continue
		}
		hits[m]++
		l.Hits[m]++
		switch l.modes[m] {
		case woven.On:
			l.pending = true
		case woven.Count:
			if l.pending && l.Follows[m] == 0 {
				l.Follows[m] = len(l.Follows) + 1
			}
			l.pending = false
		}
	}
	l.pending = false
	return hits
}

// Remove deletes the log.
func (l *Log) Remove() {
	l.file.Close()
	for _, path := range l.made {
		os.Remove(path)
	}
}
