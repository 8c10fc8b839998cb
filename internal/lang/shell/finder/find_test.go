package finder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
)

func find(t interface{ Fatal(...any) }, script string) lang.Source {
	sources, _, err := Find([]File{{"/x.sh", []byte(script)}}, nil, nil)
	if err != nil {
		t.Fatal(err, "\n", script)
	}
	return sources[0]
}

func edited(source lang.Source, site lang.Site) []byte {
	return slices.Concat(source.Bytes[:site.Start], []byte(site.Replacement), source.Bytes[site.End:])
}

func TestFixturesHaveTheSitesTheyWant(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.sh")
	seen := map[string]bool{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source, got := find(t, string(content)), map[int]string{}
		for _, site := range source.Sites {
			line, _ := lang.LinesOf(content).Position(site.Start)
			got[line] += fmt.Sprintf(" %s %q", strings.TrimPrefix(site.Operator, "refusal."), site.Replacement)
			seen[site.Operator] = true
			find(t, string(edited(source, site)))
		}
		for i, line := range strings.Split(string(content), "\n") {
			// A #! line has no room for a mark.
			if _, want, _ := strings.Cut(line, "# want"); got[i+1] != want && !strings.HasPrefix(line, "#!") {
				t.Errorf("%s:%d: got%s, want%s", path, i+1, got[i+1], want)
			}
		}
	}
	for _, op := range Operators {
		if !seen[op.Name] {
			t.Errorf("no fixture has a site of %s", op.Name)
		}
	}
}

func TestShebangOptionsArePlainEdits(t *testing.T) {
	for line, want := range map[string][]string{
		"#!/bin/sh -e":                         {"#!/bin/sh"},
		"#! /bin/bash -eux":                    {"#! /bin/bash -ux"},
		"#!/usr/bin/env -S bash -euo pipefail": {"#!/usr/bin/env -S bash -uo pipefail", "#!/usr/bin/env -S bash -eu"},
		"#!/bin/bash --norc --verbose":         nil,
		"#!/usr/bin/perl -e":                   nil,
	} {
		source := find(t, line+"\n")
		var got []string
		for _, site := range source.Sites {
			got = append(got, strings.TrimSpace(string(edited(source, site))))
			if site.Patches != nil {
				t.Errorf("%s is woven", line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestIsScript(t *testing.T) {
	for _, c := range []struct {
		path, head string
		want       bool
	}{
		{"a.sh", "", true}, {"A.BASH", "", true}, {"a.ksh", "", true}, {"a.zsh", "", false}, {"sh", "echo", false},
		{"a", "#!/bin/sh\n", true}, {"a", "#!/usr/bin/env bash\r\n", true}, {"a", textfile.BOM + "#!/bin/dash -e", true},
		{"a", "#!/usr/bin/env python3\n", false}, {"a", "#!/bin/zsh\n", false}, {"a", "#!/bin/shy\n", false}, {"a", "\n#!/bin/sh\n", false},
	} {
		if got := IsScript(c.path, []byte(c.head)); got != c.want {
			t.Errorf("IsScript(%q, %q) = %v", c.path, c.head, got)
		}
	}
}

func TestAScriptThatCannotRunIsRefused(t *testing.T) {
	for _, c := range []struct {
		script, reason string
		line           int
	}{
		{"a\nif b; then c\n", "fi", 2},
		{"a\necho 'b\n", "closing quote", 2},
		{"a\necho ${(U)x}\n", "not in sh, bash or ksh", 2},
		{"a || exit 1\r\n", "CRLF", 1},
		{"a\nif b; then\r\nc\nfi\n", "CRLF", 2},
		{textfile.BOM + "if a; then b; fi\n", "BOM", 1},
		{"a\nb\x00\n", "NUL", 2},
	} {
		_, _, err := Find([]File{{"/x.sh", []byte(c.script)}}, nil, nil)
		refusal, ok := errors.AsType[*lang.SyntaxError](err)
		if !ok || !strings.Contains(refusal.Message, c.reason) || refusal.Line != c.line || refusal.Path != "/x.sh" {
			t.Errorf("%q: got %#v, want %q on line %d", c.script, err, c.reason, c.line)
		}
	}
}

func TestOddBytesKeepTheirOffsets(t *testing.T) {
	source := find(t, "# caf\xe9\necho 'é\r\n' || exit 1\n")
	if got := string(edited(source, source.Sites[0])); got != "# caf\xe9\necho 'é\r\n' || :\n" {
		t.Errorf("got %q", got)
	}
}

func TestHelpersOfOtherFiles(t *testing.T) {
	library := File{"/lib.sh", []byte("stop() { exit 1; }\n")}
	context := []File{library, {"/other.sh", []byte("stop() { :; }\n")}, {"/broken.sh", []byte("if")}}
	for script, want := range map[string]int{
		". \"$here/lib.sh\"\na || stop":              1,
		". ./other.sh\na || stop":                    0,
		". ./lib.sh\nstop() { :; }\na || stop":       0,
		"a || stop":                                  0,
		"insist() { a || exit 1; }\ninsist; insist;": 2,
	} {
		sources, seen, err := Find([]File{{"/x.sh", []byte(script)}}, context, []string{"insist", "absent"})
		if err != nil || len(sources) != 1 || len(sources[0].Sites) != want {
			t.Errorf("%q: got %v, %v, want %d sites", script, sources, err, want)
		}
		if slices.Equal(seen, []string{"insist"}) != strings.Contains(script, "insist") {
			t.Errorf("%q: saw %q", script, seen)
		}
	}
	caller := File{"/x.sh", []byte(". ./lib.sh\na || stop")}
	if sources, _, _ := Find([]File{library, caller}, nil, nil); len(sources[0].Sites) != 0 {
		t.Error("a helper whose call is a site is one too")
	}
	if sources, _, _ := Find([]File{library}, []File{caller}, nil); len(sources[0].Sites) != 1 {
		t.Error("a helper with no call in scope is no site")
	}
}

func TestGuards(t *testing.T) {
	for script, want := range map[string][3]string{
		"f() { a  &&  b || exit 1; }":             {"f", "a && b", "a  &&  b"},
		"if a; then :; elif b; then exit 1; fi":   {"", "b", "b;"},
		"if a\nthen :; else exit 1; fi":           {"", "not a", "a"},
		"until a\ndo exit 1; done":                {"", "not a", "a"},
		"case $x in a | b) exit 1;; esac":         {"", "case $x in a|b)", "a | b"},
		"if a; then f() { exit 1; }; fi":          {"f", "", ""},
		"cat <<E || exit 1\nlong\nE\n":            {"", "cat <<E", "cat <<E"},
		"a || for i in 1; do b | exit 1; done; c": {"", "a", "a"},
	} {
		site := find(t, script).Sites[0]
		if got := [3]string{site.Function, site.Guard, script[site.GuardStart:site.GuardEnd]}; got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestFingerprintIgnoresLayoutOnly(t *testing.T) {
	fingerprint := func(script string) string { return find(t, script).Sites[0].Fingerprint }
	plain := fingerprint("if a && b; then die x; fi")
	if spread := fingerprint("\nif  a && # why\n b\nthen\n # so\n die \\\n x\nfi"); spread != plain {
		t.Errorf("%q became %q", plain, spread)
	}
	if fingerprint("if a && c; then die x; fi") == plain || fingerprint("if a && b; then die y; fi") == plain {
		t.Error("other checks have the same fingerprint")
	}
}

func TestIgnoreComments(t *testing.T) {
	script := "#naysay:ignore one\nif a; then\n b '# naysay:ignore no' # NaySay:Ignore[refusal] two\n # naysay:ignored\nfi\n# naysay:ignore"
	var got []string
	for _, comment := range find(t, script).Comments {
		got = append(got, script[comment.Start:comment.Start+1]+comment.Text)
	}
	if want := []string{"# one", "#[refusal] two", "#"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
