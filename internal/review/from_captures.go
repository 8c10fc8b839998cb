package review

import (
	"cmp"

	"github.com/naysay/naysay/internal/usage"
)

// captures reads a file in the published format of captures and findings. It ignores any replies and
// reviews in the file.
func (f file) captures(b *Batch) error {
	var in struct {
		Run      string `json:"run_id"`
		Captures []struct {
			Action string `json:"action_id"`
			Status any    `json:"status"`
			Body   any    `json:"body"`
		} `json:"captures"`
		// Decoded loosely, so that a value of the wrong type refuses only its own finding, not the whole
		// file.
		Findings []map[string]any `json:"findings"`
	}
	if err := f.decode(&in); err != nil {
		return err
	}
	if blank(in.Run) || in.Findings == nil {
		return usage.Errorf(`%s has "captures", but lacks "run_id" or "findings"`, f.name).WithHint("add them; docs/commands/review.md has the format")
	}
	captures := map[float64]*Capture{}
	for i, c := range in.Captures {
		status, _ := c.Status.(float64)
		if body, ok := c.Body.(string); ok && !blank(c.Action) && status == float64(int(status)) && 100 <= status && status <= 599 {
			captures[float64(i)] = newCapture(in.Run, c.Action, int(status), body)
		}
	}
	for _, finding := range in.Findings {
		text := func(key string) string {
			value, _ := finding[key].(string)
			return value
		}
		c := candidate{Claim: Claim{Kind: text("kind"), Title: text("title"), Quote: text("quote"), Original: Severity(text("severity"))}, request: finding["request_recorded"] == true}
		if index, ok := finding["capture_index"].(float64); ok {
			c.capture = captures[index]
		}
		own := cmp.Or(c.capture, &Capture{})
		c.Host, c.ID = hostOf(own.Action), digest(map[string]any{"run_id": in.Run, "capture_id": own.ID, "kind": c.Kind, "quote": c.Quote})
		b.candidates = append(b.candidates, c)
	}
	return nil
}
