package adversary

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/population"
)

// The rules by which an edit is refused. The names are stable.
const (
	unknownInvariant = "unknown-invariant"
	touchesTest      = "touches-test"
	notShown         = "not-source"
	notOnce          = "no-single-match"
	repeated         = "repeated"
	excludedSite     = "excluded-site"
	addsImport       = "adds-import"
	// These rules are exported because the caller applies them too, when it builds and confirms edits.
	NoChange = "changes-nothing"
	NoBuild  = "does-not-build"
	Declined = "declined"
)

// Refuse marks an edit as refused under a rule, so that it is not run or saved.
func (e *Edit) Refuse(rule, format string, args ...any) {
	e.Refused, e.Reason = rule, fmt.Sprintf("%.600s", fmt.Sprintf(format, args...))
}

var testName = regexp.MustCompile(`(?i)(^|/)(tests?|testdata|__tests__|fixtures)/|(^|/)(test_[^/]*|conftest\.py|tests?\.\w+)$|[._-]test\.\w+$|[._]spec\.([cm]?[jt]sx?|rb|sh)$|\.bats$`)

// LooksLikeTest reports whether a file is a test or a fixture, judging by its path alone.
func LooksLikeTest(file string) bool {
	if strings.HasSuffix(file, ".go") {
		return strings.HasSuffix(file, "_test.go") || strings.Contains("/"+file, "/testdata/")
	}
	return testName.MatchString(file)
}

// A Host describes the project that edits are checked against.
type Host struct {
	Population *population.Population
	// Declared are the mutants that the config has already.
	Declared []config.Declared
	// Invariants are those that an edit may name. If nil, it may name any.
	Invariants []string
	Sources    []Source
	IsTest     func(file string) bool
}

// Vet checks each edit, and either sets its Mutant or refuses it.
func (h Host) Vet(edits []*Edit) {
	declared := slices.Clone(h.Declared)
	for _, e := range edits {
		if h.vet(e, declared); e.Refused == "" {
			declared = append(declared, e.Declared())
		}
	}
}

func (h Host) vet(e *Edit, declared []config.Declared) {
	e.Invariant, e.File = strings.TrimSpace(e.Invariant), path.Clean(e.File)
	source := slices.IndexFunc(h.Sources, func(s Source) bool { return s.Path == e.File })
	switch {
	case h.IsTest(e.File):
		e.Refuse(touchesTest, "%s is a test, or part of one", e.File)
	case source < 0:
		e.Refuse(notShown, "%s is not one of the source files in scope", e.File)
	case e.Invariant == "" || h.Invariants != nil && !slices.Contains(h.Invariants, e.Invariant):
		e.Refuse(unknownInvariant, "%q is not one of the invariants", e.Invariant)
	case strings.TrimSpace(e.Find) == "":
		e.Refuse(notOnce, "there is no text to find")
	default:
		h.place(e, declared, h.Sources[source].Text)
	}
}

func (h Host) place(e *Edit, declared []config.Declared, before string) {
	m, err := h.Population.DeclareOne(declared, e.Declared())
	switch {
	case errors.Is(err, population.ErrNoChange):
		e.Refuse(NoChange, "%v", err)
	case errors.Is(err, population.ErrSameEdit):
		e.Refuse(repeated, "the same edit is declared, or was proposed, already")
	case err != nil:
		e.Refuse(notOnce, "%v", err)
	case m.End > len(before) || before[m.Start:m.End] != m.Original:
		e.Refuse(notOnce, "%s has changed since it was read", e.File)
	case h.exclusionReason(m) != "":
		e.Refuse(excludedSite, "it edits a site that is excluded, and may not be safe to remove: %s", h.exclusionReason(m))
	default:
		e.Mutant, e.Source = m, []byte(before)
		e.compare(m, before, string(m.Apply(e.Source)))
	}
}

// exclusionReason returns the reason of an exclusion whose site, or that site's guard, shares a line with
// the edit. It returns "" if there is none.
func (h Host) exclusionReason(edit *mutant.Mutant) string {
	for _, m := range h.Population.Mutants {
		on := func(first, last int) bool { return first <= edit.LastLine() && edit.Line <= last }
		if m.Status == mutant.Excluded && m.File == edit.File && (on(m.Line, m.LastLine()) || m.IsRefusal() && on(m.GuardLine, m.GuardEndLine)) {
			return m.Reason
		}
	}
	return ""
}

func (e *Edit) compare(m *mutant.Mutant, before, after string) {
	extension := strings.ToLower(path.Ext(m.File))
	had := imports(extension, before)
	for _, line := range imports(extension, after) {
		if i := slices.Index(had, line); i >= 0 {
			had = slices.Delete(had, i, i+1)
		} else {
			e.Refuse(addsImport, "it brings in code that the file did not use: %s", line)
		}
	}
	if e.Refused == "" && onlyComments(extension, before, after) {
		e.Refuse(NoChange, "it changes only comments or layout")
	}
}

// importers match the lines with which each language loads more code, along with their continuation lines.
var importers = map[string]*regexp.Regexp{
	".go":  regexp.MustCompile(`(?m)^.*(//go:|#cgo|#include).*`),
	".py":  regexp.MustCompile(`(?m)^(.*\\\r?\n)*((.*[;:])?[ \t\f]*(from\b.*)?\bimport\b(\s*\([^)]*\)|(.*\\\r?\n)*)|.*(__import__|importlib|__builtins__|sys\.modules|\b(eval|exec)\b)).*`),
	".js":  regexp.MustCompile(`(?m)^.*(\b(import|export)\b[^;'"()=]*(\bfrom\s*)?['"]|\b(import|require|eval|Function|createRequire|getBuiltinModule|dlopen)\b|\bprocess\s*\.\s*binding\b).*`),
	".sql": regexp.MustCompile(`(?im)^.*(\b(attach|load_extension|create\s+extension|copy)\b|^\s*[.\\]).*`),
	// The fallback, for shell scripts and for languages that only a [[rule]] covers.
	"": regexp.MustCompile(`(?m)^(.*([;&|({` + "`" + `]|\b(then|do|else|if|command)\s))?\s*(source|\.|eval|import|#include|use)\s.*|^.*\b(import|require)\s*\(.*`),
}

var scriptExtension = regexp.MustCompile(`^\.[cm]?[jt]sx?$`)

// imports returns the statements with which a file loads other code.
func imports(extension, text string) []string {
	importer, known := importers[scriptExtension.ReplaceAllString(extension, ".js")]
	if !known {
		importer = importers[""]
	}
	found := importer.FindAllString(text, -1)
	if extension == ".go" {
		// If the imports do not parse, the build will say so.
		file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.ParseComments)
		for _, spec := range file.Imports {
			// The comment above import "C" is C code, so a change to it counts as a new import.
			if found = append(found, "import "+spec.Path.Value); spec.Path.Value == `"C"` {
				found = append(found, text[:spec.Pos()-1])
			}
		}
	}
	return found
}

var comments = map[string]*regexp.Regexp{".sh": regexp.MustCompile(`(?m)(^|\s)#.*`), ".sql": regexp.MustCompile(`(?m)--.*`)}

// onlyComments reports whether an edit changes only comments or layout. It is always false for Python and
// JavaScript, whose own parsers check that when the edit is built.
func onlyComments(extension, before, after string) bool {
	if comment := comments[extension]; comment != nil {
		return slices.Equal(strings.Fields(comment.ReplaceAllString(before, "")), strings.Fields(comment.ReplaceAllString(after, "")))
	}
	return extension == ".go" && population.SameGoTokens([]byte(before), []byte(after))
}
