package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/review/llm"
)

const modelHelp = `The model is a command after --, which takes the request on standard input and
replies on standard output; or an API, with --provider, --url and --model; or the
config's [model]. A key comes from OPENAI_API_KEY or ANTHROPIC_API_KEY.`

// modelFlags adds the flags that choose a language model.
func modelFlags(command *cobra.Command, s *llm.Settings) {
	flags := command.Flags()
	flags.Func("provider", "the `KIND` of API: openai (also Ollama and llama.cpp) or anthropic", func(name string) error {
		if s.Provider = name; !slices.Contains(llm.Providers, name) {
			return errors.New("want one of " + strings.Join(llm.Providers, ", "))
		}
		return nil
	})
	flags.StringVar(&s.URL, "url", "", "the API's base `URL`")
	flags.StringVar(&s.Model, "model", "", "the model's `NAME`")
	flags.StringVar(&s.KeyVariable, "key-env", "", "take the key from the environment variable `NAME`")
	flags.Func("max-calls", fmt.Sprintf("make at most `N` calls, retries included (default %d)", llm.DefaultCalls), positive(&s.MaxCalls))
	flags.Func("max-tokens", "let a reply have `N` tokens, reasoning included (default: the server's own limit)", positive(&s.MaxTokens))
	flags.Func("call-timeout", "wait `D` for each reply (default 10m)", duration(&s.Timeout))
}

// takeModel returns the arguments before --, and stores those after it as the model's command.
func takeModel(command *cobra.Command, args []string, s *llm.Settings) []string {
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		// Keep an empty command non-nil, so that it is refused and does not fall back on the config.
		args, s.Command = args[:dash], append([]string{}, args[dash:]...)
	}
	return args
}
