// Bench checks naysay from the outside: its verdicts against plain test runs,
// and its speed against an edit-build-test cycle and against other tools.
//
// It uses the standard library and naysay's command line only, so that a
// mistake in the engine cannot also be a mistake here. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// A command is one benchmark. Adding one takes a file and a line in commands.
type command struct {
	name, summary string
	// setup declares the command's own flags and returns what runs once they are parsed.
	setup func(*flag.FlagSet) runFunc
}

type runFunc func(ctx context.Context, b *bench, subjects []subject) error

var commands = []command{
	{"oracle", "compare a sweep's verdicts with plain go test, pytest or Vitest", oracleCommand},
	{"fill", "memoise the oracle's answers ahead of a sweep", fillCommand},
	{"ratio", "time a sweep against one edit-build-test cycle", ratioCommand},
	{"rivals", "time a sweep against the oracle and other mutation testers", rivalsCommand},
	{"loop", "time an unchanged sweep and a one-line --diff, in cycles", loopCommand},
	{"edits", "count the runs of a sweep after an edit, against a cold sweep's", editsCommand},
	{"watch", "time naysay watch from a new test to its verdict, in cycles", watchCommand},
	{"hangs", "measure what a mutant that hangs costs a worker", hangsCommand},
	{"weave", "measure how much the weave slows tight loops", weaveCommand},
	{"shards", "measure what a shard costs, fixed and for each mutant", shardsCommand},
	{"scale", "measure a sweep's time and memory on large subjects", scaleCommand},
}

// These errors choose the exit code. Any other means that nothing valid was measured.
var (
	errDoesNotHold = errors.New("failed")
	errUsage       = errors.New("wrong usage")
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	b := &bench{stdout: stdout, stderr: stderr}
	err := dispatch(ctx, b, args)
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	b.logf("bench: %v", err)
	switch {
	case errors.Is(err, errDoesNotHold):
		return 1
	case errors.Is(err, errUsage):
		return 2
	}
	return 3
}

func dispatch(ctx context.Context, b *bench, args []string) error {
	usage := "bench COMMAND [FLAGS] SUBJECT...\n"
	for _, c := range commands {
		if len(args) > 0 && args[0] == c.name {
			return c.run(ctx, b, args[1:])
		}
		usage += fmt.Sprintf("  %-7s %s\n", c.name, c.summary)
	}
	return fmt.Errorf("%w: %sA subject is %s. COMMAND -h lists the flags", errUsage, usage, subjectChoices())
}

func (c command) run(ctx context.Context, b *bench, args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(b.stderr)
	b.declare(flags)
	body := c.setup(flags)

	// Parse stops at the first subject, and flags may follow it.
	var subjects []subject
	for {
		if err := flags.Parse(args); err != nil {
			return fmt.Errorf("%w: %w", errUsage, err)
		}
		if flags.NArg() == 0 {
			break
		}
		s, err := findSubject(flags.Arg(0))
		if err != nil {
			return err
		}
		subjects = append(subjects, s)
		args = flags.Args()[1:]
	}
	if len(subjects) == 0 {
		return fmt.Errorf("%w: name a subject: %s", errUsage, subjectChoices())
	}
	if b.jobs < 1 {
		return fmt.Errorf("%w: -j must be at least 1", errUsage)
	}

	if err := b.prepare(ctx); err != nil {
		return err
	}
	defer removeTree(b.temp) //nolint:errcheck // A leftover temporary folder changes no result.
	return body(ctx, b, subjects)
}
