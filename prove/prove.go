// Package prove walks every state of a bounded universe, and checks that
// whatever a verifier accepts is honest. It needs only the standard library.
//
//	func TestNoOverdraft(t *testing.T) {
//		payments := prove.Record[Payment](
//			prove.Field("Balance", prove.Range(0, 20)),
//			prove.Field("Items", prove.List(0, 3, prove.Range(-5, 20))),
//		)
//		prove.Test(t, prove.Model[Payment]{
//			Verifier: Approve,
//			Honest:   neverBelowZero,
//			Controls: map[string]func(Payment) bool{"trusting": trusting, "first-item-only": firstItemOnly},
//		}, payments)
//	}
//
// An implication is easy to satisfy with nothing, so finding no counterexample
// is not enough. [Certificate.Proved] also needs:
//
//   - the number of states walked to equal the universe's formula;
//   - in each universe, a state that is accepted and one that is dishonest;
//   - two or more unsound verifiers, each refuted by the same walk;
//   - where the verifier is only a model, a [Bridge] to the real code.
//
// A proof says nothing about states beyond the bounds, and is as good as the
// predicate that calls states honest. Have someone else write that one.
package prove

import (
	"context"
	"unsafe"
)

// A Model describes what is to be proved about states of type T.
//
// Each predicate is called once for each state: from several goroutines at once or, with one worker, in
// the universe's order. It must neither change a state nor keep it, since the next is built in the same
// memory. The run fails if it detects a change. It checks every state for that, or one in 64 if there are
// over 20,000.
type Model[T any] struct {
	// Theorem says in words what is claimed. It may be empty.
	Theorem string
	// Verifier reports whether a state is accepted, and Honest whether it deserves to be.
	Verifier, Honest func(T) bool
	// Controls are verifiers that are unsound on purpose, by name.
	Controls map[string]func(T) bool
	// Bridge is nil if Verifier is the real code.
	Bridge *Bridge
	// DoesNotProve adds to the certificate's list of limits.
	DoesNotProve []string
	// Workers defaults to one for each processor. The certificate does not depend on it.
	Workers int
	// Progress, if set, is called now and then, from one goroutine at a time.
	Progress func(walked, total uint64)
}

// A Bridge ties a verifier that is only a model to the real code.
type Bridge struct {
	fault   *Reason
	size    uint64
	compare func(context.Context, *schedule) (*BridgeResult, *Reason)
}

// NewBridge returns a bridge on which model and real must agree about every state.
// Its states may be of another type than the proof's, to cover a part of the verifier.
func NewBridge[T any](model, real func(T) bool, universes ...Universe[T]) *Bridge {
	b := &Bridge{}
	b.size, b.fault = total(universes)
	switch {
	case model == nil || real == nil:
		b.fault = reasonf(badModel, "a bridge needs both the model and the real code")
	case same(model, real):
		b.fault = reasonf(badModel, "both ends of the bridge are one function, which cannot disagree with itself")
	}
	b.compare = func(ctx context.Context, p *schedule) (*BridgeResult, *Reason) {
		return compare(ctx, p, question[T]{oracle: predicate[T]{"the bridge's model", model}, judges: []predicate[T]{{"the real code", real}}}, universes)
	}
	return b
}

// same reports whether two funcs are the same closure. Package reflect compares only their code, which all
// closures from one literal share.
func same[T any](a, b func(T) bool) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(&a)) == *(*unsafe.Pointer)(unsafe.Pointer(&b))
}

// TB is the part of [testing.TB] that [Test] uses.
type TB interface {
	Helper()
	Context() context.Context
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Test is [Run] for a test. It logs the certificate, and ends the test unless the model is proved.
func Test[T any](t TB, m Model[T], universes ...Universe[T]) *Certificate {
	t.Helper()
	c := Run(t.Context(), m, universes...)
	if c.Proved {
		t.Logf("\n%s", c)
	} else {
		t.Fatalf("\n%s", c)
	}
	return c
}
