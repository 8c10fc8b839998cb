package review

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/usage"
)

func (f file) forge(b *Batch) error {
	var result forge.Result
	if err := f.decode(&result); err != nil {
		return err
	}
	if result.Forgeries == nil {
		return usage.Errorf(`%s has no list of "forgeries", so it cannot show that any is gone`, f.name).WithHint("write it again with `naysay forge --json`")
	}
	tool, inputs := "naysay forge --", map[string]bool{}
	for _, arg := range result.Command {
		tool += " " + path.Clean(arg)
	}
	for _, input := range result.Inputs {
		file, _ := f.sources(path.Clean(cmp.Or(input, &forge.Input{}).Path))
		inputs[file] = true
	}
	b.resolution = func(known *Finding, _ *Capture) string { return when(known.Tool == tool && inputs[known.File], gone) }
	for i, found := range result.Forgeries {
		if found.ID == "" || len(found.Edits) == 0 {
			return usage.Errorf("%s: /forgeries/%d has no id, or no edits", f.name, i).WithHint("write it again with `naysay forge --json`")
		}
		var edits []string
		for _, edit := range found.Edits {
			edits = append(edits, strings.TrimSuffix(edit.File+"#"+edit.Pointer, "#")+": "+edit.What)
		}
		quote := excerpt(strings.Join(edits, "\n"))
		input, _ := f.sources(path.Clean(found.Input))
		id := b.uniqueID(map[string]any{"kind": forgery, "edits": strings.Join(edits, "\n"), "input": input, "tool": tool})
		body := fmt.Sprintf("command: %s\ninput: %s\nclasses: %s\nThe command accepted the input, twice, after these edits:\n%s\nIt printed:\n%s",
			strings.Join(result.Command, " "), found.Input, strings.Join(found.Classes, ", "), quote, excerpt(found.Output))
		b.candidates = append(b.candidates, candidate{capture: newCapture("", "forge", 0, body), request: len(result.Command) > 0, Claim: Claim{
			ID: id, Tool: tool, Kind: forgery, Title: "accepted although " + oneLine(strings.Join(edits, "; ")), Quote: quote, Original: forgerySeverity(found), File: input,
		}})
	}
	return nil
}

// takeovers are the tampers that get past a seal, or reach what is someone else's.
var takeovers = []*tamper.Class{tamper.StripSeal, tamper.Algorithm, tamper.SelfKey, tamper.KeyConfusion, tamper.RepeatSigner, tamper.Transplant, tamper.Cross}

// sensitive matches the pointer of a field that says who may do what, or for how long.
var sensitive = regexp.MustCompile(`(?i)[/_.-](exp|nbf|aud|iss|sub|alg|expir\w*|audience|issuer|roles?|scopes?|permissions?|owner|user|tenant|admin|amount|price|limit|nonce)($|[/_.-])`)

// forgerySeverity is critical for a takeover, and high if a false value got through or a sensitive field could be taken
// away. Otherwise it is medium: something could be left out or added, and no false value is known to follow.
func forgerySeverity(found forge.Finding) Severity {
	severity := medium
	for _, name := range found.Classes {
		switch class := tamper.Named(name); {
		case slices.Contains(takeovers, class):
			return critical
		case class == nil || class.IsFalseValue():
			severity = high
		}
	}
	if slices.ContainsFunc(found.Edits, func(e forge.Edit) bool { return sensitive.MatchString(e.Pointer) }) {
		return high
	}
	return severity
}
