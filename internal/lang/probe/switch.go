package probe

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"github.com/naysay/naysay/internal/lang/probe/woven"
)

// Settings are what a trial tells its processes.
type Settings struct {
	// Modes has one of woven's modes for each mutant.
	Modes       []byte
	Tests       int
	Recording   bool
	CrashInTest bool
}

// A Switch is the file that one trial's processes share. Each trial gets a new one, so that a process left
// over from one trial cannot write into the next.
type Switch struct {
	file     *os.File
	settings Settings
	layout   woven.Layout
}

// Create makes a switch at path.
func Create(path string, settings Settings) (*Switch, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	s := &Switch{file, settings, woven.LayoutOf(len(settings.Modes), settings.Tests, settings.Recording)}
	head := make(words, 4*s.layout.Hits)
	head.set(woven.Mutants, len(settings.Modes))
	head.set(woven.Tests, settings.Tests)
	if settings.Recording {
		head.set(woven.Recording, 1)
	}
	if settings.CrashInTest {
		head.set(woven.CrashInTest, 1)
	}
	copy(head[4*s.layout.Modes:], settings.Modes)
	_, err = file.Write(head)
	if err := errors.Join(err, file.Truncate(4*int64(s.layout.Words))); err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// Remove deletes the switch.
func (s *Switch) Remove() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// A Reading is what a trial's processes recorded.
type Reading struct {
	Attached, CodeLoaded bool
	// Current is the serial test that was running at the end, or -1.
	Current int
	// Hits has the mutants that fired: how often if they were counted, else 1.
	Hits map[int]int
	// Follows ranks the refusals that fired straight after a mutant that was on.
	Follows map[int]int
	Tests   []TestReading
	// Outside has the hits that belong to no test. It needs Recording.
	Outside map[int]int
}

// A TestReading is the record of one top-level test.
type TestReading struct {
	// State is one of woven's states.
	State   int
	Elapsed time.Duration
	// Hits needs Recording.
	Hits map[int]int
}

// Read returns the record so far.
func (s *Switch) Read() (*Reading, error) {
	l, mutants := s.layout, len(s.settings.Modes)
	w := make(words, 4*l.Matrix)
	if _, err := s.file.ReadAt(w, 0); err != nil {
		return nil, err
	}
	r := &Reading{
		Attached:   w.get(woven.Attached) != 0,
		CodeLoaded: w.get(woven.CodeLoaded) != 0,
		Current:    w.get(woven.Current) - 1,
		Hits:       w.nonZero(l.Hits, mutants),
		Follows:    w.nonZero(l.Follows, mutants),
		Tests:      make([]TestReading, s.settings.Tests),
	}
	for i := range r.Tests {
		r.Tests[i] = TestReading{State: w.get(l.States + i), Elapsed: time.Duration(w.get(l.Micros+i)) * time.Microsecond}
	}
	if !s.settings.Recording {
		return r, nil
	}
	// The matrix can be large and is mostly holes, so read it a row at a time.
	row := make(words, 4*mutants)
	for i := range len(r.Tests) + 1 {
		if _, err := s.file.ReadAt(row, 4*int64(l.Matrix+i*mutants)); err != nil {
			return nil, err
		}
		if i == 0 {
			r.Outside = row.nonZero(0, mutants)
		} else {
			r.Tests[i-1].Hits = row.nonZero(0, mutants)
		}
	}
	return r, nil
}

// Drain returns the hits that belong to no test, and clears them. It needs Recording.
func (s *Switch) Drain() (map[int]int, error) {
	row, at := make(words, 4*len(s.settings.Modes)), 4*int64(s.layout.Matrix)
	if _, err := s.file.ReadAt(row, at); err != nil {
		return nil, err
	}
	hits := row.nonZero(0, len(s.settings.Modes))
	clear(row)
	_, err := s.file.WriteAt(row, at)
	return hits, err
}

type words []byte

func (w words) get(i int) int    { return int(binary.NativeEndian.Uint32(w[4*i:])) }
func (w words) set(i, value int) { binary.NativeEndian.PutUint32(w[4*i:], uint32(value)) }

func (w words) nonZero(first, count int) map[int]int {
	found := map[int]int{}
	for i := range count {
		if value := w.get(first + i); value != 0 {
			found[i] = value
		}
	}
	return found
}
