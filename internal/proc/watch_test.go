package proc

import (
	"os"
	"slices"
	"testing"
	"time"
)

func TestActiveClock(t *testing.T) {
	const ms = time.Millisecond
	type sample struct {
		wall time.Duration
		load
	}
	working := func(wall, cpu time.Duration) sample { return sample{wall, load{cpu: cpu, runnable: true}} }
	for name, c := range map[string]struct {
		samples []sample
		want    time.Duration
	}{
		"computing":                    {[]sample{working(50*ms, 50*ms), working(50*ms, 100*ms)}, 100 * ms},
		"sleeping":                     {[]sample{{wall: tick}, {wall: tick}, {wall: tick}}, 3 * tick},
		"waiting for a processor":      {[]sample{working(time.Hour, 0), working(time.Hour, 0)}, 0},
		"given a tenth of a processor": {[]sample{working(100*ms, 10*ms), working(100*ms, 20*ms)}, 20 * ms},
		"on many processors":           {[]sample{working(50*ms, 400*ms)}, 50 * ms},
		"sampled late":                 {[]sample{{wall: time.Hour}}, 2 * tick},
		"a child's time is lost":       {[]sample{working(50*ms, 40*ms), working(50*ms, 0), working(50*ms, 10*ms)}, 50 * ms},
		"suspended":                    {[]sample{{tick, load{suspended: true}}}, tick / 10},
		"computing, partly suspended":  {[]sample{{50 * ms, load{cpu: 50 * ms, runnable: true, suspended: true}}}, 50 * ms},
	} {
		var clock activeClock
		for _, s := range c.samples {
			clock.advance(s.wall, s.load)
		}
		if clock.spent != c.want {
			t.Errorf("%s: charged %v, want %v", name, clock.spent, c.want)
		}
	}
}

func TestTree(t *testing.T) {
	const n = 1 << 24 // above any real pid
	table := []process{
		{pid: n + 4, parent: n + 3, session: n + 3}, // below a child that left the session
		{pid: n, parent: 1, session: n},
		{pid: n + 1, parent: 1, session: n}, // an orphan
		{pid: n + 2, parent: n, session: n, state: 'Z'},
		{pid: n + 3, parent: n + 1, session: n + 3},
		{pid: n + 5, parent: 1, session: n + 5},
		{pid: n + 6, parent: 0, session: 0}, // a kernel thread
		{pid: os.Getpid(), parent: n, session: n},
	}
	for leader, want := range map[int][]int{n: {n, n + 1, n + 3, n + 4}, n + 5: {n + 5}, n + 9: nil, 0: nil} {
		var got []int
		for _, p := range tree(table, leader, "") {
			got = append(got, p.pid)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("tree of %d = %v, want %v", leader, got, want)
		}
	}
}
