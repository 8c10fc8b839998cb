package javascript

import (
	"bytes"
	"os"
	"slices"
	"strconv"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/trial"
)

// A journal is what the run-time scripts reported of a trial. They write it into the switch's hit log,
// where a hit is a line with a mutant's number. So each hit lies between the begin and end of its test.
type journal struct {
	hosted.Journal
	// running has the indexes in Tests of those that began and did not end.
	running []int
	// texts has the files and folders of the mirror that the tests may have read as text.
	texts []string
	// attached is set if the switch was read, and harness if node:test was loaded.
	attached, harness bool
	// reused is set if the runner's worker process had run earlier trials, and workerDone if it will run no more.
	// closeServer is set if the whole server must be closed.
	reused, workerDone, closeServer bool
}

func readJournal(path string) *journal {
	content, _ := os.ReadFile(path) // a run may be killed before it writes
	return parseJournal(content)
}

func parseJournal(content []byte) *journal {
	j, indexes := &journal{}, map[string]int{}
	flags := map[string]*bool{"attached": &j.attached, "harness": &j.harness, "reused": &j.reused, "workerDone": &j.workerDone, "closeServer": &j.closeServer}
	j.Parse(content, func(e hosted.Event) {
		if m, err := strconv.Atoi(string(bytes.TrimSpace(e))); err == nil && m >= 0 {
			j.hit(m)
			return
		}
		var name, result string
		var seconds float64
		switch kind := e.Kind(); {
		case kind == "begin" && e.Read(&name):
			// A name can come again: a test may be retried, or run by several of a runner's projects.
			if _, known := indexes[name]; !known {
				indexes[name], j.Tests = len(j.Tests), append(j.Tests, trial.Test{Name: name, Hits: map[int]int{}})
			}
			j.running = append(j.running, indexes[name])
		case kind == "end" && e.Read(&name, &result, &seconds):
			if at := slices.IndexFunc(j.running, func(i int) bool { return j.Tests[i].Name == name }); at >= 0 {
				j.End(&j.Tests[j.running[at]], result, seconds)
				j.running = slices.Delete(j.running, at, at+1)
			}
		case kind == "text" && e.Read(&name):
			j.texts = append(j.texts, name)
		case flags[kind] != nil:
			*flags[kind] = true
		}
	})
	if len(j.running) > 0 {
		j.Unfinished = j.Tests[j.running[0]].Name
	}
	return j
}

// hit credits a hit to every test that is running, since tests may run concurrently.
func (j *journal) hit(m int) {
	for _, i := range j.running {
		j.Tests[i].Hits[m]++
	}
	if len(j.running) == 0 {
		j.Outside[m]++
	}
}
