package prove_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/prove"
)

type payment struct {
	Balance int
	Items   []int
}

var payments = prove.Record[payment](prove.Field("Balance", prove.Range(0, 6)), prove.Field("Items", prove.List(0, 4, prove.Range(-2, 5))))

// neverBelowZero pays the items one by one.
func neverBelowZero(p payment) bool {
	for _, item := range p.Items {
		if p.Balance -= item; p.Balance < 0 {
			return false
		}
	}
	return true
}

func withinBalance(p payment) bool {
	total := 0
	for _, item := range p.Items {
		total += item
	}
	return total <= p.Balance
}

func approve(p payment) bool {
	return withinBalance(p) && !slices.ContainsFunc(p.Items, func(item int) bool { return item < 0 })
}

func always(payment) bool          { return true }
func never(payment) bool           { return false }
func firstItemOnly(p payment) bool { return len(p.Items) == 0 || p.Items[0] <= p.Balance }

func model() prove.Model[payment] {
	return prove.Model[payment]{Verifier: approve, Honest: neverBelowZero, Controls: map[string]func(payment) bool{"trusting": always, "first-item-only": firstItemOnly}}
}

func Example() {
	m := model()
	m.Verifier = withinBalance // it forgets that a refund may come too late
	fmt.Print(prove.Run(context.Background(), m, payments.Named("payments")))
	// Output:
	// Bounds
	//   - payments: a record (32,767 in all)
	//     - Balance: from 0 to 6
	//     - Items: a list of 0 to 4 (4,681 in all)
	//       - each: from -2 to 5
	//
	// What this does not prove
	//   - Anything about a state beyond the bounds.
	//   - That the oracle is right. A mistake that it shares with the verifier goes unseen.
	//   - That the verifier is the code that ships. No bridge was given, so it is taken to be.
	//   - That honest states are accepted. Those that were refused are only counted.
	//
	// theorem   every state that the verifier accepts is honest
	// states    32,767 walked, of 32,767 by formula; 23,731 dishonest
	// verifier  accepts 10,766, of which 1,730 dishonest; refuses 0 honest
	//           counterexample: {"Balance":0,"Items":[1,-2]}
	// control   first-item-only accepts 23,992, of which 14,956 dishonest
	//           counterexample: {"Balance":0,"Items":[-2,3]}
	// control   trusting accepts 32,767, of which 23,731 dishonest
	//           counterexample: {"Balance":0,"Items":[1]}
	//
	// NOT PROVED (counterexample): the verifier accepts 1,730 of the dishonest states; the smallest is {"Balance":0,"Items":[1,-2]}
}

func TestEachWayOfNotProving(t *testing.T) {
	type universes = []prove.Universe[payment]
	sequence := func(keep func(index int) bool, extra int) universes {
		// The sequence misbehaves only after Sequence has counted it.
		counted := false
		defer func() { counted = true }()
		return universes{prove.Sequence("by hand", payments.Size(), func(yield func(payment) bool) {
			index := 0
			for p := range payments.All() {
				if index++; (!counted || keep(index)) && !yield(p) {
					return
				}
			}
			for left := extra; counted && left != 0 && yield(payment{}); left-- {
			}
		})}
	}
	every := func(int) bool { return true }
	bridge := func(real func(payment) bool, over ...prove.Universe[payment]) func(*prove.Model[payment]) {
		return func(m *prove.Model[payment]) { m.Bridge = prove.NewBridge(approve, real, over...) }
	}
	twin := func(p payment) bool { return approve(p) }
	huge := prove.Record[payment](prove.Field("Items", prove.List(0, 100, prove.Range(0, 9))))
	type change = func(m *prove.Model[payment])
	for _, c := range []struct {
		want   string
		change change
		over   universes
	}{
		{want: ""},
		{want: "", over: sequence(every, 0), change: bridge(twin, payments)},
		{want: `counterexample: the smallest is {"Balance":0,"Items":[1,-2]}`, change: func(m *prove.Model[payment]) { m.Verifier, m.Controls = withinBalance, nil }},
		{want: "nothing-accepted: accepts no state of universe 1", change: func(m *prove.Model[payment]) { m.Verifier = never }},
		{want: "nothing-accepted: accepts no state of debts", over: universes{payments, prove.OneOf(payment{0, []int{1}}).Named("debts")}},
		{want: "nothing-accepted: there is no universe", over: universes{}},
		{want: "nothing-accepted: accepts no state", over: universes{prove.OneOf[payment]()}},
		{want: "nothing-dishonest: no state of universe 1 is dishonest", change: func(m *prove.Model[payment]) { m.Honest = always }},
		{want: `control-failed: "sound" was not refuted`, change: func(m *prove.Model[payment]) { m.Controls["sound"] = never }},
		{want: "too-few-controls: the same answer on every state", change: func(m *prove.Model[payment]) {
			m.Controls = map[string]func(payment) bool{"trusting": always, "again": func(p payment) bool { return always(p) }}
		}},
		{want: "too-few-controls: the model has 0", change: func(m *prove.Model[payment]) { m.Controls = nil }},
		{want: "too-few-controls: the model has 1", change: func(m *prove.Model[payment]) { delete(m.Controls, "trusting") }},
		{want: "miscount: 32,767 states by formula, but the walk found 32,766", over: sequence(func(i int) bool { return i != 20_000 }, 0)},
		{want: "miscount: the walk found more", over: sequence(every, 1)},
		{want: "miscount: the walk found more", over: sequence(every, -1)},
		{want: `miscount: the sequence "short" should have 2 states by formula, but the walk found 1`, over: universes{prove.Union(
			payments, prove.Sequence("short", 2, prove.OneOf(payment{}).All()), prove.Sequence("long", 0, prove.OneOf(payment{}).All()),
		)}},
		{want: "miscount: the bridge's universe 1", change: bridge(twin, sequence(every, 1)...)},
		{want: "miscount: the choices of a dependent universe", over: universes{prove.Depend(sequence(every, -1)[0], func(payment) prove.Universe[payment] { return prove.OneOf(payment{}) })}},
		{want: "bridge-empty: accepted 0 of the bridge's 0", change: bridge(twin)},
		{want: "bridge-empty: accepted 0 of the bridge's 0", change: bridge(twin, prove.OneOf[payment]())},
		{want: "bridge-empty: accepted 0 of the bridge's 0", change: func(m *prove.Model[payment]) { m.Bridge = &prove.Bridge{} }},
		{want: "miscount: universe 2 should have", over: append(universes{payments}, sequence(every, 1)...)},
		{want: "bridge-empty: accepted 0 of the bridge's 1", change: bridge(never, prove.OneOf(payment{Items: []int{1}}))},
		{want: "bridge-disagrees: on 1 of 2 states", change: bridge(always, prove.OneOf(payment{}), prove.OneOf(payment{Items: []int{1}}))},
		{want: `bad-model: the control "trusting" and the control "z" are one function`, change: func(m *prove.Model[payment]) { m.Controls["z"] = always }},
		{want: "bridge-empty: accepted 1 of the bridge's 1", change: bridge(always, prove.OneOf(payment{}))},
		{want: `bridge-disagrees: such as {"Balance":0,"Items":[-2]}`, change: bridge(withinBalance, payments)},
		{want: `bridge-disagrees: such as {"Balance":0,"Items":[]}`, change: bridge(never, payments)},
		{want: "bad-model: both ends of the bridge are one function", change: bridge(approve, payments)},
		{want: "bad-model: a bridge needs both", change: bridge(nil, payments)},
		{want: "bad-model: the zero value", change: bridge(twin, prove.Universe[payment]{})},
		{want: "bad-model: the verifier and the oracle are one function", change: func(m *prove.Model[payment]) { m.Honest = approve }},
		{want: `bad-model: the control "again" and the control "trusting" are one function`, change: func(m *prove.Model[payment]) { m.Controls["again"] = always }},
		{want: `bad-model: the control "first-item-only" and the control "more" are one function`, change: func(m *prove.Model[payment]) { m.Controls["more"] = firstItemOnly }},
		{want: "bad-model: the oracle is nil", change: func(m *prove.Model[payment]) { m.Honest = nil }},
		{want: "bad-model: more than 2^53 states", over: universes{huge}},
		{want: `predicate-failed: on the state {"Balance":3,"Items":[]}, the verifier panicked: three`, change: func(m *prove.Model[payment]) {
			m.Verifier = func(p payment) bool {
				if p.Balance >= 3 {
					panic("three")
				}
				return false
			}
		}},
		{want: "predicate-failed: the real code ended its goroutine", change: bridge(func(payment) bool { runtime.Goexit(); return true }, payments)},
		{want: "predicate-failed: a function of the universe panicked: no", over: universes{prove.Map(payments, func(payment) payment { panic("no") })}},
		{want: `predicate-failed: the state {"Balance":0,"Items":[1,0]} was changed`, over: universes{
			prove.Record[payment](prove.Field("Items", prove.List(0, 2, prove.Range(0, 3))), prove.Field("Balance", prove.Range(0, 99))),
		}, change: func(m *prove.Model[payment]) {
			m.Verifier = func(p payment) bool { slices.Sort(p.Items); return approve(p) }
		}},
		// The predicate changes a state that is not audited, and the change persists into one that is.
		{want: "predicate-failed: a predicate writes to what it is given", change: func(m *prove.Model[payment]) {
			m.Verifier = func(p payment) bool {
				if p.Balance == 0 && len(p.Items) == 4 && slices.Equal(p.Items[1:], []int{4, 3, -2}) {
					p.Items[0] = 99
				}
				return approve(p)
			}
		}},
	} {
		t.Run(c.want, func(t *testing.T) {
			m := model()
			if c.change != nil {
				c.change(&m)
			}
			if c.over == nil {
				c.over = universes{payments}
			}
			m.Workers = 1
			got := prove.Run(t.Context(), m, c.over...)
			name, detail, _ := strings.Cut(c.want, ": ")
			switch {
			case got.Proved != (c.want == ""), got.Valid != (c.want == "" || name == "counterexample"), got.Valid != (got.Invalid == nil):
				t.Errorf("proved %v, valid %v, invalid %v:\n%s", got.Proved, got.Valid, got.Invalid, got)
			case !got.Proved && (got.Reasons[0].Name != name || !strings.Contains(got.Reasons[0].Detail, detail) || !strings.Contains(got.String(), "\nNOT PROVED ("+name+"): ")):
				t.Errorf("got %v", got.Reasons)
			case !strings.Contains(got.String(), "What this does not prove\n  - Anything") || len(got.DoesNotProve) == 0 || len(got.Bounds) != len(c.over):
				t.Errorf("no bounds, or no limits:\n%s", got)
			}
			m.Workers = 5
			if again := prove.Run(t.Context(), m, c.over...); string(again.JSON()) != string(got.JSON()) {
				t.Errorf("one worker gives\n%s\nand five\n%s", got.JSON(), again.JSON())
			}
		})
	}
}

func TestTheSmallestCounterexampleNeedNotBeTheFirst(t *testing.T) {
	m := model()
	m.Verifier = func(p payment) bool { return len(p.Items) > 2 || p.Balance == 4 }
	if c := prove.Run(t.Context(), m, payments); string(c.Counterexample) != `{"Balance":4,"Items":[5]}` || string(c.RefusedExample) != `{"Balance":0,"Items":[]}` {
		t.Error(c)
	}
}

func TestCountsAndTiesAcrossUniverses(t *testing.T) {
	m := model()
	m.Bridge = prove.NewBridge(approve, func(p payment) bool { return approve(p) }, payments)
	c := prove.Test(t, m, prove.OneOf(payment{}, payment{}, payment{1, []int{2}}), prove.OneOf(payment{0, []int{1}}, payment{0, []int{0, 1}}, payment{}))
	if got, want := fmt.Sprint(c.Counts, c.Universes[1], string(c.Controls[1].Counterexample)), `{{6 6} 3 3 0 0} {universe 2 {{3 3} 1 2 0 0} map[first-item-only:2 trusting:3]}{"Balance":1,"Items":[2]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !strings.Contains(c.DoesNotProve[2], "on the bridge's states alone") {
		t.Error(c.DoesNotProve)
	}
}

func TestAnEarlierChoiceCountsTowardsTheSmallest(t *testing.T) {
	bits := prove.List(0, 3, prove.Range(0, 1))
	pairs := prove.Depend(bits, func(a []int) prove.Universe[[2][]int] {
		return prove.Map(bits, func(b []int) [2][]int { return [2][]int{a, b} })
	})
	m := prove.Model[[2][]int]{Verifier: func([2][]int) bool { return true }, Honest: func(s [2][]int) bool { return len(s[0]) != 3 && len(s[1]) != 1 }}
	if c := prove.Run(t.Context(), m, pairs); string(c.Counterexample) != `[[],[0]]` {
		t.Error(c)
	}
}

func TestInterruptionAndProgress(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	m, last := model(), [2]uint64{}
	m.Progress = func(walked, total uint64) { last = [2]uint64{walked, total} }
	if prove.Test(t, m, payments, payments); last != [2]uint64{2 * payments.Size(), 2 * payments.Size()} {
		t.Errorf("progress ended at %v", last)
	}
	m.Progress = func(uint64, uint64) { cancel(errors.New("enough")) }
	endless := prove.Record[payment](prove.Field("Balance", prove.Range(0, 1<<50)))
	if c := prove.Run(ctx, m, endless); c.Proved || c.Invalid.Error() != "interrupted: enough" {
		t.Error(c)
	}
}

type watched struct {
	*testing.T
	fatal string
}

func (w *watched) Fatalf(format string, args ...any) { w.fatal = fmt.Sprintf(format, args...) }

func TestTestFails(t *testing.T) {
	m, w := model(), &watched{T: t}
	m.Controls = nil
	if prove.Test(w, m, payments); !strings.Contains(w.fatal, "NOT PROVED (too-few-controls)") {
		t.Errorf("got %q", w.fatal)
	}
}

func TestCheck(t *testing.T) {
	c := prove.Test(t, model(), payments)
	text, file := string(c.JSON()), filepath.Join(t.TempDir(), "c.json")
	if err := c.Check(file); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no file: %v", err)
	}
	if err := errors.Join(c.Write(file), c.Check(file)); err != nil {
		t.Error(err)
	}
	if err := c.Write(filepath.Join(file, "below")); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("below a file: %v", err)
	}
	if err := c.Write(filepath.Dir(file)); err == nil || !strings.Contains(err.Error(), "rename") {
		t.Errorf("over a folder: %v", err)
	}
	for stored, want := range map[string]string{
		text: "",
		strings.Replace(text, `"proved": true,`+"\n  "+`"valid": true,`, `"valid": true, "proved": true,`, 1): "",
		"\ufeff" + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(text):                                "",
		strings.Replace(text, "true", "false", 1):                                                             `c.json:3: the certificate has drifted: the file has "proved": false, and this run gives "proved": true`,
		strings.Replace(text, "from 0 to 6", "from 0 to 7", 1):                                                "has drifted",
		strings.TrimSuffix(text, "}\n") + `, "more": 1}`:                                                      "has drifted",
		`{"format": "naysay.prove/1"}`:                                                                        "has drifted",
		strings.Replace(text, "prove/1", "prove/2", 1):                                                        `its format is "naysay.prove/2"`,
		text[:len(text)/2]: "is no certificate: unexpected end",
		"{\x00}\x00":       "save it as UTF-8",
	} {
		if err := os.WriteFile(file, []byte(stored), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := c.Check(file); (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || errors.Is(err, prove.ErrDrift) != strings.Contains(want, "drifted")) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	m := model()
	m.Theorem = "a\nPROVED\x1b[2J\u202e"
	if text := prove.Run(t.Context(), m).String(); !strings.Contains(text, `a\u000aPROVED\u001b[2J\u202e`) {
		t.Error(text)
	}
}

func TestACertificateWithABrokenExample(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "not JSON") {
			t.Errorf("got %s", got)
		}
	}()
	(&prove.Certificate{Counterexample: []byte("{")}).JSON()
}
