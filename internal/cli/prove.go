package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/report"
)

func (in *invocation) prove() *cobra.Command {
	o := app.ProveOptions{Sized: in.err.UniverseSize}
	command := &cobra.Command{
		Use:   "prove MODEL.toml",
		Short: "Walk every state within some bounds, and see whether a dishonest one is accepted",
		Long: `Prove lists the instances of a JSON Schema, and checks that whatever a verifier
accepts, an oracle calls honest. Each is a command in any language that reads one
state per line, and answers true or false per line. They run in the model's folder.

  universe = "state.schema.json"
  verifier = ["python3", "model.py", "verifier"]
  honest   = ["python3", "model.py", "honest"]
  # bridge = [...]   the real code, if verifier is only a model of it

  [controls]         # two or more verifiers that are unsound on purpose
  trusting    = ["python3", "model.py", "trusting"]
  claims-only = ["python3", "model.py", "claims-only"]

A counterexample is exit status 1. A run that could not have found one is 3.`,
		Example: `  naysay prove model.toml --json certificate.json
  naysay prove model.toml --check certificate.json`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("prove takes one model")
			}
			o.Model = args[0]
			progress := in.startProgress()
			proof, err := app.Prove(command.Context(), in.request, o)
			if progress.Stop(); err != nil {
				return err
			}
			in.outcome, in.document = "proof", &report.Document{Certificate: proof.Certificate}
			in.finish(proof.Certificate, proof.Problem, proof.Proved && proof.Drift == nil, func() { in.out.Certificate(proof.Certificate) })
			if proof.Drift != nil {
				in.err.Problem(proof.Drift.Error(), "if that is intended, write it again with --json")
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.Func("check", "also fail unless `FILE` holds this very certificate", path(&o.Check))
	flags.Func("max-states", fmt.Sprintf("walk a universe of up to `N` states (default %d)", app.DefaultMaxStates), func(text string) (err error) {
		if o.MaxStates, err = strconv.ParseUint(strings.NewReplacer(",", "", "_", "").Replace(text), 10, 53); err != nil || o.MaxStates == 0 {
			return errors.New("want a whole number from 1 to 2^53")
		}
		return nil
	})
	flags.Func("timeout", fmt.Sprintf("give up on a predicate that neither reads nor answers for `D` (default %s)", app.DefaultStall), duration(&in.request.Timeout))
	flags.Func("max-memory", "stop a predicate that takes more than `SIZE`, such as 4GiB", size(&in.request.MaxMemory))
	in.reportFlag(command, false)
	return command
}
