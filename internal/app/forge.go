package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/own"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Forge lies to a verifier. What the options leave open comes from the config.
func Forge(ctx context.Context, request session.Request, options forge.Options) (*forge.Result, error) {
	return forgeWith(ctx, request, func(context.Context, *session.Session) (forge.Options, error) { return options, nil })
}

// ForgeOwn is Forge for a verifier that is part of the project, named by its detector or its path. It is for
// callers that may not supply a command to run.
func ForgeOwn(ctx context.Context, request session.Request, inputs []string, verifier string) (*forge.Result, error) {
	return forgeWith(ctx, request, func(ctx context.Context, sess *session.Session) (forge.Options, error) {
		return own.Options(ctx, sess, inputs, verifier)
	})
}

func forgeWith(ctx context.Context, request session.Request, options func(context.Context, *session.Session) (forge.Options, error)) (*forge.Result, error) {
	result := forge.NewResult([]string{})
	outcome, err := session.Perform(ctx, "forge", request, func(ctx context.Context, sess *session.Session) error {
		o, err := options(ctx, sess)
		if err != nil {
			return err
		}
		result = forge.NewResult(o.Verifier.Command)
		settings := sess.Config.Forge
		o.Dir, o.Scratch, o.Workers, o.Progress = sess.Dir, scratch.Dir(sess.NewFolder()), sess.WorkerCount(), sess.Stopwatch
		o.Template = &workspace.Template{Root: sess.Dir, Scratch: sess.Temp, Procs: sess.Procs}
		defer sess.Contain(o.Template)()
		o.Limits.Time, o.Limits.Memory = request.Timeout, request.MaxMemory
		o.Free, o.Optional, o.Invariants = settings.Free, settings.Optional, slices.Concat(settings.Invariants, o.Invariants)
		v := &o.Verifier
		v.AcceptCodes, v.RefuseCodes = firstList(v.AcceptCodes, settings.AcceptCodes, []int{0}), firstList(v.RefuseCodes, settings.RefuseCodes, []int{1})
		if i := slices.IndexFunc(v.AcceptCodes, func(code int) bool { return slices.Contains(v.RefuseCodes, code) }); i >= 0 {
			return usage.Errorf("exit status %d would both accept and refuse", v.AcceptCodes[i]).WithHint("0 accepts and 1 refuses, unless other codes are named")
		}
		// An empty command stands for --reseal auto, which overrides the config, as a key does.
		if o.Resealer == nil && !o.NoReseal && o.KeyFile == "" {
			o.Resealer = settings.Reseal
		} else if len(o.Resealer) == 0 {
			o.Resealer = nil
		}
		o.Out = cmp.Or(o.Out, o.DefaultOut(session.CacheDir(), sess.Dir))
		if err := o.CheckOutputs(sess.Resolve); err != nil {
			return err
		}
		o.MustProbe = len(request.Patterns) > 0
		o.CorpusBuilder = own.NewSweeper(request, sess, *v)
		return forge.Run(ctx, o, result)
	})
	if err != nil {
		return nil, err
	}
	if result.Valid, result.Invalid = outcome.Valid, outcome.Invalid; !result.Valid {
		// The run is invalid, so nothing that it found can be trusted.
		invalid := forge.NewResult(result.Command)
		invalid.Sandbox, invalid.Against = outcome.Sandbox, result.Against
		invalid.Invalid, invalid.Inputs, invalid.Controls, invalid.Timing = result.Invalid, result.Inputs, result.Controls, result.Timing
		return invalid, nil
	}
	return result, nil
}

func firstList[T any](lists ...[]T) []T {
	return lists[slices.IndexFunc(lists, func(list []T) bool { return list != nil })]
}
