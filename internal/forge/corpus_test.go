package forge

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// A fakeBuilder is a CorpusBuilder with one fixture, which fires one site.
type fakeBuilder struct {
	CorpusBuilder
	probing, catching error
	caught            map[string]string
}

func (s fakeBuilder) Probe(context.Context, Fixtures) (map[string][]string, int, error) {
	return map[string][]string{"fixture": {"site"}}, 2, s.probing
}

func (s fakeBuilder) Catch(context.Context, Fixtures, []string) (map[string]string, error) {
	return s.caught, s.catching
}

func TestACorpusHasAScoreOnlyIfASweepGaveOne(t *testing.T) {
	caught := map[string]string{"site": "fixture"}
	for want, s := range map[string]fakeBuilder{
		"[fixture] 1 of 2": {caught: caught},
		"no probes":        {caught: caught, probing: errors.New("no probes")},
		"a red control":    {caught: caught, catching: errors.New("a red control")},
		"no tamper catches any of the sites in scope": {},
	} {
		template := workspacetest.Template(t, "", sandbox.Options{Off: true})
		chosen, score, err := newRunner(t.Context(), Options{CorpusBuilder: s, Template: template, Scratch: template.Scratch}, NewResult(nil)).chooseByProbes(Fixtures{Refused: []string{"fixture"}, Valid: []string{"valid"}}, nil)
		got := fmt.Sprint(err)
		if score != nil {
			got = fmt.Sprint(chosen, score.Caught, " of ", score.Scored)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
