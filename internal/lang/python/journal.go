package python

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/trial"
)

// A journal is what the runner's script said of a trial.
type journal struct {
	tests []trial.Test
	// running is the test that began and did not end.
	running  string
	passed   int
	skipped  []string
	failures []failure
	outside  map[int]int
	// modules and read are the files that were imported and opened, if the order asked.
	modules, read []string
	// texts has the base names of those that were opened other than by an import, or anyFile.
	texts []string
	// obstacle is why a server would not fork.
	obstacle string
	// workers is set if the settings start pytest-xdist's workers, and the run had none.
	workers bool
}

// anyFile says that the tests started a process, whose reads are unknown.
const anyFile = "*"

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
	for line := range bytes.Lines(content) {
		var event, name string
		var hits [][2]int
		read := func(fields ...any) bool { return json.Unmarshal(line, new(append([]any{&event}, fields...))) == nil }
		switch kind, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`["`)), []byte(`"`)); string(kind) {
		case "begin":
			read(&j.running)
		case "end":
			var fate string
			var seconds float64
			if read(&fate, &seconds, &hits) {
				j.end(fate, time.Duration(seconds*float64(time.Second)), hits)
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
		case "outside":
			read(&hits)
			addHits(j.outside, hits)
		case "obstacle":
			read(&j.obstacle)
		case "workers":
			j.workers = true
		case "passed":
			j.passed++
		case "modules", "read", "texts":
			// Each of pytest-xdist's workers adds its own.
			var paths []string
			list := map[string]*[]string{"modules": &j.modules, "read": &j.read, "texts": &j.texts}[string(kind)]
			read(&paths)
			*list = append(*list, paths...)
		}
	}
	return j
}

func (j *journal) end(fate string, elapsed time.Duration, hits [][2]int) {
	test := trial.Test{Name: j.running, Skipped: fate == "skipped", Elapsed: elapsed}
	if len(hits) > 0 {
		test.Hits = map[int]int{}
		addHits(test.Hits, hits)
	}
	if fate == "passed" {
		j.passed++
	} else if test.Skipped {
		j.skipped = append(j.skipped, test.Name)
	}
	j.tests, j.running = append(j.tests, test), ""
}

func addHits(to map[int]int, hits [][2]int) {
	for _, hit := range hits {
		to[hit[0]] += hit[1]
	}
}

// fill adds the tests to an outcome, whose hits outside them are so far those that the script did not see.
func (j *journal) fill(outcome *trial.Outcome, run *lang.Run) {
	for _, test := range j.tests {
		run.OfMutants(test.Hits)
	}
	for m, n := range outcome.Outside {
		j.outside[m] += n
	}
	outcome.Tests, outcome.Outside, outcome.Passed, outcome.Skipped = j.tests, run.OfMutants(j.outside), j.passed, j.skipped
}
