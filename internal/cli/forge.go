package cli

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) forge() *cobra.Command {
	o := forge.Options{Seed: 1}
	command := &cobra.Command{
		Use:         "forge INPUT... -- COMMAND... {}",
		Annotations: map[string]string{readsFolders: "yes"},
		Short:       "Lie to a verifier, and find the checks that nobody wrote",
		Long: `Forge takes valid inputs and a verifier in any language, and tampers with
copies of them: JSON, JSON Lines, YAML, CSV, a JWT, JWS or DSSE, or a folder or
tar archive. Given several inputs, it also crosses their values.
{} stands for a copy's path. The verifier exits 0 to accept and 1 to refuse.

A field fails open if a false value is refused, but deleting, blanking, retyping
or re-casing it gets through. That, or any other forgery, is exit status 1.

The liar may be the issuer, so digests of one file in another are redone.`,
		Example: `  naysay forge bundle/ -- python3 verify.py {}
  naysay forge token.jwt --key test.pem -- ./check {}
  naysay forge token.jwt --key test.pem --against './old-check {}' -- ./check {}
  naysay forge ann.json bob.json -- ./request {}
  naysay forge report.json --fuzz 5000 --invariant './sane {} {output}' -- ./score {}
  naysay forge bundle/ --corpus fixtures -- python3 verify.py {}`,
		RunE: func(command *cobra.Command, args []string) error {
			if o.Inputs = args; command.ArgsLenAtDash() >= 0 {
				o.Inputs, o.Verifier.Command = args[:command.ArgsLenAtDash()], args[command.ArgsLenAtDash():]
			}
			switch {
			case len(o.Inputs) == 0 || slices.Contains(o.Inputs, ""):
				return errors.New("forge takes at least one valid input")
			case !hasInputMark(o.Verifier.Command):
				return errors.New("the verifier's command comes after --, with {} where the input's path goes")
			case o.Fuzz == 0 && (len(o.Invariants) > 0 || command.Flags().Changed("seed")):
				return errors.New("--invariant and --seed need --fuzz")
			case o.KeyFile != "" && (o.NoReseal || len(o.Resealer) > 0):
				return errors.New("--key signs by itself, so it does not go with --reseal")
			case o.Corpus == "" && len(in.request.Patterns) > 0:
				return errors.New("--sweep needs --corpus")
			}
			if command.Flags().Changed("seed") {
				in.err.Seed(o.Seed) // print it now, in case the run is interrupted
			}
			progress := in.startProgress()
			result, err := app.Forge(command.Context(), in.request, o)
			progress.Stop()
			if in.outcome = "verdict"; err == nil {
				in.document = &report.Document{Forge: result}
				in.finish(result, result.Invalid, result.Passed, func() { in.out.Forge(result) })
			}
			return err
		},
	}
	flags := command.Flags()
	flags.Func("reseal", "`HOW` to redo seals: auto, none, or a command that signs {} again (default auto)", func(text string) (err error) {
		if o.NoReseal, o.Resealer = text == "none", []string{}; text != "auto" && text != "none" {
			o.Resealer, err = words(text)
			if err == nil && !hasInputMark(o.Resealer) {
				err = errors.New("want auto, none, or a command with {} where the input's path goes")
			}
		}
		return err
	})
	flags.Func("key", "sign a JWT, JWS or DSSE envelope again with the test key in `FILE`", path(&o.KeyFile))
	flags.Func("against", "report only where a second verifier, a `COMMAND` with {}, disagrees", func(text string) (err error) {
		if o.Against, err = words(text); err == nil && !hasInputMark(o.Against) {
			err = errors.New("want a command with {} where the input's path goes")
		}
		return err
	})
	flags.Func("out", "write the findings under `DIR` (default: in naysay's cache)", path(&o.Out))
	flags.BoolVar(&o.Strict, "strict", false, "also fail on unbound fields and on crashes")
	flags.Func("accept-codes", "the `LIST` of exit statuses that accept (default 0)", exitCodes(&o.Verifier.AcceptCodes))
	flags.Func("refuse-codes", "the `LIST` of exit statuses that refuse (default 1)", exitCodes(&o.Verifier.RefuseCodes))
	fuzzFlags(flags, &o)
	flags.Func("corpus", "write refused tampers to `DIR` that catch the verifier's refusal sites", path(&o.Corpus))
	flags.Func("sweep", "choose the corpus by the sites that match `PATTERN` (default: all)", func(pattern string) error {
		in.request.Patterns = append(in.request.Patterns, pattern)
		return nil
	})
	in.limitFlags(command)
	in.reportFlag(command, false)
	return command
}

func fuzzFlags(flags *pflag.FlagSet, o *forge.Options) {
	flags.Func("fuzz", "also try `N` random inputs, for crashes, hangs and broken invariants", positive(&o.Fuzz))
	flags.Func("seed", "the `SEED` of those: a number, or random (default 1)", func(text string) (err error) {
		if text == "random" {
			o.Seed = uint64(rand.Uint32())
		} else if o.Seed, err = strconv.ParseUint(text, 10, 53); err != nil {
			return errors.New("want a whole number, or random")
		}
		return nil
	})
	flags.Func("invariant", "a `COMMAND` that exits 1 if the verifier's {output} is wrong for the input {}", func(text string) error {
		command, err := words(text)
		o.Invariants = append(o.Invariants, config.Invariant{Name: text, Command: command})
		return err
	})
}

func hasInputMark(command []string) bool {
	return slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, "{}") })
}

// words splits a command as a shell would. No shell runs it.
func words(text string) ([]string, error) {
	// Refuse a process substitution here, since shell.Fields would panic on it. It reports other syntax
	// errors itself.
	for word := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if word == nil {
			break
		}
		for node := range syntax.Preorder(word) {
			if _, ok := node.(*syntax.ProcSubst); ok {
				return nil, usage.Errorf("no shell runs the command, so it can hold no <(…)").WithHint("put it in a script, and name that")
			}
		}
	}
	command, err := shell.Fields(text, nil)
	if err == nil && len(command) == 0 {
		err = errors.New("want a command")
	}
	return command, err
}

func exitCodes(into *[]int) func(string) error {
	return func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			code, err := strconv.ParseUint(strings.TrimSpace(text), 10, 8)
			if err != nil || code == 126 || code == 127 {
				return errors.New("want numbers from 0 to 255, but not 126 or 127, by which a shell says that a program could not start")
			}
			*into = append(*into, int(code))
		}
		return nil
	}
}
