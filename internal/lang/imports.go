package lang

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Imports tells the helpers of a project's tests from its other source by what imports them, whatever they are called.
// It goes by the text, and errs towards "helper": that only makes --diff check more.
type Imports struct {
	// Sources and Tests are the project's files. Settings are those that can load a module for all tests.
	Sources, Tests, Settings []string
	// Statement is the expression of an import, with %s for the module's name.
	Statement string
	// Index is the name, less its extension, of the file that stands for its folder.
	Index string

	texts map[string][]byte
}

var (
	testLibrary   = regexp.MustCompile(`\b(pytest|unittest|hypothesis|vitest|jest|chai|supertest|AssertionError)\b|\bexpect\(|["']node:(test|assert)|["']assert(/strict)?["']`)
	startsProcess = regexp.MustCompile(`\b(subprocess|child_process|execa)\b`)
	supportName   = regexp.MustCompile(`(?i)test|help|support|fixture|harness|fake|mock|assert|factor`)
)

// HelpsTests reports whether a change to a source file could weaken the tests of other files.
func (im *Imports) HelpsTests(path string) bool { return im.helps(path, map[string]bool{}) }

func (im *Imports) helps(path string, seen map[string]bool) bool {
	seen[path] = true
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(im.module(path)) + `\b`)
	tests, importers := im.matching(im.Tests, word), im.matching(im.Sources, im.importOf(path))
	importers = slices.DeleteFunc(importers, func(other string) bool { return other == path })
	switch {
	case testLibrary.Match(im.text(path)):
		return true
	case len(importers) > 0:
		// It may be a helper's helper, or one that its package exports.
		return len(tests) > 0 && supportName.MatchString(im.module(path)) || !slices.ContainsFunc(importers, func(other string) bool {
			evident := testLibrary.Match(im.text(other)) || supportName.MatchString(im.module(other))
			return !seen[other] && !(evident && im.helps(other, seen))
		})
	case len(im.matching(im.Settings, word)) > 0:
		return true
	}
	// Only tests use it. If they use nothing else of the project, it is what they test.
	users := append(tests, path)
	return len(tests) > 0 && (startsProcess.Match(im.text(path)) || slices.ContainsFunc(im.Sources, func(other string) bool {
		return other != path && len(im.matching(users, im.importOf(other))) > 0
	}))
}

func (im *Imports) module(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if name == im.Index {
		name = filepath.Base(filepath.Dir(path))
	}
	return strings.ToValidUTF8(name, "")
}

func (im *Imports) importOf(path string) *regexp.Regexp {
	names := regexp.QuoteMeta(im.module(path))
	if strings.HasPrefix(filepath.Base(path), im.Index+".") {
		names += `|\.\.?/?|` + im.Index
	}
	return regexp.MustCompile(strings.ReplaceAll(im.Statement, "%s", "(?:"+names+")"))
}

func (im *Imports) matching(files []string, words *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !words.Match(im.text(path)) })
}

func (im *Imports) text(path string) []byte {
	if im.texts == nil {
		im.texts = map[string][]byte{}
	}
	if _, read := im.texts[path]; !read {
		im.texts[path], _ = os.ReadFile(path) // one that is gone is asked about at the merge base
	}
	return im.texts[path]
}
