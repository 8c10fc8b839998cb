package sandbox

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// shown is the most blocked actions that a message names.
const shown = 3

// describe names the first few of some refused actions, as in "connect to 127.0.0.1:5432, or write /srv/a".
func describe(refused []mutant.Blocked) string {
	var all []string
	for _, b := range refused {
		text := strings.TrimSuffix(b.String(), " (refused)")
		if isLookup(b) {
			text = "look up a host's name"
		}
		if !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	if len(all) > shown {
		all = append(all[:shown], fmt.Sprintf("do %d more such things", len(all)-shown))
	}
	return strings.Join(all, ", or ")
}

func isLookup(b mutant.Blocked) bool {
	to, err := netip.ParseAddrPort(b.Target)
	return b.Action == mutant.Connect && err == nil && to.Port() == policy.DNSPort
}

// Explain takes the reason why a run with no mutant gave no score. If the sandbox refused that run anything, it
// adds this to the reason, and the lines of naysay.toml that would allow it. Any other error is returned as it is.
func (s *Sandbox) Explain(err error, blocked []mutant.Blocked) error {
	refused := mutant.Refused(blocked)
	if len(refused) == 0 || !mutant.HasReason(err, mutant.BaselineRed, mutant.BaselineFlaky, mutant.NoTests, mutant.BuildFailed, mutant.ControlFailed, mutant.ToolFailed) {
		return err
	}
	cause := mutant.AsInvalid(err)
	explained := mutant.Invalidf(mutant.BaselineBlocked, "%s; the sandbox did not let it %s", cause.Detail, describe(refused)).WithOutput(cause.Output)
	table := s.table(refused)
	if table == "" {
		return explained.WithHint("if that is needed, run naysay in a container with --sandbox off. If not: %s", cause.Hint)
	}
	return explained.WithHint("if that is needed, and is safe with a guard removed, put the lines below in naysay.toml. If not: %s\n%s", cause.Hint, table)
}

// narrow keeps a hint from opening the project's source, or a folder that holds the project, the home folder or a
// temporary folder. For a new file it names that file instead.
func (s *Sandbox) narrow(b mutant.Blocked) mutant.Blocked {
	if b.Action == mutant.Connect || b.Allow == "" {
		return b
	}
	precious := slices.Concat(s.policy.Personal, s.policy.Temporary, []string{s.policy.Project})
	if b.InProject && b.Allow != b.Target || slices.ContainsFunc(precious, policy.Paths{b.Allow}.Hold) {
		if b.Allow = ""; b.New {
			b.Allow = b.Target
		}
	}
	return b
}

// table returns the whole [sandbox] table that allows some refused actions too, or "" if it can allow none.
func (s *Sandbox) table(refused []mutant.Blocked) string {
	write, connect, missing, note := policy.Paths(slices.Clone(s.Write)), slices.Clone(s.Connect), "", ""
	for _, b := range refused {
		switch {
		case isLookup(b):
			note = "\n" + `# and in connect, each host that is looked up, as in "db.example.com:5432"`
		case b.Allow != "" && b.Action == mutant.Connect:
			connect = append(connect, b.Allow)
		case b.Allow != "":
			write = append(write, b.Allow)
			if b.New && b.Allow == b.Target {
				missing = "\n# and make those that do not exist yet, or they are ignored"
			}
		}
	}
	if len(write) == len(s.Write) && len(connect) == len(s.Connect) && note == "" {
		return ""
	}
	return "[sandbox]" + tomlList("write", write.Outermost()) + missing + tomlList("connect", slices.Compact(slices.Sorted(slices.Values(connect)))) + note
}

// tomlList returns a line break and a key with its list, or "" for an empty list.
func tomlList(key string, entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	var quoted []string
	for _, entry := range entries {
		text, _ := json.Marshal(entry) // a string in JSON is one in TOML too
		quoted = append(quoted, string(text))
	}
	return "\n" + key + " = [" + strings.Join(quoted, ", ") + "]"
}
