package javascript

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/sweep"
)

// A switch hides from a type checker what a condition has shown, in its own file
// and in those that use its types. And a type error is no test's catch. So where
// running the tests may check types, a comment turns that off in each mirror.

// mayCheck reports whether running the tests may check types or style.
func (p *part) mayCheck() bool {
	checks := func(name string) bool { return name == "ts-jest" || name == "ts-node" }
	return len(p.builds.steps) > 0 || slices.ContainsFunc(p.Config.Detectors, func(d config.Detector) bool { return len(d.Command) > 0 }) ||
		slices.ContainsFunc(p.packages, func(in *pkg) bool {
			return p.plans[in].opaque || slices.ContainsFunc(in.needs, checks) || lang.Mentions(in.files, startsChecker) ||
				lang.Mentions([]string{filepath.Join(in.dir, manifestName)}, startsChecker)
		})
}

var startsChecker = regexp.MustCompile(`["'/](ts-jest|ts-node|tsc|eslint)["'/]`)

// opening matches what must stay at the top: a hashbang, and a comment that may hold pragmas.
var opening = regexp.MustCompile(`\A(?:` + bom + `)?(?:#![^\n]*\n)?(\s*/\*(?s:.*?)\*/)?`)

// unchecked returns a file that the type checker passes over, and with style, ESLint too.
// That takes a line of its own, unless the file opens with a comment that ends one.
func unchecked(content []byte, style bool) []byte {
	comment := "// @ts-nocheck"
	if style {
		comment = "/* eslint-disable */ " + comment
	}
	match := opening.FindSubmatchIndex(content)
	at := match[1]
	if rest := content[at:]; match[2] < 0 || !bytes.HasPrefix(rest, []byte("\n")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
		comment += "\n"
	}
	return slices.Concat(content[:at], []byte(comment), content[at:])
}

// uncheckTheRest deals with the TypeScript that is not woven.
func (p *part) uncheckTheRest() {
	if !p.checked || len(p.woven) == 0 {
		return
	}
	for _, path := range slices.Concat(p.sources, p.tests) {
		if _, woven := p.tailored[path]; !woven && isTypeScript(path) && !strings.Contains(config.Relative(p.root, path), "fixtures") {
			if content, err := os.ReadFile(path); err == nil {
				p.tailor(path, unchecked(content, false), anyHome)
			}
		}
	}
}

// uncheckEdit deals with the file that a plain edit has just changed in a mirror.
func (p *part) uncheckEdit(trial sweep.Trial) error {
	if !p.checked || trial.Edit != sweep.Plain || len(trial.Mutants) == 0 {
		return nil
	}
	files, err := p.stage.EditedFiles(trial)
	for path, content := range files {
		if err == nil && isTypeScript(path) && p.holds(path) {
			err = p.stage.Rewrite(trial, path, unchecked(content, true))
		}
	}
	return err
}
