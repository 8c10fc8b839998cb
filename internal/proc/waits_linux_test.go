package proc

import (
	"testing"
	"time"
)

func TestOnlyAStuckTreeGetsTheShorterLimit(t *testing.T) {
	const setUp = "import asyncio, os, subprocess, threading, time\n"
	for code, want := range map[string]Stop{
		"while True: pass":                          OutOfTime,
		"threading.Event().wait()":                  OutOfTime,
		"threading.Event().wait(7200)":              OutOfTime,
		"asyncio.run(asyncio.sleep(7200))":          OutOfTime,
		"subprocess.run('cat', stdin=os.pipe()[0])": OutOfTime,
		"time.sleep(2)":                             NotStopped,
		"threading.Event().wait(2)":                 NotStopped,
		"asyncio.run(asyncio.sleep(2))":             NotStopped,
		"subprocess.run(['sleep', '2'])":            NotStopped,
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			family := NewFamily()
			defer family.Close()
			// Without the shorter limit, the test itself would run out of time.
			result, err := family.Run(t.Context(), Command{Args: []string{"python3", "-c", setUp + code}, Limits: Limits{Time: time.Hour, Stuck: time.Second}})
			if err != nil || result.Stopped != want || want == NotStopped && result.Code != 0 {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}
