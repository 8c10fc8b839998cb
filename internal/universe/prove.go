package universe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/prove"
)

// Options are a model, and how to run it.
type Options struct {
	Model  *config.Model
	Schema Schema
	// Dir is where the predicates run.
	Dir     string
	Procs   *proc.Family
	Workers int
	// Timeout is how long a predicate may go without reading or answering. Memory is the most bytes that it may use.
	Timeout  time.Duration
	Memory   int64
	Progress trial.Progress
}

// Prove asks the predicates about every state, and has package prove judge their answers. If the
// certificate is invalid, the second result says why in more detail.
func Prove(ctx context.Context, o Options) (*prove.Certificate, *mutant.Invalid) {
	// Cancelling ctx after a failure makes prove.Run skip the states, and return a certificate that
	// only describes the universe.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	m := o.Model
	predicates := append([]config.Predicate{m.Verifier, m.Honest}, m.Controls...)
	if m.Bridge != nil {
		predicates = append(predicates, *m.Bridge)
	}
	p := newDispatcher(&o, len(predicates))
	var replays []func() func(prove.JSON) bool
	for i, predicate := range predicates {
		program, err := detector.Resolve(predicate.Command[0], o.Dir, nil)
		if start, ok := errors.AsType[*detector.StartError](err); ok {
			cancel(mutant.Invalidf(mutant.ToolFailed, "%s: %v", predicate.Place, start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command")))
		}
		role := fmt.Sprintf("the command %q", predicate.Name)
		if i >= 2 && i < 2+len(m.Controls) {
			role = fmt.Sprintf("the control %q", predicate.Name)
		}
		predicate.Command = append([]string{program}, predicate.Command[1:]...)
		replays = append(replays, p.add(role, predicate))
	}
	states := o.Schema.Named(m.Universe)
	// The recorded answers must be replayed in the order of the states, so prove.Run gets one worker.
	model := prove.Model[prove.JSON]{
		Theorem: theorem(m), Verifier: replays[0](), Honest: replays[1](), Controls: map[string]func(prove.JSON) bool{}, DoesNotProve: m.DoesNotProve, Workers: 1,
		Progress: func(walked, total uint64) {
			o.Progress.Advance(float64(walked)/float64(total), int(walked), int(total))
		},
	}
	for i, control := range m.Controls {
		model.Controls[control.Name] = replays[2+i]()
	}
	if m.Bridge != nil {
		model.Bridge = prove.NewBridge(replays[0](), replays[len(replays)-1](), states)
	}
	o.Progress.Phase("asking")
	if err := p.ask(ctx); err != nil {
		cancel(err)
	}
	o.Progress.Phase("counting")
	c := prove.Run(ctx, model, states)
	if c.Invalid == nil {
		return c, nil
	}
	problem := mutant.Invalidf(mutant.Reason(c.Invalid.Name), "%s", c.Invalid.Detail).WithHint("%s", hints[c.Invalid.Name])
	if cause := context.Cause(ctx); cause != nil {
		own, _ := errors.AsType[*mutant.Invalid](cause)
		problem = cmp.Or(own, mutant.Invalidf(mutant.ToolFailed, "%v", cause))
		redact.Fields(problem)
		c.Invalid = &prove.Reason{Name: string(problem.Reason), Detail: problem.Detail}
		c.Reasons = []prove.Reason{*c.Invalid}
	}
	return c, problem
}

// theorem returns the claim to be proved. It quotes the commands, so that the certificate says what was checked.
func theorem(m *config.Model) string {
	text := fmt.Sprintf("whatever `%s` accepts, `%s` calls honest", strings.Join(m.Verifier.Command, " "), strings.Join(m.Honest.Command, " "))
	if m.Bridge != nil {
		text += fmt.Sprintf(", and `%s` accepts the same", strings.Join(m.Bridge.Command, " "))
	}
	if m.Theorem != "" {
		text = m.Theorem + " (" + text + ")"
	}
	return text
}
