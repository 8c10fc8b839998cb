//go:build shared

package review

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

// holds reports whether got has all that want has.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range want {
			// A verdict that is in a finding has been applied.
			if key != "applied" && !holds(members[key], value) {
				return false
			}
		}
		return true
	case []any:
		elements, _ := got.([]any)
		for i := range want {
			if len(elements) != len(want) || !holds(elements[i], want[i]) {
				return false
			}
		}
		return len(elements) == len(want)
	}
	return reflect.DeepEqual(got, want)
}

func TestThePublishedDemo(t *testing.T) {
	read := func(name string, into any) string {
		text, err := os.ReadFile("../../../shared/data/review/" + name)
		must(t, err)
		must(t, json.Unmarshal(text, into))
		return string(text)
	}
	type given struct {
		Name, Finding string
		Reply         json.RawMessage
	}
	var inputs struct {
		Findings []given
		Later    []given `json:"later_replies"`
		Review   struct{ Finding, Decision, Reason, Actor string }
	}
	var want struct {
		Consolidation []any
		Pipeline      struct {
			Governed map[string]any
			Ledger   []map[string]any `json:"verdict_ledger"`
		}
	}
	read("verify-demo.json", &want)
	l, named := opened(t, t.TempDir()), map[string]*Finding{}
	imported(t, l, read("verify-demo.inputs.json", &inputs), noSources)
	var rules []string
	for i, g := range append(inputs.Findings, inputs.Later...) {
		if g.Finding == "" {
			g.Finding, named[g.Name] = g.Name, l.findings[i]
		}
		f, published := named[g.Finding], want.Pipeline.Ledger[i]
		err := says(l, f, string(g.Reply))
		if (err == nil) != published["applied"] || f.ID != published["finding_id"] {
			t.Errorf("%s: got %v, want %v", g.Name, err, published)
		}
		if err != nil {
			rules = append(rules, err.(*Refusal).Rule)
		}
	}
	_, err := l.Decide(named[inputs.Review.Finding], inputs.Review.Decision, inputs.Review.Actor, inputs.Review.Reason)
	must(t, err)
	var got [2][]any
	must(t, json.Unmarshal([]byte(l.state()), &got))
	for i, f := range l.findings {
		if row := want.Pipeline.Governed[f.ID]; row == nil || !holds(got[0][i], row) {
			t.Errorf("got %v\nwant %v", got[0][i], row)
		}
	}
	if len(l.findings) != len(want.Pipeline.Governed) || len(want.Pipeline.Ledger) != 9 || !reflect.DeepEqual(got[1], want.Consolidation) ||
		strings.Join(rules, " ") != "above-ceiling unusable-reply unproven-raise" {
		t.Error(len(l.findings), rules, got[1])
	}
}
