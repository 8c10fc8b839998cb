package python

import (
	"os"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/trial"
)

// A journal is what _naysay_trial.py reported of a trial.
type journal struct {
	hosted.Journal
	// modules are the files that were imported, if the request had Watch set.
	modules []string
	// variables are those that were read. It may also have anyVariable.
	variables []string
	// texts has the base names of the files that were opened other than by an import. It may also have anyFile.
	texts []string
	// obstacle is the reason why a server refused to fork.
	obstacle string
	// workers is set if the project's settings ask for pytest-xdist's workers, and this run turned them off.
	workers bool
}

// anyFile in a journal's texts means that the tests started a process, which could have read any file.
const anyFile = "*"

func readJournal(path string) *journal {
	content, _ := os.ReadFile(path) // a run may be killed before it writes
	return parseJournal(content)
}

func parseJournal(content []byte) *journal {
	j := &journal{}
	lists := map[string]*[]string{"modules": &j.modules, "variables": &j.variables, "texts": &j.texts}
	j.Parse(content, func(e hosted.Event) {
		var hits [][2]int // pairs of a mutant and a count
		switch kind := e.Kind(); kind {
		case "begin":
			e.Read(&j.Unfinished)
		case "end":
			var result string
			var seconds float64
			if e.Read(&result, &seconds, &hits) {
				test := trial.Test{Name: j.Unfinished}
				if len(hits) > 0 {
					test.Hits = addHits(map[int]int{}, hits)
				}
				j.End(&test, result, seconds)
				j.Tests, j.Unfinished = append(j.Tests, test), ""
			}
		case "outside":
			e.Read(&hits)
			addHits(j.Outside, hits)
		case "obstacle":
			e.Read(&j.obstacle)
		case "workers":
			j.workers = true
		case "passed":
			j.Passed++
		case "modules", "variables", "texts":
			// These are appended, since each of pytest-xdist's workers reports its own.
			var paths []string
			e.Read(&paths)
			*lists[kind] = append(*lists[kind], paths...)
		}
	})
	return j
}

func addHits(to map[int]int, hits [][2]int) map[int]int {
	for _, hit := range hits {
		to[hit[0]] += hit[1]
	}
	return to
}
