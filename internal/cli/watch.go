package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) watch() *cobra.Command {
	command := &cobra.Command{
		Use:   "watch [PATTERN...] [-- TEST ARGS]",
		Short: "Sweep on each save, and show which gaps opened or closed",
		Long: `Watch sweeps once, and again whenever you save a file of the project. Each
later sweep runs only what the edit could affect, and prints only the gaps that
it opened or closed. Patterns and arguments are those of sweep.

Press Ctrl-C to stop. The exit code is that of the last sweep that finished.`,
		Example: `  naysay watch
  naysay watch ./auth/... --report html=report.html
  naysay watch --ops all --diff origin/main`,
		RunE: func(command *cobra.Command, args []string) error {
			in.request.Patterns, in.code = in.takeArgs(command, args), exitInvalid
			w := &watching{invocation: in}
			return app.Watch(command.Context(), in.request, w.sweep)
		},
	}
	in.scopeFlags(command)
	in.trialFlags(command)
	in.methodFlags(command)
	in.gateFlags(command)
	in.allFlag(command)
	in.reportFlag(command, true)
	return command
}

// watching is the state of the command watch.
type watching struct {
	*invocation
	// last is the latest valid result.
	last *mutant.Result
	// finished is set once a sweep has ended by itself.
	finished bool
}

func (w *watching) sweep(ctx context.Context, request session.Request, saved []string) error {
	w.err.Saved(saved)
	progress := w.startProgress()
	request.Progress = w.request.Progress
	result, err := app.Sweep(ctx, request)
	progress.Stop()
	mistake, isMistake := errors.AsType[*usage.Error](err)
	switch {
	case ctx.Err() != nil:
		return nil
	case isMistake && w.finished:
		// The user may be halfway through an edit of the config.
		w.err.Problem(redact.Text(mistake.Message), redact.Text(mistake.Hint))
		w.code = exitUsage
		return nil
	case err != nil:
		return err
	}
	w.document = &report.Document{Sweep: result}
	w.finish(result, result.Invalid, result.Valid && result.Gate.Passed, func() {
		if result.Valid && w.last != nil {
			w.out.Changes(w.last, result, w.allChecks)
		} else if result.Valid {
			w.out.Sweep(result, w.allChecks)
		}
	})
	if !w.finished {
		w.err.Notice("watching for saves; Ctrl-C stops")
	}
	if w.finished = true; result.Valid {
		w.last = result
	}
	return w.out.Err()
}
