package forge

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/scratch"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

type silent struct{}

func (silent) Phase(string)              {}
func (silent) Advance(float64, int, int) {}

func as(name string, more ...string) []string {
	self, _ := os.Executable()
	return append([]string{self, "as", name, "{}"}, more...)
}

func options(t *testing.T, verifier, input string, files map[string]string) Options {
	return Options{
		Inputs: []string{input}, Dir: testtree.Write(t, files), Verifier: detector.Verifier{Command: as(verifier)},
		Out: "findings", Workers: 2, Progress: silent{},
	}
}

func try(t *testing.T, o Options) (*Result, error) {
	r := NewResult(o.Verifier.Command)
	o.Template = workspacetest.Template(t, o.Dir, sandbox.Options{Off: true})
	t.Cleanup(o.Template.Procs.Close)
	o.Scratch = scratch.Dir(workspacetest.Folder(o.Template, "x"))
	if err := os.Mkdir(string(o.Scratch), 0o700); err != nil {
		t.Fatal(err)
	}
	return r, Run(t.Context(), o, r)
}

// run runs forge. It also checks that each saved forgery is accepted, and has a diff.
func run(t *testing.T, o Options) *Result {
	t.Helper()
	r, err := try(t, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range r.Forgeries {
		diff, _ := os.ReadFile(filepath.Join(f.Path, "../..", diffFile))
		if err := exec.Command(o.Verifier.Command[0], "as", o.Verifier.Command[2], f.Path).Run(); err != nil || len(diff) == 0 || len(f.Sources) == 0 {
			t.Errorf("%+v: %v", f, err)
		}
	}
	return r
}

func expectFields(t *testing.T, r *Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Fields {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s#%s %s %s", f.File, f.Pointer, f.Status, strings.Join(f.Through, ","))))
	}
	for _, field := range want {
		if !slices.Contains(got, field) {
			t.Errorf("no %q in:\n%s", field, strings.Join(got, "\n"))
		}
	}
}

func classesOf(findings []Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, strings.Join(f.Classes, "+"))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), " ")
}

const policyJSON = `{"owner": "root", "limit": 3, "mode": "safe", "note": "any words"}`

func TestTheBindingMapInEachFormat(t *testing.T) {
	for name, c := range map[string]struct{ verifier, content, row, through string }{
		"p.json": {"json", policyJSON, "", "blank,delete,retype"},
		"p.YML":  {"yaml", "\ufeffowner: root\r\nlimit: 3 # at most\r\nmode: safe\r\nnote: any words\r\n", "", "blank,delete,number,retype"},
		"p.csv":  {"csv", "owner,limit,mode,note\nroot,3,safe,any words\n", "/0", "blank,number,retype"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := run(t, options(t, c.verifier, name, map[string]string{name: c.content}))
			at := name + "#" + c.row
			expectFields(t, r, name+"# bound", at+"/owner bound", at+"/limit fail-open "+c.through, at+"/mode bound", at+"/note unbound")
			if r.Passed || r.Inputs[0].Model != Issuer || !strings.Contains(classesOf(r.Warnings), "recase") || !strings.Contains(classesOf(r.Forgeries), "retype+change") {
				t.Errorf("%+v; warnings %s; forgeries %s", r.Inputs[0], classesOf(r.Warnings), classesOf(r.Forgeries))
			}
		})
	}
}

func TestFreeFieldsAndStrict(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	o := options(t, "json", "p.json", map[string]string{"p.json": policyJSON, "findings/mine/finding.json": "{}"})
	first := run(t, o)
	if err := os.Rename(filepath.Join(first.Forgeries[0].Path, "../.."), filepath.Join(o.Dir, "findings", "kept")); err != nil {
		t.Fatal(err)
	}
	o.Workers = 1
	if again := run(t, o); !reflect.DeepEqual(first.Forgeries, again.Forgeries) || !reflect.DeepEqual(first.Warnings, again.Warnings) {
		t.Errorf("with one worker:\n%+v\nwith two:\n%+v", again, first)
	}
	o.Free = []config.Free{{Pointer: "/limit", Reason: "optional"}}
	r := run(t, o)
	left, _ := os.ReadDir(filepath.Join(o.Dir, "findings"))
	if expectFields(t, r, "p.json#/limit free"); !r.Passed || len(left) != 2 || left[0].Name() != "kept" {
		t.Errorf("passed: %v; left: %v", r.Passed, left)
	}
	if o.Strict = true; run(t, o).Passed {
		t.Error("an unbound field passes --strict")
	}
	if o.Free = append(o.Free, config.Free{File: "*.json", Pointer: "/note", Reason: "prose"}); !run(t, o).Passed {
		t.Error("free fields fail --strict")
	}
}

func TestTwoSteps(t *testing.T) {
	signatures := fmt.Sprintf(`{"signatures": [{"keyid": "a", "sig": %q}, {"keyid": "b", "sig": %q}]}`, sum("a"), sum("b"))
	for verifier, c := range map[string]struct{ name, content, want string }{
		"lines":     {"a.jsonl", "{\"ok\": true}\n{\"ok\": true}\n", "bad-line+change"},
		"switch":    {"a.json", `{"strict": true, "n": 1}`, "downgrade+change"},
		"kinds":     {"a.json", `[{"kind": "x"}, {"kind": "x"}, {"kind": "y"}]`, ""},
		"quorum":    {"a.json", signatures, "repeat-signer"},
		"talkative": {"a.json", `{"total": 54.5, "rows": [{"level": "low"}, {"level": "high"}, {"level": "low"}]}`, "lookalike+change recase+change"},
	} {
		t.Run(verifier, func(t *testing.T) {
			t.Parallel()
			if got := classesOf(run(t, options(t, verifier, c.name, map[string]string{c.name: c.content})).Forgeries); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestBoundsAndUniqueness(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	r := run(t, options(t, "floor", "k.json", map[string]string{"k.json": `{"bits": 4096, "quorum": 2, "fragile": 7}`}))
	expectFields(t, r, "k.json#/bits fail-open blank,delete,retype", "k.json#/quorum fail-open blank,delete,retype", "k.json#/fragile unbound")
	if last := r.Fields[len(r.Fields)-1]; !strings.Contains(last.Reason, "crashes") || len(r.Crashes) != 1 {
		t.Errorf("%+v, with the crashes %+v", last, r.Crashes)
	}
	grants := `{"share": 0, "rows": [{"user": "a", "repo": "x"}, {"user": "a", "repo": "y"}, {"user": "b", "repo": "x"}]}`
	if r = run(t, options(t, "sound", "g.json", map[string]string{"g.json": grants})); !r.Passed {
		t.Errorf("%+v", r.Forgeries)
	}
}

func TestRowsAreSampled(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	rows := slices.Repeat([]string{`{"ok":true}`}, 10_000)
	rows[6543] = `{"ok":false,"waiver":"signed"}`
	r := run(t, options(t, "table", "t.json", map[string]string{"t.json": `{"rows":[` + strings.Join(rows, ",") + "]}"}))
	expectFields(t, r, "t.json#/rows/0/ok bound", "t.json#/rows/6543/waiver bound", "t.json#/rows/9999/ok bound")
	if want := []Sample{{"t.json", "/rows", 3, 10_000}}; !slices.Equal(r.Inputs[0].Sampled, want) || r.Timing.Runs > 200 {
		t.Errorf("%v, in %d runs", r.Inputs[0].Sampled, r.Timing.Runs)
	}
}

func TestSealsAreRedoneFromTheInsideOut(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	data := `{"n": 9, "note": "free"}`
	index := fmt.Sprintf(`{"data": {"sha256": %q, "size": %d}}`, sum(data), len(data))
	o := options(t, "nested", "b", map[string]string{"b/data.json": data, "b/index.json": index, "b/SUMS": sum(index) + "  index.json\n"})
	r := run(t, o)
	expectFields(t, r, "data.json#/n bound", "data.json#/note unbound", "index.json#/data/sha256 bound", "index.json#/data/size bound", "SUMS# bound")
	if in := r.Inputs[0]; in.Model != Issuer || in.Seals != 2 || !r.Passed || !strings.Contains(classesOf(r.Warnings), "link smuggle") {
		t.Errorf("%+v; %s; %s", in, classesOf(r.Forgeries), classesOf(r.Warnings))
	}
	o.NoReseal = true
	r = run(t, o)
	if expectFields(t, r, "data.json#/note sealed"); r.Inputs[0].Model != Outsider {
		t.Error(r.Inputs[0].Model)
	}
}

func TestASignatureNeedsACommand(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	o := options(t, "signed", "s.json", map[string]string{"s.json": fmt.Sprintf(`{"n": 1, "note": "x", "signature": %q}`, signature(object{"n": 1, "note": "x"}))})
	r := run(t, o)
	if expectFields(t, r, "s.json#/n sealed", "s.json#/note sealed", "s.json#/signature bound"); r.Inputs[0].Model != Outsider || !r.Passed {
		t.Errorf("%+v", r.Inputs[0])
	}
	o.Resealer = as("sign")
	r = run(t, o)
	if expectFields(t, r, "s.json#/n fail-open delete", "s.json#/note unbound", "s.json#/signature bound"); r.Inputs[0].Model != Issuer || r.Forgeries[0].By != Issuer {
		t.Errorf("%+v %+v", r.Inputs[0], r.Forgeries)
	}
	o.Resealer = as("picky")
	if notes := fmt.Sprint(run(t, o).Inputs[0].Notes); !strings.Contains(notes, "tried without resealing, such as s.json#/n") {
		t.Error(notes)
	}
}

func TestFoldersAndArchives(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	r := run(t, options(t, "closed", "b", map[string]string{"b/a.json": `{"n": 1}`}))
	if got := classesOf(r.Forgeries); got != "smuggle" {
		t.Errorf("a closure with a gap: %s", got)
	}
	o := options(t, "tar", "b.tar", map[string]string{"top/policy.json": policyJSON})
	if err := exec.Command("tar", "-cf", filepath.Join(o.Dir, "b.tar"), "-C", o.Dir, "top").Run(); err != nil {
		t.Fatal(err)
	}
	r = run(t, o)
	expectFields(t, r, "top/policy.json#/limit fail-open blank,delete,retype")
	for _, class := range []string{"escape", "path-alias", "repeat-entry", "smuggle", "trailing", "wrong-kind"} {
		if !strings.Contains(classesOf(r.Warnings), class) {
			t.Errorf("no %s in %s", class, classesOf(r.Warnings))
		}
	}
}

func TestAVerifierCannotChangeTheInput(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	o := options(t, "rude", "p.json", map[string]string{"p.json": policyJSON})
	r := run(t, o)
	if content, _ := os.ReadFile(filepath.Join(o.Dir, "p.json")); string(content) != policyJSON {
		t.Errorf("the input is now %s", content)
	}
	expectFields(t, r, "p.json#/owner bound", "p.json#/note unbound")
}

func TestNothingMeasuredIsNoVerdict(t *testing.T) {
	for want, c := range map[string]struct {
		verifier, content string
		change            func(*Options)
	}{
		"baseline-red: p.json as it stands is refused":                   {"no", policyJSON, nil},
		"control-failed: p.json with garbage for content is accepted":    {"yes", policyJSON, nil},
		"control-failed: p.json with garbage for content crashes":        {"crashes", `{"n": 1}`, nil},
		"control-failed: no false value in p.json":                       {"only valid", `{"n": 1, "note": "free"}`, nil},
		"control-failed: p.json was accepted before the tampers":         {"tires", `{"n": 1}`, nil},
		"baseline-flaky: the verifier gave two answers":                  {"fickle", policyJSON, nil},
		"tool-failed: cannot start":                                      {"json", policyJSON, func(o *Options) { o.Verifier.Command[0] = "./none" }},
		"control-failed: the command of --reseal fails":                  {"json", policyJSON, func(o *Options) { o.Resealer = as("no") }},
		"control-failed: p.json with p.json reformatted and resealed is": {"json", policyJSON, func(o *Options) { o.Resealer = as("rude") }},
		"control-failed: p.json as it stands fails by never": {"json", policyJSON, func(o *Options) {
			o.Fuzz, o.Invariants = 1, []config.Invariant{{Name: "never", Command: as("no")}}
		}},
		`control-failed: the invariant "odd" gave no answer: exit status 9`: {"json", policyJSON, func(o *Options) {
			o.Fuzz, o.Invariants = 1, []config.Invariant{{Name: "odd", Command: as("only valid")}}
		}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			o := options(t, c.verifier, "p.json", map[string]string{"p.json": c.content})
			if c.change != nil {
				c.change(&o)
			}
			r, err := try(t, o)
			if invalid, ok := errors.AsType[*mutant.Invalid](err); !ok || !strings.HasPrefix(invalid.Error(), want) || r.Passed {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestFuzzFailuresAreShrunkSavedAndTriedFirst(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	o := options(t, "score", "in.json", map[string]string{"in.json": `{"a": 5, "b": 2, "veto": true}`})
	o.Fuzz, o.Seed, o.Limits.Time = 500, 1, time.Second
	o.Invariants = []config.Invariant{{Name: "a veto gives 0", Command: as("veto means 0", "{output}")}}
	failures := func(r *Result) (all []string) {
		for _, f := range r.Fuzz.Failures {
			content, _ := os.ReadFile(f.Path)
			all = append(all, fmt.Sprint(f.Kind, " ", strings.ReplaceAll(string(content), " ", ""), " ", f.Saved))
		}
		return slices.Sorted(slices.Values(all))
	}
	r := run(t, o)
	if got, want := failures(r), []string{`breach {"veto":true} false`, `crash {"a":4} false`, `hang {"a":5.5} false`}; !slices.Equal(got, want) || r.Passed {
		t.Errorf("got %q in %d runs", got, r.Fuzz.Runs)
	}
	o.Fuzz, o.Seed = 1, 2
	if r = run(t, o); len(r.Fuzz.Failures) != 3 || r.Fuzz.Retried != 3 || !r.Fuzz.Failures[2].Saved {
		t.Errorf("again: %q", failures(r))
	}
	if o.Inputs[0] = filepath.Join(o.Dir, "in.json"); run(t, o).Fuzz.Retried > 0 {
		t.Error("another input's failures were tried")
	}
}
