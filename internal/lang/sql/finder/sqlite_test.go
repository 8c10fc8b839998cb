package finder

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"testing"
)

// admitted prints, for each schema, the numbers of the rows that it lets in.
const admitted = `
import json, sqlite3, sys
job = json.load(sys.stdin)
def admits(db, row):
    try:
        db.execute(row)
        return True
    except sqlite3.IntegrityError:
        return False
    finally:
        db.rollback()
def load(schema):
    db = sqlite3.connect(":memory:")
    db.executescript("PRAGMA foreign_keys = ON;" + schema)
    return [i for i, row in enumerate(job["rows"]) if admits(db, row)]
json.dump([load(schema) for schema in job["schemas"]], sys.stdout)
`

func TestEachMutantLoadsAndAdmitsOnlyItsOwnRow(t *testing.T) {
	schema := read(t, "testdata/sqlite.sql")
	source, job := find(t, schema), map[string][]string{"schemas": {schema}}
	for _, match := range regexp.MustCompile(`-- admits (.*)`).FindAllStringSubmatch(schema, -1) {
		job["rows"] = append(job["rows"], match[1])
	}
	want := [][]int{{}}
	for i, site := range source.Sites {
		job["schemas"], want = append(job["schemas"], edited(source, site)), append(want, []int{i})
	}
	input, _ := json.Marshal(job)
	python := exec.Command("python3", "-c", admitted)
	python.Stdin = bytes.NewReader(input)
	output, err := python.CombinedOutput()
	var got [][]int
	if err != nil || json.Unmarshal(output, &got) != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if len(source.Sites) != len(job["rows"]) || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("of %d rows, got %v, want %v", len(job["rows"]), got, want)
	}
}
