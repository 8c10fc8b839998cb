package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/usage"
)

// Forge lies to a verifier. What the options leave open comes from the config.
func Forge(ctx context.Context, request Request, options forge.Options) (*forge.Result, error) {
	return forgeWith(ctx, request, func(context.Context, *job) (forge.Options, error) { return options, nil })
}

func forgeWith(ctx context.Context, request Request, options func(context.Context, *job) (forge.Options, error)) (*forge.Result, error) {
	result := forge.NewResult([]string{})
	outcome, err := perform(ctx, "forge", request, func(ctx context.Context, j *job) error {
		o, err := options(ctx, j)
		if err != nil {
			return err
		}
		result = forge.NewResult(o.Verifier.Command)
		settings := j.config.Forge
		o.Dir, o.Scratch, o.Procs, o.Workers, o.Progress = j.Dir, scratch.Dir(j.newFolder()), j.procs, j.workers(), j.stopwatch
		o.Limits.Time, o.Limits.Memory = request.Timeout, request.MaxMemory
		o.Free, o.Invariants = settings.Free, slices.Concat(settings.Invariants, o.Invariants)
		v := &o.Verifier
		v.AcceptCodes, v.RefuseCodes = firstList(v.AcceptCodes, settings.AcceptCodes, []int{0}), firstList(v.RefuseCodes, settings.RefuseCodes, []int{1})
		if i := slices.IndexFunc(v.AcceptCodes, func(code int) bool { return slices.Contains(v.RefuseCodes, code) }); i >= 0 {
			return usage.Errorf("exit status %d would both accept and refuse", v.AcceptCodes[i]).WithHint("0 accepts and 1 refuses, unless other codes are named")
		}
		// An empty command is the user's "auto".
		if o.Resealer == nil && !o.NoReseal {
			o.Resealer = settings.Reseal
		} else if len(o.Resealer) == 0 {
			o.Resealer = nil
		}
		o.Out = cmp.Or(o.Out, findingsFolder(j.Dir, o))
		if err := j.checkOutputs(o); err != nil {
			return err
		}
		o.MustSteer = len(request.Patterns) > 0
		o.Steering = &steering{request: request, root: j.config.Root, dir: j.Dir, verifier: *v}
		return forge.Run(ctx, o, result)
	})
	if err != nil {
		return nil, err
	}
	if result.Valid, result.Invalid = outcome.Valid, outcome.Invalid; !result.Valid {
		// The instrument is in doubt, and so is everything that it said.
		invalid := forge.NewResult(result.Command)
		invalid.Invalid, invalid.Inputs, invalid.Controls, invalid.Timing = result.Invalid, result.Inputs, result.Controls, result.Timing
		return invalid, nil
	}
	return result, nil
}

func firstList[T any](lists ...[]T) []T {
	return lists[slices.IndexFunc(lists, func(list []T) bool { return list != nil })]
}

// checkOutputs refuses a folder for results in which forge would change an input, or could not write.
func (j *job) checkOutputs(o forge.Options) error {
	for flag, dir := range map[string]string{"--out": o.Out, "--corpus": o.Corpus} {
		if dir == "" {
			continue
		}
		if info, err := os.Stat(j.Resolve(dir)); err == nil && !info.IsDir() {
			return usage.Errorf("%s: %s is not a folder", flag, dir).WithHint("name a folder, or a path where one can be made")
		}
		for _, input := range o.Inputs {
			if scratch.Within(j.Resolve(input), j.Resolve(dir)) {
				return usage.Errorf("%s: %s lies in the input %s, which is never changed", flag, dir, input).WithHint("name a folder outside the inputs")
			}
			// The findings of an earlier run are cleared away.
			if flag == "--out" && forge.IsFinding(j.Resolve(dir), j.Resolve(input)) {
				return usage.Errorf("the input %s is one of the findings in %s, which a new run replaces", input, dir).WithHint("copy it elsewhere first")
			}
		}
	}
	return nil
}

// findingsFolder is the same for each run of one verifier on the same inputs.
func findingsFolder(dir string, o forge.Options) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", dir, o.Inputs, o.Verifier.Command))
	return filepath.Join(cmp.Or(cacheDir(), filepath.Join(os.TempDir(), "naysay-findings")), "forge", fmt.Sprintf("%.6x", key))
}
