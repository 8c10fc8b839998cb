package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/mcp"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) mcp() *cobra.Command {
	var without []string
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a coding agent, over standard input and output",
		Long: `Mcp serves the Model Context Protocol for the project in this folder. An agent can
sweep, read what survived, try a mutant, propose one, forge and verify. It cannot
accept a finding, exclude a site, pin or sign, nor name a path outside the folder.`,
		Example: `  naysay mcp --without propose_mutant

  In an agent's settings:
  {"mcpServers": {"naysay": {"command": "naysay", "args": ["mcp", "-C", "/path/to/project"]}}}`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := mcp.Serve(command.Context(), in.request, without, in.stdin, in.stdout); err != nil {
				in.err.Problem("the connection failed: "+err.Error(), "have an agent start naysay; `naysay mcp --help` shows the settings")
				in.code = exitInvalid
			}
			return nil
		},
	}
	in.sandboxFlag(command)
	command.Flags().Func("without", "leave out the tool with this `NAME`, such as propose_mutant, which runs the agent's code", func(name string) error {
		if without = append(without, name); !slices.Contains(mcp.Tools, name) {
			return usage.Errorf("no tool has that name").Suggest(name, mcp.Tools)
		}
		return nil
	})
	return command
}
