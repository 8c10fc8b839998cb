package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/evidence"
	"github.com/naysay/naysay/internal/evidence/bundle"
)

func (in *invocation) verify() *cobra.Command {
	var v evidence.Verification
	command := &cobra.Command{
		Use:         "verify PATH [-- TEST ARGS]",
		Annotations: map[string]string{readsFolders: "yes"},
		Short:       "Check that a bundle's claims follow from its evidence",
		Long: `Verify checks an evidence bundle in the VAC format: a folder or a tar archive.
It recomputes the manifest's numbers from the pinned files, and says which of
them it could not bind to any. It runs nothing from the bundle.

A receipt from "naysay sweep --receipt" is also checked as one. That shows it to
be consistent; --signers shows who vouches for it, and --source with --replay
whether it is true. A replay runs the tests of the source, as a sweep does.`,
		Example: `  naysay verify bundle.tar.gz --strict
  naysay verify receipt --signers allowed_signers --require-gate --min-score 0.9
  naysay verify receipt --source . --replay 20`,
		RunE: func(command *cobra.Command, args []string) error {
			switch args = in.takeArgs(command, args); {
			case len(args) != 1 || args[0] == "":
				return errors.New("verify takes one folder or archive")
			case v.Replay > 0 && v.Source == "":
				return errors.New("--replay needs --source, the checkout in which to run")
			case v.Replay == 0 && len(in.request.TestArgs) > 0:
				return errors.New("arguments after -- are for the tests of a --replay")
			}
			v.Path = args[0]
			progress := in.startProgress()
			result, err := evidence.Verify(command.Context(), in.request, v)
			progress.Stop()
			return in.finishBundle(result, err)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&v.Strict, "strict", false, "also refuse whatever is unbound")
	flags.Func("signers", "require a receipt signed by a key in `FILE`, in OpenSSH's allowed-signers format", path(&v.Signers))
	flags.BoolVar(&v.RequireGate, "require-gate", false, "require a receipt whose sweep passed its gate")
	flags.Func("min-score", "require a receipt in which the share of mutants caught is at least `X`", fraction(&v.MinScore))
	flags.Func("source", "require a receipt about the checkout in `DIR`", path(&v.Source))
	flags.Func("replay", "find the mutants again in the source, and rerun `N` of them", positive(&v.Replay))
	in.limitFlags(command)
	return command
}

func (in *invocation) finishBundle(result *bundle.Result, err error) error {
	if in.outcome = "verdict"; err == nil {
		in.finish(result, result.Invalid, result.OK, func() { in.out.Verification(result) })
	}
	return err
}
