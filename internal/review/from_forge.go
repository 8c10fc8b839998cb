package review

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/naysay/naysay/internal/forge"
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
			ID: id, Tool: tool, Kind: forgery, Title: "accepted although " + oneLine(strings.Join(edits, "; ")), Quote: quote, Original: high, File: input,
		}})
	}
	return nil
}
