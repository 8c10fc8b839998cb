package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/plural"
)

// Seed prints the run's random seed.
func (t *Terminal) Seed(seed uint64) { t.line("naysay: seed %d", seed) }

// Forge prints the result of forge: the forgeries, then the status of each field, then what the run
// covered.
func (t *Terminal) Forge(r *forge.Result) {
	if !r.Valid {
		t.Sandbox(r.Sandbox)
		return
	}
	place := func(input, file, pointer string) string {
		if len(r.Inputs) > 1 && !strings.HasSuffix(input, file) || file == "" {
			file = strings.TrimSuffix(filepath.Base(input)+"/"+file, "/")
		}
		return strings.TrimSuffix(file+"#"+pointer, "#")
	}
	for _, f := range r.Forgeries {
		t.forgery(f, t.paint(red, "forgery"), place)
	}
	for _, f := range r.Crashes {
		t.forgery(f, t.paint(yellow, "crash"), place)
	}
	if r.Fuzz != nil {
		for _, f := range r.Fuzz.Failures {
			t.forgery(f.Finding, t.paint(red, f.Kind), place)
		}
	}
	counts, shapes, remarks := map[forge.Status]int{}, map[forge.Status][]string{}, map[string][]string{}
	for _, f := range r.Fields {
		row := place(f.Input, f.File, f.Shape)
		if counts[f.Status]++; !slices.Contains(shapes[f.Status], row) {
			shapes[f.Status] = append(shapes[f.Status], row)
		}
		if remarks[row] = append(remarks[row], f.Through...); f.Status == forge.Unbound && f.Reason != "" {
			remarks[row] = append(remarks[row], f.Reason)
		}
	}
	for status, joint := range map[forge.Status]string{forge.FailOpen: ", by ", forge.Unbound: ": "} {
		for i, row := range shapes[status] {
			if len(remarks[row]) > 0 {
				shapes[status][i] += joint + strings.Join(slices.Compact(slices.Sorted(slices.Values(remarks[row]))), ", ")
			}
		}
	}
	t.rows("fail-open", shapes[forge.FailOpen]...)
	// What neither of two verifiers checks is no disagreement.
	if r.Against == nil || !r.Passed && len(r.Forgeries) == 0 {
		t.rows("unbound", firstFew(shapes[forge.Unbound])...)
	}
	if sealed := shapes[forge.Sealed]; len(sealed) > 0 {
		t.rows("sealed", append(firstFew(sealed), "only a seal is known to protect these; --key or --reseal shows whether anything else does")...)
	}
	t.rows("warnings", warningRows(r, place)...)
	t.rows("blocked", firstFew(blockedRows(r.Blocked, place))...)
	t.coverage(r, place)
	t.Sandbox(r.Sandbox)
	t.rows("fields", fieldCounts(counts))
	verdict := t.paint(green, "no forgery was accepted")
	if n := len(r.Forgeries); n > 0 {
		verdict = t.paint(red, fmt.Sprintf("%d accepted", n))
	}
	if !r.Passed && len(r.Forgeries) == 0 {
		verdict = t.paint(red, "none, but the findings above fail the run")
	}
	t.line("%s %s, in %s of the verifier and %.1fs", t.paint(bold, "forgeries"), verdict, plural.Count(r.Timing.Runs, "run"), r.Timing.Seconds)
	if c := r.Corpus; c != nil {
		t.line("\nTo use the corpus, put this in naysay.toml:\n")
		for line := range strings.Lines(c.Detector) {
			t.line("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

func fieldCounts(counts map[forge.Status]int) string {
	text := fmt.Sprintf("%d bound, %d fail-open, %d unbound, %d free", counts[forge.Bound], counts[forge.FailOpen], counts[forge.Unbound], counts[forge.Free])
	if counts[forge.Sealed] > 0 {
		text += fmt.Sprintf(", %d sealed", counts[forge.Sealed])
	}
	return text
}

func (t *Terminal) forgery(f forge.Finding, kind painted, place func(input, file, pointer string) string) {
	by := map[string]string{forge.Issuer: "  resealed"}[f.By]
	t.line("%s  %s  %s%s", kind, strings.Join(f.Classes, " + "), t.paint(faint, f.ID), t.paint(faint, by))
	var edits []string
	for _, e := range f.Edits {
		edits = append(edits, place(f.Input, e.File, e.Pointer)+": "+e.What)
	}
	// Shorten a long list, but keep its end: the last edit is the false number, and the others only make
	// it consistent.
	if n := len(edits); n > 5 {
		edits = append(edits[:2], fmt.Sprintf("and %d more, and then", n-4), edits[n-2], edits[n-1])
	}
	for _, edit := range edits {
		t.line("    %s", edit)
	}
	if f.Why != "" {
		t.line("    %s", strings.TrimSuffix(f.Why+": "+brief(forge.Headline(f.Output), 100), ": "))
	}
	t.line("    %s\n", t.paint(faint, f.Path))
}

// warningRows returns a row for each field that takes some false values and refuses others. Then it has one for each
// other class of warning, showing its first case. An unbound field takes any value, and is listed as such.
func warningRows(r *forge.Result, place func(input, file, pointer string) string) (rows []string) {
	unbound := map[string]bool{}
	for _, f := range r.Fields {
		unbound[place(f.Input, f.File, f.Pointer)] = f.Status == forge.Unbound
	}
	var fields []string
	byClass, values := map[string][]forge.Finding{}, map[string][]string{}
	for _, w := range r.Warnings {
		e := w.Edits[0]
		switch at, class := place(w.Input, e.File, e.Pointer), tamper.Named(e.Class); {
		case class == nil || !class.IsFalseValue() || r.Against != nil:
			byClass[e.Class+w.Why] = append(byClass[e.Class+w.Why], w)
		case unbound[at]:
		case values[at] == nil:
			fields, values[at] = append(fields, at), []string{e.What}
		default:
			_, value, _ := strings.Cut(e.What, " becomes ")
			values[at] = append(values[at], cmp.Or(value, e.What))
		}
	}
	for _, at := range fields {
		rows = append(rows, "accepted: "+at+": "+strings.Join(values[at], ", or "))
	}
	for _, class := range slices.Sorted(maps.Keys(byClass)) {
		first := byClass[class][0]
		row := fmt.Sprintf("%s: %s: %s", first.Edits[0].Class, place(first.Input, first.Edits[0].File, first.Edits[0].Pointer), first.Edits[0].What)
		if more := len(byClass[class]) - 1; more > 0 {
			row += fmt.Sprintf(" (and %d more)", more)
		}
		rows = append(rows, strings.TrimSuffix(row+"; "+first.Why, "; "))
	}
	return rows
}

// blockedRows returns a row for each tamper that made the verifier reach outside the sandbox.
func blockedRows(blocked []forge.Finding, place func(input, file, pointer string) string) (rows []string) {
	for _, f := range blocked {
		for _, e := range f.Edits {
			rows = append(rows, fmt.Sprintf("%s: %s: the verifier tried to %s", place(f.Input, e.File, e.Pointer), e.What, listBlocked(f.Blocked)))
		}
	}
	return slices.Compact(rows)
}

func (t *Terminal) coverage(r *forge.Result, place func(input, file, pointer string) string) {
	var sampled, attackers, controls []string
	for _, input := range r.Inputs {
		for _, s := range input.Sampled {
			sampled = append(sampled, fmt.Sprintf("%d of the %d in %s", s.Taken, s.Of, place(input.Path, s.File, s.Pointer)))
		}
		attackers = append(attackers, input.Path+": "+attackerModel(input))
		for _, note := range input.Notes {
			attackers = append(attackers, "  "+note)
		}
	}
	for _, control := range r.Controls {
		controls = append(controls, control.Name+": "+control.Detail)
	}
	t.rows("sampled", firstFew(sampled)...)
	t.rows("attacker", attackers...)
	t.rows("controls", firstFew(controls)...)
	if r.Fuzz != nil {
		t.rows("fuzz", fuzzRow(r.Fuzz))
	}
	if r.Corpus != nil {
		t.rows("corpus", corpusRows(r.Corpus)...)
	}
	if r.Corpus != nil && len(r.Corpus.Removed) > 0 {
		t.rows("", "it replaces an earlier corpus there, of which it removed "+plural.Count(len(r.Corpus.Removed), "fixture"))
	}
}

func attackerModel(input *forge.Input) string {
	model := fmt.Sprintf("the issuer was modelled, with %s redone", plural.Count(input.Seals, "digest"))
	switch {
	case input.Key:
		return model + " and the key of --key"
	case input.Signer:
		return model + " and the command of --reseal"
	case input.Model == forge.Issuer && input.Seals == 0:
		return "the input has no seal, so anyone can edit it"
	case input.Model == forge.Outsider:
		return "only an outsider was modelled; with --key FILE or --reseal COMMAND, naysay can lie as the issuer"
	}
	return model
}

func fuzzRow(f *forge.Fuzz) string {
	return fmt.Sprintf("%s in %s; seed %d, %d accepted, %d more from earlier runs", plural.Count(len(f.Failures), "failure"), plural.Count(f.Runs, "input"), f.Seed, f.Accepted, f.Retried)
}

func corpusRows(c *forge.Corpus) []string {
	fixtures := plural.Count(len(c.Fixtures), "fixture") + " in " + c.Dir
	if c.Score != nil && c.Score.Scored > 0 {
		return []string{fixtures + "; of the verifier's sites, by these alone, " + fraction(*c.Score)}
	}
	return []string{fixtures + ", chosen by their messages alone", "probes could not be used: " + c.NoProbes}
}
