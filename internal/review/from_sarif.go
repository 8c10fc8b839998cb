package review

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/usage"
)

func (f file) sarif(b *Batch) error {
	var log sarifLog
	if err := f.decode(&log); err != nil {
		return err
	}
	if !strings.HasPrefix(log.Version, "2.1") {
		return usage.Errorf("%s has the SARIF version %q, and naysay reads 2.1.0", f.name, log.Version).WithHint("have the tool write SARIF 2.1.0")
	}
	if len(log.Runs) == 0 {
		return mutant.Invalidf(mutant.NoEvidence, "%s records no run of any tool", f.name).WithHint("run the tool again, and import what it writes")
	}
	// The tool may have been run on other files this time. So an unreported finding counts as gone only if
	// its code has changed too.
	b.dependsOnSource, b.resolution = true, func(known *Finding, c *Capture) string {
		if known.Line == 0 || !slices.ContainsFunc(log.Runs, func(run sarifRun) bool { return run.Tool.Driver.Name == known.Tool }) {
			return ""
		}
		_, source := f.sources(known.File)
		// Where the capture is redacted, only the text around the secrets can be compared.
		code := toLF(string(source))
		changed := slices.ContainsFunc(strings.Split(c.Body, redact.Mark), func(piece string) bool { return !strings.Contains(code, piece) })
		return when(source != nil && changed, gone)
	}
	for i, run := range log.Runs {
		failed := run.Results == nil
		for _, invocation := range run.Invocations {
			// Some tools report failure whenever they have results, so that alone is not a failed run.
			// naysay reports failure only for an invalid run.
			failed = failed || invocation.Successful != nil && !*invocation.Successful && (len(run.Results) == 0 || run.Tool.Driver.Name == "naysay")
		}
		if failed {
			return mutant.Invalidf(mutant.NoEvidence, "%s: /runs/%d says that %s failed, or has no list of results", f.name, i, cmp.Or(run.Tool.Driver.Name, "its tool")).
				WithHint("fix what stopped the tool, and run it again")
		}
		for _, result := range run.Results {
			if !result.isActive() || run.Tool.Driver.Name == "naysay" && result.RuleID == "loosened" {
				continue
			}
			c, where := f.fromResult(&run, &result)
			if c.Line > 0 && c.noEvidence {
				b.unread++
			}
			c.ID = b.uniqueID(map[string]any{"tool": c.Tool, "kind": c.Kind, "title": c.Title, "where": where, "quote": trimmed(c.Quote)})
			b.candidates = append(b.candidates, c)
		}
	}
	return nil
}

// isActive reports whether a result is a current problem: not a pass, not suppressed, and not absent since
// the baseline.
func (r *sarifResult) isActive() bool {
	suppressed := len(r.Suppressions) > 0
	for _, s := range r.Suppressions {
		suppressed = suppressed && s.Status != "underReview" && s.Status != "rejected"
	}
	return !suppressed && r.Baseline != "absent" && !slices.Contains([]string{"pass", "notApplicable", "informational"}, r.Kind)
}

// fromResult converts a SARIF result. where identifies its location by the surrounding code, since line
// numbers move. It goes into the id, so that a decision about one place does not hide the same fault in
// another.
func (f file) fromResult(run *sarifRun, r *sarifResult) (c candidate, where string) {
	component, rule := run.rule(r)
	c.Tool = run.Tool.Driver.Name
	c.Kind, c.Original = cmp.Or(r.RuleID, r.Rule.ID, rule.ID, run.Tool.Driver.Name), r.severity(rule)
	c.Title = cmp.Or(r.Message.Text, rule.Messages[r.Message.ID].Text, component.Messages[r.Message.ID].Text, rule.Short.Text)
	if len(r.Message.Arguments) > 0 {
		pairs := []string{"{{", "{", "}}", "}"}
		for i, argument := range r.Message.Arguments {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", argument)
		}
		c.Title = strings.NewReplacer(pairs...).Replace(fmt.Sprintf("%.1000s", c.Title))
	}
	c.Title = fmt.Sprintf("%.1000s", strings.Join(strings.Fields(c.Title), " "))
	var place sarifPlace
	if len(r.Locations) > 0 {
		place = r.Locations[0].Physical
	}
	where, snippet := cmp.Or(r.Request.Target, run.resolve(place.Artifact)), toLF(place.Region.Snippet.Text)
	body, status, action := toLF(cmp.Or(place.Context.Snippet.Text, snippet)), 0, run.Tool.Driver.Name
	if address, _ := url.Parse(where); address != nil && (r.Request.Target != "" || r.Response.Status != 0) {
		action, status, body = action+" -> "+where, r.Response.Status, cmp.Or(toLF(r.Response.Body.Text), body)
		c.Host, c.request = hostOf(action), r.Request.Target != "" && r.Response.Body.Text != ""
	} else {
		var source []byte
		if c.File, source = f.sources(where); place.Region.StartLine > 0 {
			c.Line, c.Col = place.Region.StartLine, max(place.Region.StartColumn, 1)
		}
		// Prefer the file's actual content to the tool's snippet.
		if around := region(source, place.Region, contextLines); around != "" {
			body, snippet = around, cmp.Or(snippet, trimmed(region(source, place.Region, 0)))
		}
		where = c.File + "\n" + strings.Join(strings.Fields(region(source, place.Region, 2)), " ")
	}
	if blank(snippet) {
		snippet, _, _ = strings.Cut(trimmed(body), "\n")
	}
	c.Quote = fmt.Sprintf("%.2000s", snippet)
	// Cut a long body to the part around the quote.
	from := max(0, strings.Index(body, c.Quote)-maxExcerptBytes/4)
	c.capture, c.noEvidence = newCapture("", action, status, body[from:min(len(body), from+maxExcerptBytes)]), blank(body)
	return c, where
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// region returns the lines of a region with some around them, or nothing if the source has no such lines.
func region(source []byte, r sarifRegion, around int) string {
	text, start, line := toLF(string(textfile.Decode(source))), 0, 0
	end := 0
	for content := range strings.Lines(text) {
		if line++; line-around > max(r.StartLine, r.EndLine) {
			break
		}
		if end += len(content); line+around < r.StartLine {
			start = end
		}
	}
	return when(1 <= r.StartLine && r.StartLine <= line, strings.ToValidUTF8(text[start:end], "\ufffd"))
}

func (run *sarifRun) rule(r *sarifResult) (sarifComponent, sarifRule) {
	component, extended := at(run.Tool.Extensions, r.Rule.Component.Index)
	if !extended {
		component = run.Tool.Driver
	}
	rule, found := at(component.Rules, cmp.Or(r.Rule.Index, r.RuleIndex))
	if !found {
		rule, _ = at(component.Rules, new(slices.IndexFunc(component.Rules, func(rule sarifRule) bool { return rule.ID == cmp.Or(r.RuleID, r.Rule.ID) })))
	}
	return component, rule
}

// severity uses the "security-severity" property, a CVSS score, if there is one. Otherwise it uses the
// result's level.
func (r *sarifResult) severity(rule sarifRule) Severity {
	for _, properties := range []map[string]any{r.Properties, rule.Properties} {
		if score, err := strconv.ParseFloat(fmt.Sprint(properties["security-severity"]), 64); err == nil && score > 0 {
			return []Severity{critical, high, medium, low}[slices.IndexFunc([]float64{9, 7, 4, 0}, func(least float64) bool { return score >= least })]
		}
	}
	level := cmp.Or(r.Level, rule.Default.Level, "warning")
	return cmp.Or(map[string]Severity{"error": high, "warning": medium, "note": low, "none": info}[level], Severity(level))
}

// resolve returns a file's path, or any other URL whole.
func (run *sarifRun) resolve(a sarifArtifact) string {
	if listed, ok := at(run.Artifacts, a.Index); ok && a.URI == "" {
		a = listed.Location
	}
	address := a.URI
	// Follow at most 8 bases, since they may form a cycle. Skip an absolute base: it is a path on the
	// machine where the tool ran.
	for range 8 {
		if a = run.Bases[a.Base]; !strings.Contains(a.URI+address, ":") && !path.IsAbs(address) {
			address = a.URI + address
		}
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Path != "" && (parsed.Scheme == "" || parsed.Scheme == "file") {
		return path.Clean(parsed.Path)
	}
	return address
}
