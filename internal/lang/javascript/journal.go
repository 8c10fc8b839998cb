package javascript

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/trial"
)

// A journal is what the scripts said of a trial. It shares the trial's log, so
// the hits of all processes lie between the lines of the tests that caused them.
type journal struct {
	tests []trial.Test
	// running has the tests that began and did not end, by their places in tests.
	running  []int
	passed   int
	skipped  []string
	failures []failure
	outside  map[int]int
	// texts has the files and folders of the mirror that the tests may have read as text.
	texts []string
	// attached says that the switch was read, and harness that node:test was loaded.
	attached, harness bool
	// reused says that the process had run other trials. It will run no more if
	// it is spent, and if retire is set, nor may the server.
	reused, spent, retire bool
}

type failure struct {
	test, text, place string
	assertion         bool
}

// readJournal reads as far as it can: a run may be killed before it writes, or in the middle of a line.
func readJournal(path string) *journal {
	content, _ := os.ReadFile(path)
	return parseJournal(content)
}

func parseJournal(content []byte) *journal {
	j := &journal{outside: map[int]int{}}
	flags := map[string]*bool{"attached": &j.attached, "harness": &j.harness, "reused": &j.reused, "spent": &j.spent, "retire": &j.retire}
	places := map[string]int{}
	for line := range bytes.Lines(content) {
		if m, err := strconv.Atoi(string(bytes.TrimSpace(line))); err == nil && m >= 0 {
			j.hit(m)
			continue
		}
		var event, name string
		read := func(fields ...any) bool { return json.Unmarshal(line, new(append([]any{&event}, fields...))) == nil }
		switch kind, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`["`)), []byte(`"`)); string(kind) {
		case "begin":
			if !read(&name) {
				continue
			}
			// A test may be retried, or run by several of a runner's projects.
			if _, known := places[name]; !known {
				places[name], j.tests = len(j.tests), append(j.tests, trial.Test{Name: name, Hits: map[int]int{}})
			}
			j.running = append(j.running, places[name])
		case "end":
			var fate string
			var seconds float64
			if read(&name, &fate, &seconds) {
				j.end(name, fate, time.Duration(seconds*float64(time.Second)))
			}
		case "fail":
			var f failure
			if read(&f.test, &f.assertion, &f.text, &f.place) {
				j.failures = append(j.failures, f)
			}
		case "skipped":
			if read(&name) {
				j.skipped = append(j.skipped, name)
			}
		case "text":
			if read(&name) {
				j.texts = append(j.texts, name)
			}
		default:
			if flag := flags[string(kind)]; flag != nil {
				*flag = true
			}
		}
	}
	return j
}

// hit is put down to all tests that are under way, since tests may run side by side.
func (j *journal) hit(m int) {
	for _, i := range j.running {
		j.tests[i].Hits[m]++
	}
	if len(j.running) == 0 {
		j.outside[m]++
	}
}

func (j *journal) end(name, fate string, elapsed time.Duration) {
	at := slices.IndexFunc(j.running, func(i int) bool { return j.tests[i].Name == name })
	if at < 0 {
		return
	}
	test := &j.tests[j.running[at]]
	j.running = slices.Delete(j.running, at, at+1)
	if test.Elapsed, test.Skipped = test.Elapsed+elapsed, fate == "skipped"; test.Skipped {
		j.skipped = append(j.skipped, name)
	} else if fate == "passed" {
		j.passed++
	}
}

// unfinished returns the test that was under way at the end, or "".
func (j *journal) unfinished() string {
	if len(j.running) == 0 {
		return ""
	}
	return j.tests[j.running[0]].Name
}

// fill adds the tests to an outcome, whose hits outside them are so far those of other languages.
func (j *journal) fill(outcome *trial.Outcome, run *lang.Run) {
	for _, test := range j.tests {
		run.OfMutants(test.Hits)
	}
	maps.Copy(j.outside, outcome.Outside)
	outcome.Tests, outcome.Outside, outcome.Passed, outcome.Skipped = j.tests, run.OfMutants(j.outside), j.passed, j.skipped
	outcome.Attached = j.attached
}
