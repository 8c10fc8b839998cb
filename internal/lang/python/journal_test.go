package python

import (
	"fmt"
	"testing"
)

const sampleJournal = `["outside", [[3, 2]]]
["skipped", "test_db.py"]
["begin", "a"]
["end", "passed", 0.5, [[1, 1], [1, 1]]]
["begin", "b"]
["fail", "b", true, "no", "t.py:3"]
["end", "failed", 0.25, []]
["begin", "c"]
["end", "pas`

func TestAJournalIsReadAsFarAsItGoes(t *testing.T) {
	j := parseJournal([]byte(sampleJournal))
	got := fmt.Sprint(j.Tests, j.Passed, j.Skipped, j.Failures, j.Outside, j.Unfinished)
	if want := "[{a false 500ms map[1:2]} {b false 250ms map[]}] 1 [test_db.py] [{b no t.py:3  true}] map[3:2]c"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzJournal(f *testing.F) {
	f.Add([]byte(sampleJournal))
	f.Fuzz(func(t *testing.T, content []byte) {
		if j := parseJournal(content); j.Passed > len(j.Tests) {
			t.Errorf("%d of %d tests passed", j.Passed, len(j.Tests))
		}
	})
}
