package proc

import (
	"slices"
	"strings"
	"testing"
	"time"
)

const psSample = `    1     0     1  13456 Ss     0:01.50
  PID  PPID  PGID    RSS STAT      TIME
  412     1   400      2 R+   120:00.25
  413   412
  414   412   400      0 Z     01:02:03`

func TestParsePS(t *testing.T) {
	want := []process{
		{pid: 1, parent: 0, session: 1, state: 'S', memory: 13456 << 10, cpu: 1500 * time.Millisecond},
		{pid: 412, parent: 1, session: 400, state: 'R', memory: 2 << 10, cpu: 2*time.Hour + 250*time.Millisecond},
		{pid: 414, parent: 412, session: 400, state: 'Z', cpu: time.Hour + 2*time.Minute + 3*time.Second},
	}
	if got := parsePS(psSample); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzParsePS(f *testing.F) {
	for _, seed := range []string{psSample, "", "1 2 3 4 S ::", "0 0 0 0 S 0", "-1 1 1 1 R 0:00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, out string) {
		table := parsePS(out)
		if len(table) > strings.Count(out, "\n")+1 {
			t.Errorf("more rows than lines: %+v", table)
		}
		for _, p := range table {
			if p.pid <= 0 {
				t.Errorf("to kill(2), pid %d means many processes", p.pid)
			}
		}
	})
}
