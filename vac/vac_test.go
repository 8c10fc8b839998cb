package vac

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var controls = []string{"manifest", "summary", "certlab", "fleet", "evalmut", "battery", "variance", "rows", "drift"}

// Each valid test bundle must pass strictly. Each of its cases has a name, some edits, and the expected
// outcome once the hashes are updated, one per line.
//
// "> REASON TEXT" is a refusal, and there must be no others. "? TEXT" is a pass with an unbound claim,
// which Strict refuses, and there must be no others. "+ TEXT" is a pass with this among the bound claims.
func TestCases(t *testing.T) {
	for _, name := range controls {
		valid, cases, _ := control(t, name)
		t.Run(name, func(t *testing.T) {
			report, err := Verify(valid.sealed(), Options{Strict: true})
			if refusedFor(t, report, err); len(report.Bound) == 0 {
				t.Error("the control binds no number")
			}
			for text := range strings.SplitSeq(strings.TrimSpace(cases), "\n\n") {
				lines := strings.Split(text, "\n")
				t.Run(lines[0], func(t *testing.T) { runCase(t, valid, lines[1:]) })
			}
		})
	}
}

func runCase(t *testing.T, f forgery, lines []string) {
	want := map[string][]string{}
	for _, line := range lines {
		if mark, text, _ := strings.Cut(line, " "); strings.Contains(">?+", mark) {
			want[mark] = append(want[mark], text)
		} else {
			f = f.with(line)
		}
	}
	if len(want) == 0 {
		t.Fatal("the case expects nothing")
	}
	report, err := Verify(f.sealed(), Options{})
	if refusedFor(t, report, err, want[">"]...); report.Bundle == nil {
		return
	}
	for _, text := range want["+"] {
		if !slices.ContainsFunc(report.Bound, func(c Claim) bool { return strings.Contains(c.Pointer+" "+c.Value+" "+c.Evidence+" "+c.Detail, text) }) {
			t.Errorf("no %q in %q", text, report.Bound)
		}
	}
	var strict []string
	for _, text := range want["?"] {
		strict = append(strict, UnboundClaim+" "+text)
	}
	if len(report.Unbound) != len(strict) {
		t.Errorf("unbound: %q", report.Unbound)
	}
	report, err = Verify(f.sealed(), Options{Strict: true})
	refusedFor(t, report, err, strict...)
}

// Deleting, nulling or retyping any value of a valid bundle must be refused, except for the values that
// its file lists as free.
func TestNoOperandCanBeTakenAway(t *testing.T) {
	for _, name := range controls {
		valid, _, list := control(t, name)
		free := map[string]*regexp.Regexp{}
		for line := range strings.Lines(list) {
			free[line] = regexp.MustCompile("^(" + strings.TrimSpace(line) + ")$")
		}
		unused := maps.Clone(free)
		for file := range valid {
			if !strings.Contains(file, ".json") {
				continue
			}
			valid.tree(file).walk(file, func(pointer string, old *tree) {
				// The parts of the manifest that all bundles share are tested in only one of them.
				if file == ManifestName && name != "manifest" && !strings.Contains(pointer, "/checks") && !strings.Contains(pointer, "/hashes") {
					return
				}
				others := []string{`"` + strings.Trim(old.raw, `"`) + `x"`, "[]", "{}"}
				if strings.HasPrefix(old.raw, `"`) {
					others = []string{"1", "[]"}
				} else if old.open == 0 {
					others = append(others, map[string]string{"true": "1", "false": "0", "1": "true", "0": "false"}[strings.TrimSuffix(old.raw, ".0")])
				}
				for _, other := range append(others, "null", "gone") {
					edit := pointer + " = " + other
					if other == "gone" {
						edit = pointer + " gone"
					}
					if other == "" || other == old.String() {
						continue
					}
					if report, err := Verify(valid.with(edit).sealed(), Options{}); err == nil && report.Bundle == nil {
						continue
					}
					excused := false
					for line, pattern := range free {
						if pattern.MatchString(edit) {
							excused = true
							delete(unused, line)
						}
					}
					if !excused {
						t.Errorf("%s: accepted: %s", name, edit)
					}
				}
			})
		}
		for line := range unused {
			t.Errorf("%s: nothing is free by %s", name, line)
		}
	}
}

func TestAPassHandsOutWhatWasVerified(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	fsys := valid.sealed()
	report, _ := Verify(fsys, Options{})
	b := report.Bundle
	got := slices.Concat([]string{b.Version, b.Capability, b.Scope, b.SubjectKind, b.SubjectID, b.Issuer, b.IssuerCommit, b.Task, b.Expected}, b.Limitations, b.Commands, b.Profiles)
	if want := "0.2|it refuses|a toy|agent|toy|example/toy|c0ffee|refuse|the same|all of it is made up|make|rows-aggregate-v1"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	if content, err := b.ReadFile("rows.json"); string(content) != valid["rows.json"] || err != nil || string(b.Manifest) != string(fsys[ManifestName].Data) {
		t.Errorf("got %q, %v", content, err)
	}
	for path, want := range map[string]string{"rows.json": "changed while", ManifestName: "is not among the evidence"} {
		fsys[path].Data = []byte("[]")
		if _, err := b.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	var all []forgery
	for i, name := range controls {
		valid, _, _ := control(f, name)
		all = append(all, valid)
		for j, file := range slices.Sorted(maps.Keys(valid)) {
			f.Add(uint8(i), uint8(j), valid[file])
		}
	}
	// The file may also be evidence, which is then pinned anew.
	f.Fuzz(func(t *testing.T, which, file uint8, text string) {
		forged := maps.Clone(all[int(which)%len(all)])
		forged[slices.Sorted(maps.Keys(forged))[int(file)%len(forged)]] = text
		report, err := Verify(forged.sealed(), Options{Strict: true})
		if err != nil || (report.Bundle == nil) == (len(report.Reasons) == 0) {
			t.Fatalf("no verdict: %v, %+v", err, report)
		}
		if report.Bundle != nil && len(report.Bound) == 0 {
			t.Fatal("it passed, with no number recomputed")
		}
	})
}
