// Package cli is the command line: flags in, exit code out, a file for each command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/naysay/naysay/internal/files/overwrite"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/version"
)

// The exit codes of every command.
const (
	exitPassed  = 0
	exitFailed  = 1
	exitUsage   = 2
	exitInvalid = 3
)

// An invocation is one run of the program.
type invocation struct {
	// allChecks has the text report print every check, and not only the worst.
	allChecks bool
	stdin     *os.File
	stdout    io.Writer
	out, err  *report.Terminal
	request   session.Request
	jsonPath  string
	reports   []wantedReport
	// inputs are the files that the command reads, which no output may replace.
	inputs overwrite.Inputs
	// document is what the reports show.
	document *report.Document
	// outcome names what the command produces, for the message "no OUTCOME" of an invalid run. It defaults
	// to "score".
	outcome string
	code    int
}

// Main runs a command line, and returns the exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	proc.PassOverToolEnvironment()
	ctx, stop := untilInterrupted()
	defer stop()
	in := &invocation{stdin: os.Stdin, stdout: stdout, out: report.NewTerminal(stdout), err: report.NewTerminal(stderr)}
	in.request.Version, in.request.Passphrase, in.request.Notice = version.Running().Version, in.err.AskPassphrase, in.err.Notice
	root := in.root()
	root.SetArgs(append([]string{}, args...))
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return in.code
	}
	mistake, ok := errors.AsType[*usage.Error](err)
	if !ok {
		mistake = usage.Errorf("%s", strings.TrimSpace(err.Error()))
	}
	in.err.Problem(redact.Text(mistake.Message), cmp.Or(redact.Text(mistake.Hint), "see `"+command.CommandPath()+" --help`"))
	return exitUsage
}

func (in *invocation) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "naysay",
		Short: "Prove that a project's checks can say no",
		Long: `naysay removes each refusal in your code, one at a time, and sees whether a
test notices. Start with "naysay sweep".

Exit codes: 0 measured and it holds; 1 measured and it does not; 2 wrong usage
or config; 3 the measurement is invalid, and there is no score.`,
		Example: `  naysay init
  naysay sweep
  naysay sweep --ops all --diff origin/main`,
		Version:       in.request.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		// With no command, print the help and fail, so that a script with a missing argument does not
		// pass.
		RunE: func(command *cobra.Command, _ []string) error {
			command.SetOut(command.ErrOrStderr())
			in.code = exitUsage
			return command.Help()
		},
		PersistentPreRunE: in.check,
	}
	root.SetOut(in.stdout) // must come before addCompletion, which captures the writer
	flags := root.PersistentFlags()
	flags.StringVarP(&in.request.Dir, "dir", "C", ".", "run as if started in `DIR`")
	flags.FuncP("jobs", "j", "run `N` trials at once (default: one per processor)", upTo(maxWorkers, &in.request.Workers))
	flags.StringVar(&in.jsonPath, "json", "", "write the result to `FILE`, or with - to standard output")
	root.SetVersionTemplate("{{" + strconv.Quote(version.Running().String()) + "}}\n")
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(in.init(), in.sweep(), in.fix(), in.watch(), in.list(), in.show(), in.pin(), in.merge(), in.report(), in.clocks(), in.forge(), in.prove(), in.verify(), in.seal(), in.registry(), in.review(), in.adversary(), in.mcp(), in.version())
	addHelp(root)
	addCompletion(root)
	return root
}

// startProgress shows the request's progress on standard error, until the caller stops it.
func (in *invocation) startProgress() *report.Progress {
	progress := in.err.StartProgress()
	in.request.Progress = progress
	return progress
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		if cause, ok := errors.AsType[*usage.Error](err); ok {
			return &usage.Error{Message: err.Error(), Hint: cause.Hint}
		}
		return err
	}
	if unknown.GetSpecifiedShortnames() != "" {
		return usage.Errorf("%v", err).WithHint("arguments for the tests go after --, as in `naysay sweep -- -race`")
	}
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	return usage.Errorf("%v", err).Suggest("--"+unknown.GetSpecifiedName(), known)
}

// untilInterrupted returns a context that is cancelled by a signal. Later signals are ignored, so that
// they cannot interrupt the clean-up.
func untilInterrupted() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		select {
		case received := <-signals:
			cancel(mutant.Invalidf(mutant.Interrupted, "stopped by a signal (%v)", received))
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel(nil)
	}
}
