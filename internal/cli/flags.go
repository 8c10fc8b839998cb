package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang/languages"
)

// scopeFlags adds the flags that choose the mutants.
func (in *invocation) scopeFlags(command *cobra.Command) {
	r, flags := &in.request, command.Flags()
	flags.Func("ops", "use this `LIST` of families and operators; -name takes one away (default refusal)", func(list string) error {
		r.Ops = append(r.Ops, strings.Split(list, ",")...)
		return nil
	})
	flags.StringVar(&r.Language, "lang", "", "mutate only the language with this `NAME`: "+strings.Join(languages.Names(), ", "))
}

// trialFlags adds the flags that say how tests are run.
func (in *invocation) trialFlags(command *cobra.Command) {
	in.skipFlag(command)
	in.limitFlags(command)
}

// skipFlag adds the flag that leaves tests out.
func (in *invocation) skipFlag(command *cobra.Command) {
	r := &in.request
	command.Flags().Func("skip", "leave out the tests that match `REGEXP`", func(expr string) error {
		if r.Skip != "" {
			r.Skip += "|"
		}
		r.Skip += expr
		_, err := regexp.Compile(expr)
		return err
	})
}

// sandboxFlag adds the flag that turns the sandbox off.
func (in *invocation) sandboxFlag(command *cobra.Command) {
	command.Flags().Func("sandbox", "`on|off`; with off, mutated code can change your files and reach any service (default on)", func(text string) error {
		if in.request.NoSandbox = text == "off"; text != "on" && text != "off" {
			return errors.New("want on or off")
		}
		return nil
	})
}

// limitFlags adds the flags that contain and stop a test run.
func (in *invocation) limitFlags(command *cobra.Command) {
	in.sandboxFlag(command)
	r, flags := &in.request, command.Flags()
	flags.Func("timeout", "stop a test run after `D`, such as 30s (default: from the baseline)", duration(&r.Timeout))
	flags.Func("max-memory", "stop a test run that takes more than `SIZE`, such as 4GiB (default: from the baseline)", size(&r.MaxMemory))
}

// methodFlags adds the flags that trade time for certainty.
func (in *invocation) methodFlags(command *cobra.Command) {
	r, flags := &in.request, command.Flags()
	flags.BoolVar(&r.Quick, "quick", false, "do not confirm survivors against whole suites; a few may then be wrong")
	flags.BoolVar(&r.NoGroups, "no-groups", false, "confirm each survivor and each kill in a whole-suite run of its own")
	flags.BoolVar(&r.NoCache, "no-cache", false, "neither use nor store cached verdicts")
}

// takeArgs returns the arguments before --, and stores those after it as the test arguments.
func (in *invocation) takeArgs(command *cobra.Command, args []string) []string {
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		args, in.request.TestArgs = args[:dash], args[dash:]
	}
	return args
}

// path parses a path flag. It refuses an empty value, so that an unset shell variable cannot turn a check
// off.
func path(into *string) func(string) error {
	return func(text string) error {
		if *into = text; text == "" {
			return errors.New("want a path")
		}
		return nil
	}
}

// gitRef parses a git ref flag. It refuses an empty value, so that an unset shell variable cannot silently
// change what is swept.
func gitRef(into *string) func(string) error {
	return func(ref string) error {
		if *into = ref; ref == "" {
			return errors.New("want a branch, a tag or a commit")
		}
		return nil
	}
}

func duration(into *time.Duration) func(string) error {
	return func(text string) (err error) {
		if *into, err = time.ParseDuration(text); err != nil || *into <= 0 {
			return errors.New("want a time above zero, such as 90s or 10m")
		}
		return nil
	}
}

func positive(into *int) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return errors.New("want a whole number from 1")
		}
		return nil
	}
}

func size(into *int64) func(string) error {
	return func(text string) (err error) {
		*into, err = config.ParseSize(text)
		return err
	}
}

func fraction(into **float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if *into = &value; err != nil || !(0 <= value && value <= 1) {
			return errors.New("want a fraction from 0 to 1, such as 0.9")
		}
		return nil
	}
}

const maxWorkers = 1024

func upTo(limit int, into *int) func(string) error {
	return func(text string) error {
		if positive(into)(text) != nil || *into > limit {
			return fmt.Errorf("want a whole number from 1 to %d", limit)
		}
		return nil
	}
}
