package app

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// Shown is a sweep of one mutant.
type Shown struct {
	*mutant.Result
	// Output is what the tests printed in the mutant's last trial.
	Output string `json:"output" redact:""`
	// Source is the mutant's file, as it is on disk.
	Source []byte `json:"-"`
}

// Show runs one mutant alone. The id may be cut short.
func Show(ctx context.Context, request Request, id string, evenExcluded bool) (*Shown, error) {
	shown := &Shown{}
	request.Ops, request.Workers, request.NoCache = []string{"all"}, 1, true
	result, err := perform(ctx, "show", request, func(ctx context.Context, j *job) error {
		err := j.find(ctx)
		all := j.result.Mutants
		j.result.Mutants, j.result.Exclusions = all[:0:0], j.result.Exclusions[:0]
		if err != nil {
			return err
		}
		m, err := byID(all, id)
		if err != nil {
			return err
		}
		if m.Status == mutant.Excluded && !evenExcluded {
			return usage.Errorf("the mutant %s is excluded, and may not be safe to run: %s", m.ID, m.Reason).WithHint("a person can run it with `naysay show`")
		}
		j.result.Mutants = []*mutant.Mutant{m}
		if shown.Source, err = os.ReadFile(filepath.Join(j.Dir, m.File)); err != nil {
			return err
		}
		m.Verdict = mutant.Verdict{}
		return j.judgeSome(ctx, j.result.Mutants, lang.Narrowing{ToMutants: true}, func(_ int, output string) { shown.Output = output })
	})
	shown.Result = result
	return shown, err
}

func byID(all []*mutant.Mutant, id string) (*mutant.Mutant, error) {
	var found []*mutant.Mutant
	for _, m := range all {
		if id != "" && strings.HasPrefix(m.ID, strings.ToLower(id)) {
			found = append(found, m)
		}
	}
	switch len(found) {
	case 0:
		return nil, usage.Errorf("no mutant here has the id %q", id).
			WithHint("`naysay list` gives the ids; one changes when its refusal or its guard does. For a shell script or an SQL file, give its path after the id")
	case 1:
		return found[0], nil
	}
	return nil, usage.Errorf("%d mutants have an id that starts with %q", len(found), id).WithHint("give more of it")
}
