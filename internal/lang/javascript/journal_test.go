package javascript

import (
	"maps"
	"slices"
	"testing"
)

const sample = `["attached"]
3
["begin","a"]
4
["begin","b"]
5
["end","a","passed",0.5]
5
["end","b","skipped",0]
["skipped","c"]
["fail","d",true,"AssertionError: no","at d.js:1:1"]
["begin","a"]
4
["end","a","pas`

func TestJournal(t *testing.T) {
	j := parseJournal([]byte(sample))
	if len(j.Tests) != 2 || !maps.Equal(j.Tests[0].Hits, map[int]int{4: 2, 5: 1}) || !maps.Equal(j.Tests[1].Hits, map[int]int{5: 2}) || !maps.Equal(j.Outside, map[int]int{3: 1}) {
		t.Errorf("the hits are %+v, and %v outside", j.Tests, j.Outside)
	}
	if !j.attached || j.reused || j.Passed != 1 || !slices.Equal(j.Skipped, []string{"b", "c"}) || j.Unfinished != "a" || len(j.Failures) != 1 || !j.Failures[0].Assertion {
		t.Errorf("got %+v", j)
	}
}

func FuzzJournal(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, content []byte) {
		j := parseJournal(content)
		if name := j.Unfinished; j.Passed > 0 && len(j.Tests) == 0 {
			t.Errorf("%d passed, and %q is running, but none began", j.Passed, name)
		}
	})
}
