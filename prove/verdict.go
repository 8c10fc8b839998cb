package prove

import "fmt"

// A Reason says why a model is not proved.
type Reason struct {
	// Name is stable, and one of: counterexample, bad-model, predicate-failed, interrupted, miscount,
	// bridge-disagrees, bridge-empty, nothing-accepted, nothing-dishonest, too-few-controls, control-failed.
	// The naysay command adds tool-failed.
	Name   string `json:"reason"`
	Detail string `json:"detail"`
}

func (r *Reason) Error() string { return r.Name + ": " + r.Detail }

const (
	counterexample   = "counterexample"
	badModel         = "bad-model"
	predicateFailed  = "predicate-failed"
	interrupted      = "interrupted"
	miscount         = "miscount"
	bridgeDisagrees  = "bridge-disagrees"
	bridgeEmpty      = "bridge-empty"
	nothingAccepted  = "nothing-accepted"
	nothingDishonest = "nothing-dishonest"
	tooFewControls   = "too-few-controls"
	controlFailed    = "control-failed"
)

func reasonf(name, format string, args ...any) *Reason {
	return &Reason{name, fmt.Sprintf(format, args...)}
}

func miscounted(what string, s States) *Reason {
	if s.Enumerated > s.Formula {
		return reasonf(miscount, "%s should have %s states by formula, but the walk found more", what, grouped(s.Formula))
	}
	return reasonf(miscount, "%s should have %s states by formula, but the walk found %s", what, grouped(s.Formula), grouped(s.Enumerated))
}

// abandon ends a run that has no counts to give.
func (c *Certificate) abandon(r *Reason) *Certificate {
	c.Invalid, c.Reasons = r, []Reason{*r}
	return c
}

func (c *Certificate) refuse(r *Reason) { c.Reasons = append(c.Reasons, *r) }

// conclude sets the verdict. A run is valid if it is proved, or if its first reason is a counterexample.
// distinct counts the controls, taking those that give the same answers as one.
func (c *Certificate) conclude(distinct int) {
	// These come first because they cast doubt even on a counterexample: it may not be the smallest, or
	// may not apply to the real code.
	for _, u := range c.Universes {
		if u.States.Enumerated != u.States.Formula {
			c.refuse(miscounted(u.Name, u.States))
		}
	}
	if b := c.Bridge; b != nil && b.Disagreements > 0 {
		c.refuse(reasonf(bridgeDisagrees, "the model and the real code differ on %s of %s states, such as %s", grouped(b.Disagreements), grouped(b.States), b.Counterexample))
	}
	if c.AcceptedDishonest > 0 {
		c.refuse(reasonf(counterexample, "the verifier accepts %s of the dishonest states; the smallest is %s", grouped(c.AcceptedDishonest), c.Counterexample))
	}
	c.refuseVacuity(distinct)
	c.Proved = len(c.Reasons) == 0
	if c.Valid = c.Proved || c.Reasons[0].Name == counterexample; !c.Valid {
		c.Invalid = new(c.Reasons[0])
	}
}

// refuseVacuity refuses a run that could not have found a counterexample, such as one whose verifier
// accepts nothing.
func (c *Certificate) refuseVacuity(distinct int) {
	if len(c.Universes) == 0 {
		c.refuse(reasonf(nothingAccepted, "there is no universe"))
	}
	for _, u := range c.Universes {
		if u.Accepted == 0 {
			c.refuse(reasonf(nothingAccepted, "the verifier accepts no state of %s, and to refuse everything is sound", u.Name))
		}
		if u.Dishonest == 0 {
			c.refuse(reasonf(nothingDishonest, "no state of %s is dishonest, so there was nothing to refuse", u.Name))
		}
	}
	if len(c.Controls) < minControls {
		c.refuse(reasonf(tooFewControls, "it takes %d unsound verifiers to show that this proof can fail, and the model has %d", minControls, len(c.Controls)))
	} else if distinct < minControls {
		c.refuse(reasonf(tooFewControls, "the controls give the same answer on every state, so they count as one, and it takes %d", minControls))
	}
	for _, control := range c.Controls {
		if !control.Refuted {
			c.refuse(reasonf(controlFailed, "the control %q was not refuted: it is sound, or the bounds or the oracle miss its flaw", control.Name))
		}
	}
	if b := c.Bridge; b != nil && (b.Accepted == 0 || b.Accepted == b.States) {
		c.refuse(reasonf(bridgeEmpty, "the real code must accept one state and refuse another, and it accepted %s of the bridge's %s", grouped(b.Accepted), grouped(b.States)))
	}
}
