package report

import (
	"bytes"
	"encoding/json"
	"reflect"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/prove"
)

// A pageProof is the page's data for a proof. Counts is nil for an invalid run. States are sent as text,
// because JavaScript would round their large numbers.
type pageProof struct {
	Theorem        string                 `json:"theorem"`
	Reasons        []prove.Reason         `json:"reasons"`
	Counts         *prove.Counts          `json:"counts,omitzero"`
	Universes      []prove.UniverseResult `json:"universes"`
	Counterexample string                 `json:"counterexample"`
	RefusedExample string                 `json:"refusedExample"`
	Controls       []pageControl          `json:"controls"`
	Bridge         *pageBridge            `json:"bridge,omitzero"`
	Bounds         []prove.Bounds         `json:"bounds"`
	BridgeBounds   []prove.Bounds         `json:"bridgeBounds"`
	DoesNotProve   []string               `json:"doesNotProve"`
}

type pageControl struct {
	Name              string `json:"name"`
	Refuted           bool   `json:"refuted"`
	Accepted          uint64 `json:"accepted"`
	AcceptedDishonest uint64 `json:"acceptedDishonest"`
	Counterexample    string `json:"counterexample"`
}

type pageBridge struct {
	States        uint64 `json:"states"`
	Accepted      uint64 `json:"accepted"`
	Disagreements uint64 `json:"disagreements"`
}

func (p *page) addProof(c *prove.Certificate) {
	proof := &pageProof{Theorem: c.Theorem, Reasons: c.Reasons, Bounds: c.Bounds, DoesNotProve: c.DoesNotProve}
	p.Kind, p.Proof = "prove", proof
	if c.Bridge != nil && !reflect.DeepEqual(c.Bridge.Bounds, c.Bounds) {
		proof.BridgeBounds = c.Bridge.Bounds
	}
	refuted := c.AcceptedDishonest > 0 || stateText(c.Counterexample) != ""
	switch {
	case c.Invalid != nil:
		why := mutant.Invalidf(mutant.Reason(c.Invalid.Name), "%s", c.Invalid.Detail)
		if c.Bridge != nil {
			why.Output = stateText(c.Bridge.Counterexample)
		}
		p.invalidate("proof", why)
		return
	case !c.Valid:
		p.invalidate("proof", nil)
		return
	case len(c.Universes) == 0 || c.Proved == refuted || c.Proved && len(c.Reasons) > 0:
		p.invalidate("proof", mutant.Invalidf("damaged", "the certificate's verdict does not follow from the rest of it").WithHint("run the proof again"))
		return
	case c.Proved:
		p.Verdict = pageVerdict{Tone: "pass", Label: "Proved", Figure: "Proved", Headline: "Within these bounds, the verifier accepts no dishonest state"}
	default:
		p.Verdict = pageVerdict{Tone: "fail", Label: "Not proved", Figure: "Refuted", Headline: "The verifier accepts a dishonest state"}
	}
	proof.Counts, proof.Universes = &c.Counts, c.Universes
	proof.Counterexample, proof.RefusedExample = stateText(c.Counterexample), stateText(c.RefusedExample)
	for _, control := range c.Controls {
		proof.Controls = append(proof.Controls, pageControl{control.Name, control.Refuted, control.Accepted, control.AcceptedDishonest, stateText(control.Counterexample)})
	}
	if b := c.Bridge; b != nil {
		proof.Bridge = &pageBridge{b.States, b.Accepted, b.Disagreements}
	}
}

// stateText returns "" if there is no state.
func stateText(state json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, state, "", "  ") != nil || text.String() == "null" {
		return ""
	}
	return text.String()
}
