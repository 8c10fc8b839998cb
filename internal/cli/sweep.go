package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) sweep() *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep [PATTERN...] [-- TEST ARGS]",
		Short: "Find the refusals that no test would miss",
		Long: `Sweep removes each refusal in turn and sees whether a test goes red.

Patterns choose what is mutated: files, folders, trees (./auth/...), globs or
import paths. The default is all Go, Python, JavaScript and TypeScript; shell
scripts and SQL files are swept when a pattern or the config names them. Any
test of the project may catch a mutant. Arguments after -- go to its runner.

Mutants run in a sandbox: they cannot change your files, or reach a service
that the tests did not start.`,
		Example: `  naysay sweep
  naysay sweep ./auth/... --min-score 0.9 --report html=report.html
  naysay sweep migrations ci/gate.sh
  naysay sweep --ops all --diff origin/main --ratchet
  naysay sweep --ops all --shard 2/8 --json shard-2.json
  naysay sweep --ops refusal,-refusal.pass -- -tags integration -short`,
		RunE: func(command *cobra.Command, args []string) error {
			in.request.Patterns = in.takeArgs(command, args)
			if err := in.checkReceipt(); err != nil {
				return err
			}
			progress := in.startProgress()
			result, err := app.Sweep(command.Context(), in.request)
			progress.Stop()
			return in.finishSweep(result, err)
		},
	}
	in.scopeFlags(command)
	in.trialFlags(command)
	in.methodFlags(command)
	in.gateFlags(command)
	r, flags := &in.request, command.Flags()
	flags.Func("budget", "stop after `D`, and show what was found, with no score", duration(&r.Budget))
	flags.BoolVar(&r.EachDetector, "each-detector", false, "also score each detector alone, and name the fixtures that flip nothing")
	flags.Func("shard", "judge only part `I/N` of the mutants, for \"naysay merge\"", func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		if positive(&r.Shard)(index) != nil || positive(&r.Shards)(count) != nil || r.Shard > r.Shards {
			return errors.New("want I/N, such as 2/8, where I counts from 1 to N")
		}
		return nil
	})
	in.allFlag(command)
	in.receiptFlags(command)
	in.reportFlag(command, true)
	return command
}

// gateFlags adds the flags that say what must be caught.
func (in *invocation) gateFlags(command *cobra.Command) {
	r, flags := &in.request, command.Flags()
	flags.Func("min-score", "pass if the share of mutants caught is at least `X` (default 1)", fraction(&r.MinScore))
	flags.BoolVar(&r.Unpinned, "unpinned", false, "go on although sites in naysay.lock are gone")
	flags.Func("diff", "judge only what has changed since the merge base with `REF`", gitRef(&r.Diff))
	flags.BoolVar(&r.Ratchet, "ratchet", false, `fail only on mutants that "naysay pin --uncaught" did not record`)
}

func (in *invocation) allFlag(command *cobra.Command) {
	command.Flags().BoolVar(&in.allChecks, "all", false, "print every check that has an uncaught mutant, and not only the ten worst")
}

func (in *invocation) receiptFlags(command *cobra.Command) {
	r, flags := &in.request, command.Flags()
	flags.Func("receipt", "record the sweep in `DIR`, as a bundle that \"naysay verify\" checks offline", path(&r.Receipt))
	flags.Func("key", "sign the receipt with the private SSH key in `FILE`", path(&r.Key))
}

func (in *invocation) checkReceipt() error {
	switch r := in.request; {
	case r.Key != "" && r.Receipt == "":
		return errors.New("--key signs a receipt, so it needs --receipt")
	case r.Shards > 0 && r.Receipt != "":
		return usage.Errorf("a shard gets no receipt, since it is not a whole sweep").WithHint("give --receipt to `naysay merge`")
	}
	return nil
}

func (in *invocation) finishSweep(result *mutant.Result, err error) error {
	if err == nil {
		in.document = &report.Document{Sweep: result}
		in.finish(result, result.Invalid, result.Valid && result.Gate.Passed, func() { in.out.Sweep(result, in.allChecks) })
	}
	return err
}
