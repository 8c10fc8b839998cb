package selfproof

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/prove"
)

type members = map[string]json.RawMessage

// A liar is an issuer. It makes a whole bundle of a state, with every hash and all the prose in order.
type liar struct {
	// sweep and manifests come from real receipts: one whose gate was missed, and one whose gate passed.
	sweep     members
	manifests map[bool]members

	// recent has the last few bundles, since each predicate asks for the same one.
	mu     sync.Mutex
	recent map[prove.JSON]issued
}

type issued struct {
	files  map[string][]byte
	strict bool
}

func newLiar(t *testing.T) *liar {
	l := &liar{manifests: map[bool]members{}, recent: map[prove.JSON]issued{}}
	hash := strings.Repeat("a", 64)
	for _, passed := range []bool{false, true} {
		// An exclusion and a ratchet bring the limitations that any state may need.
		result := &mutant.Result{
			Score: &mutant.Score{}, Gate: &mutant.Gate{Passed: passed, Ratchet: &mutant.Score{}}, Exclusions: []mutant.Exclusion{{}},
			Scope: mutant.Scope{Patterns: []string{"."}, Operators: []mutant.Operator{}, Tags: []string{}, TestArgs: []string{}, Languages: []string{}},
			Files: []mutant.File{{Path: "a.go", SHA256: hash}, {Path: "b.go", SHA256: hash}},
		}
		for _, name := range []string{"baseline", "code-loaded", "can-go-red", "still-green"} {
			result.Controls = append(result.Controls, mutant.Control{Name: name, Passed: true})
		}
		dir := t.TempDir()
		if err := receipt.Write(dir, receipt.Record(result, receipt.Source{Commit: hash, Root: hash, Dir: ".", Config: "."}, mutant.Asked{}, "v1"), "example/toy", nil); err != nil {
			t.Fatal(err)
		}
		read := func(name string) members {
			content, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			var compact bytes.Buffer
			_ = json.Compact(&compact, content)
			return split(compact.Bytes())
		}
		l.sweep, l.manifests[passed] = read("sweep.json"), read("vac.json")
	}
	return l
}

// split returns nil for anything but an object.
func split(text []byte) (m members) {
	_ = json.Unmarshal(text, &m)
	return m
}

// joined leaves out what is nil.
func joined(m members) []byte {
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if m[key] != nil {
			parts = append(parts, slices.Concat([]byte(`"`+key+`":`), m[key]))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
}

const prose = `{"claim":{"capability":"it counts","scope":"these rows","limitations":["a toy"]},"subject":{"kind":"agent","id":"toy","version":{"v":"a"}},
"protocol":{"issuer":"example/toy","issuer_commit":"abc","task":"count","grading":"exact","control_policy":"none","hashes":{"task":"abc"}},
"replay":{"issuer_commit":"abc","commands":["true"],"expected":"the same"}}`

var plainManifest = split([]byte(prose))

func (l *liar) issue(state prove.JSON) (files map[string][]byte, strict bool) {
	l.mu.Lock()
	b, ok := l.recent[state]
	l.mu.Unlock()
	if !ok {
		b = l.build(split([]byte(state)))
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(l.recent) > 1000 {
			clear(l.recent)
		}
		l.recent[state] = b
	}
	return b.files, b.strict
}

func (l *liar) build(state members) issued {
	manifest := maps.Clone(plainManifest)
	manifest["vac_version"], manifest["results"] = state["vac_version"], state["results"]
	if state["sweep.json"] != nil {
		state["sweep.json"], manifest = l.receipt(split(state["sweep.json"]), state["results"])
	}
	files, pins := map[string][]byte{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(state)) {
		if strings.HasSuffix(name, ".json") {
			files[name], pins = state[name], append(pins, fmt.Sprintf(`{"path":%q,"sha256":"%x"}`, name, sha256.Sum256(state[name])))
		}
	}
	manifest["evidence"] = []byte("[" + strings.Join(pins, ",") + "]")
	files["vac.json"] = joined(manifest)
	return issued{files, string(state["strict"]) == "true"}
}

// receipt gives each mutant an edit, a witness and an excuse, as its status needs. Unless the
// state has its own results, the manifest repeats the stated score.
func (l *liar) receipt(stated members, results []byte) (sweep []byte, manifest members) {
	var rows []json.RawMessage
	_ = json.Unmarshal(stated["mutants"], &rows)
	excused := []string{}
	for i := range rows {
		if row := split(rows[i]); row != nil {
			maps.Copy(row, split(fmt.Appendf(nil, `{"id":"m%d","file":"%c.go","line":1,"col":1,"start":0,"end":2,"original":"no","replacement":"yes","operator":"refusal.return",
				"reason":"a reason","witness":{"detector":"tests","test":"TestNo","kind":"assertion","output":"no"}}`, i, 'a'+i)))
			if rows[i] = joined(row); string(row["status"]) == `"excluded"` {
				excused = append(excused, fmt.Sprintf(`{"source":"a.go:1:1","reason":"dead code","mutants":["m%d"]}`, i))
			}
		}
	}
	all := maps.Clone(l.sweep)
	all["score"], all["gate"], all["exclusions"] = nil, nil, []byte("["+strings.Join(excused, ",")+"]")
	maps.Copy(all, stated)
	all["mutants"], _ = json.Marshal(rows)
	manifest = maps.Clone(l.manifests[string(split(stated["gate"])["passed"]) == "true"])
	if results == nil {
		// What the sweep leaves out, a verifier might read as 0.
		numbers := members{"caught": []byte("0"), "scored": []byte("0"), "mutants": fmt.Append(nil, len(rows))}
		for name, number := range split(stated["score"]) {
			if number[0] >= '0' && number[0] <= '9' {
				numbers[name] = number
			}
		}
		results = bytes.ReplaceAll(manifest["results"], []byte(`{"caught":0,"mutants":0,"scored":0}`), joined(numbers))
	}
	manifest["results"] = results
	return joined(all), manifest
}
