package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mcp"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review/llm"
)

var completionExamples = map[string]string{
	"bash":       "  source <(naysay completion bash)",
	"zsh":        "  source <(naysay completion zsh)",
	"fish":       "  naysay completion fish | source",
	"powershell": "  naysay completion powershell | Out-String | Invoke-Expression",
}

// addCompletion adds cobra's completion command, and registers completions for every flag and argument.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	command, _, _ := root.Find([]string{"completion"})
	command.Example = completionExamples["bash"]
	// By default cobra prints help and exits 0 if no shell is named, and the caller would source that as
	// the script.
	command.RunE = func(*cobra.Command, []string) error {
		return errors.New("completion takes bash, zsh, fish or powershell")
	}
	for _, shell := range command.Commands() {
		shell.Example = completionExamples[shell.Name()]
	}
	completeTree(root)
}

func completeTree(command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_ = command.RegisterFlagCompletionFunc(flag.Name, valuesOf(flag)) // fails only for a flag registered twice
	})
	if command.ValidArgsFunction == nil {
		command.ValidArgsFunction = argumentsOf(command)
	}
	for _, sub := range command.Commands() {
		completeTree(sub)
	}
}

var (
	anyFile   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
)

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func endingIn(extension string) cobra.CompletionFunc {
	return cobra.FixedCompletions([]string{extension}, cobra.ShellCompDirectiveFilterFileExt)
}

// valuesOf returns a flag's completion, chosen by its name, or else by the placeholder in its help, such
// as DIR.
func valuesOf(flag *pflag.Flag) cobra.CompletionFunc {
	switch flag.Name {
	case "ops":
		return completeOperators
	case "lang":
		return oneOf(languages.Names()...)
	case "format":
		return oneOf(formatNames(true, "")...)
	case "report":
		return completeReport(strings.Contains(flag.Usage, "FORMAT"))
	case "provider":
		return oneOf(llm.Providers...)
	case "without":
		return oneOf(mcp.Tools...)
	case "reseal":
		return oneOf("auto", "none")
	case "ci":
		return oneOf("github")
	}
	switch value, _ := pflag.UnquoteUsage(flag); value {
	case "DIR":
		return anyFolder
	case "FILE", "PATTERN", "COMMAND":
		return anyFile
	}
	return cobra.NoFileCompletions
}

// argumentsOf returns the completion for a command's arguments, chosen by its usage line.
func argumentsOf(command *cobra.Command) cobra.CompletionFunc {
	_, arguments, _ := strings.Cut(command.Use, " ")
	switch first, _, _ := strings.Cut(arguments, " "); strings.Trim(first, "[].") {
	case "RESULT.json", "SHARD.json":
		return endingIn("json")
	case "MODEL.toml":
		return endingIn("toml")
	case "DIR":
		return anyFolder
	case "", "build|check":
		return cobra.NoFileCompletions
	case "ID":
		return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		}
	}
	return anyFile
}

// completeOperators completes the last item of a comma-separated list of operators.
func completeOperators(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	start := strings.LastIndexByte(typed, ',') + 1
	if strings.HasPrefix(typed[start:], "-") {
		start++
	}
	lists := []string{typed[:start] + "all"}
	for _, op := range languages.Operators() {
		lists = append(lists, typed[:start]+mutant.Family(op.Name), typed[:start]+op.Name)
	}
	lists = slices.DeleteFunc(lists, func(list string) bool { return !strings.HasPrefix(list, typed) })
	return slices.Compact(slices.Sorted(slices.Values(lists))), cobra.ShellCompDirectiveNoFileComp
}

// completeReport completes FORMAT=, and leaves the file to the shell.
func completeReport(sweeps bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return formatNames(sweeps, "="), cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	}
}

func formatNames(sweeps bool, suffix string) (names []string) {
	for _, format := range report.Formats {
		if sweeps || format.AnyResult {
			names = append(names, format.Name+suffix)
		}
	}
	return names
}
