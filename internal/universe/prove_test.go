package universe

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

type quiet struct{}

func (quiet) Phase(string)              {}
func (quiet) Advance(float64, int, int) {}

func shell(name, script string) config.Predicate {
	return config.Predicate{Name: name, Place: "m.toml:1:1", Command: []string{"sh", "-c", script}}
}

// matching answers true for the lines that match.
func matching(pattern string) string {
	return "sed -e '/" + pattern + "/{s/.*/true/;b' -e '}' -e 's/.*/false/'"
}

// options returns a model whose states are the numbers from 1 up, of which the even ones are honest.
func options(t *testing.T, most, verifier string) Options {
	schema, err := ReadSchema("s.json", []byte(`{"type":"integer","minimum":1,"maximum":`+most+`}`))
	if err != nil {
		t.Fatal(err)
	}
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	return Options{Schema: schema, Dir: t.TempDir(), Procs: procs, Workers: 1, Timeout: time.Minute, Progress: quiet{}, Model: &config.Model{
		Universe: "s.json", Verifier: shell("verifier", verifier), Honest: shell("honest", matching("[02468]$")),
		Controls: []config.Predicate{shell("all", matching(".")), shell("sevens", matching("7"))},
	}}
}

func TestPredicatesThatWork(t *testing.T) {
	tens := matching("0$")
	for name, verifier := range map[string]string{
		"plain":                  tens,
		"answers at the end":     "cat > all; " + tens + " all",
		"CRLF":                   tens + ` | awk '{ printf "%s\r\n", $0 }'`,
		"no last line end":       `printf %s "$(` + tens + `)"`,
		"much on standard error": "tee /dev/stderr | " + tens,
	} {
		if c, problem := Prove(t.Context(), options(t, "100000", verifier)); !c.Proved || c.Accepted != 10_000 || c.HonestRefused != 40_000 {
			t.Errorf("%s: %v\n%s", name, problem, c)
		}
	}
}

func TestCopiesShareTheStates(t *testing.T) {
	o := options(t, "160001", "")
	o.Model.Verifier = shell("verifier", "echo >> started; sed -e 's/^123457$/0/' | "+matching("0$"))
	alone, _ := Prove(t.Context(), o)
	o.Workers = 12
	shared, _ := Prove(t.Context(), o)
	if string(shared.Counterexample) != "123457" || string(shared.JSON()) != string(alone.JSON()) {
		t.Errorf("alone\n%s\nshared\n%s", alone, shared)
	}
	if started, _ := o.Procs.Output(t.Context(), proc.Command{Args: []string{"cat", "started"}, Dir: o.Dir}); len(started) != 1+3 {
		t.Errorf("%d processes were started in all", len(started))
	}
	o.Model.Verifier = shell("verifier", "sed -e 's/^[0-9]*$/&false/' -e 's/^123457false/what/' -e 's/^[0-9]*//'")
	if _, problem := Prove(t.Context(), o); problem == nil || !strings.HasSuffix(problem.Detail, "for the state 123457") {
		t.Errorf("got %v", problem)
	}
}

func TestPredicatesThatFail(t *testing.T) {
	tens := matching("0$")
	for _, c := range []struct {
		script, want, most string
		timeout            time.Duration
	}{
		{script: "echo oh dear >&2; exit 1", want: `the command "verifier" died (exit status 1) after 0 of 100000 answers oh dear`},
		{script: tens + "; exit 4", want: "died (exit status 4) after 100000 of 100000 answers"},
		{script: "kill -9 $$", want: "died (signal: killed)"},
		{script: "true", want: "ended after 0 of 100000 answers"},
		{script: tens + " | sed '$d'", want: "ended after 99999 of 100000 answers"},
		{script: tens + "; echo true", want: "more answers than it was given states"},
		{script: "yes true", want: "more answers than it was given states"},
		{script: tens + " | sed 's/true/True/'", want: `answered "True", which is neither true nor false, for the state 10`},
		{script: tens + "; echo", want: `answered "", which is neither true nor false`},
		{script: tens + " | tr -d '\\n'", want: `answered "falsefalse`},
		{script: "cat > /dev/null; printf tru", want: `answered "tru"`},
		{script: "sleep 1000", want: "stalled", timeout: time.Second},
		{script: tens + "; sleep 1000", most: "10", want: "has not read, answered or ended, after 10 answers", timeout: 3 * time.Second},
		{script: `python3 -c 'import time; a = b"x" * (1 << 28); time.sleep(1000)'`, want: "took more than --max-memory"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			o := options(t, cmp.Or(c.most, "100000"), c.script)
			o.Timeout, o.Memory = cmp.Or(c.timeout, o.Timeout), 100<<20
			got, problem := Prove(t.Context(), o)
			if problem == nil || problem.Reason != predicateFailed || !strings.Contains(problem.Detail+" "+problem.Output, c.want) {
				t.Fatalf("got %v", problem)
			}
			if got.Proved || got.Valid || got.Invalid.Detail != problem.Detail || got.Accepted != 0 || len(got.Bounds) != 1 {
				t.Errorf("got %s", got.JSON())
			}
		})
	}
}

func TestARunThatCannotStartOrIsStopped(t *testing.T) {
	o := options(t, "10", "sleep 1000")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, errors.New("enough"))
	defer cancel()
	if c, problem := Prove(ctx, o); c.Valid || problem.Detail != "enough" {
		t.Errorf("got %v", problem)
	}
	o.Model.Controls[0].Command = []string{"./missing"}
	if c, problem := Prove(t.Context(), o); c.Invalid.Name != "tool-failed" || !strings.Contains(problem.Detail, `m.toml:1:1: cannot start "./missing"`) {
		t.Errorf("got %v", problem)
	}
}

func TestOutputEndsAtTheFirstFault(t *testing.T) {
	for _, output := range []string{"maybe\ntrue\n", "true\ntrue\ntrue\ntrue\n"} {
		failures := 0
		p := &process{fail: func(error) { failures++ }}
		p.asked.Store(2)
		if _, err := p.Write([]byte(output)); err != errRefused || failures != 1 {
			t.Errorf("%q: %v, after %d failures", output, err, failures)
		}
	}
}

func TestTheDispatcherReturnsTheFirstFailure(t *testing.T) {
	for script, want := range map[string]string{"exit 4": "died (exit status 4)", "echo maybe": "nor false, for the state 1"} {
		o := options(t, "2", script)
		p := newDispatcher(&o, 1)
		p.add("it", o.Model.Verifier)
		if problem, ok := errors.AsType[*mutant.Invalid](p.ask(t.Context())); !ok || problem.Reason != predicateFailed || !strings.Contains(problem.Detail, want) {
			t.Errorf("%s: got %v, want %s", script, problem, want)
		}
	}
}
