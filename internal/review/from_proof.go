package review

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/usage"
)

// proof reads the verifier's counterexample from a certificate. The controls' counterexamples are
// expected, and so are not findings.
func (f file) proof(b *Batch) error {
	var certificate struct {
		Theorem        string         `json:"theorem"`
		Proved         bool           `json:"proved"`
		Wrong          uint64         `json:"accepted_dishonest"`
		Counterexample jsontext.Value `json:"counterexample"`
	}
	if err := f.decode(&certificate); err != nil {
		return err
	}
	tool := "naysay prove: " + certificate.Theorem
	if certificate.Proved {
		b.resolution = func(known *Finding, _ *Capture) string { return when(known.Tool == tool, "proved") }
		return nil
	}
	if certificate.Counterexample.Compact() != nil {
		return usage.Errorf("%s is neither proved, nor has it a counterexample", f.name).WithHint("write it again with `naysay prove --json`")
	}
	state := excerpt(string(certificate.Counterexample))
	body := fmt.Sprintf("theorem: %s\nThe verifier accepts %d dishonest states. The smallest is:\n%s\n", certificate.Theorem, certificate.Wrong, state)
	b.candidates = []candidate{{capture: newCapture("", "prove", 0, body), request: true, Claim: Claim{
		ID:   digest(map[string]any{"kind": counterexample, "theorem": certificate.Theorem, "state": string(certificate.Counterexample)}),
		Tool: tool, Kind: counterexample, Title: "a dishonest state is accepted: " + oneLine(state), Quote: state, Original: high,
	}}}
	return nil
}
