package detector

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/glob"
)

// A Fixture is a file or a folder for a verifier to judge.
type Fixture struct {
	// Path is as the command gets it: relative to the root, with forward
	// slashes, and with "./" in front if it would look like a flag.
	Path string
	// Reasons must each occur in the output of a refusal.
	Reasons []string
}

// What can be wrong with fixtures. Each is the Kind of a *FixtureError.
var (
	ErrNoMatch         = errors.New("a glob matches nothing")
	ErrUnreadable      = errors.New("a fixture or a reason file cannot be read")
	ErrEmptyReason     = errors.New("a reason file is empty")
	ErrOrphanReason    = errors.New("a reason file has no fixture")
	ErrAmbiguousReason = errors.New("a reason file or a reason has two meanings")
)

// A FixtureError is a problem that would make a set of fixtures test less than it seems to. Paths in it
// are relative to the root.
type FixtureError struct {
	Kind   error
	Detail string
	// Hint is the next step, if there is a usual one.
	Hint string
}

func (e *FixtureError) Error() string { return e.Detail }

func (e *FixtureError) Unwrap() error { return e.Kind }

func fixtureErrorf(kind error, hint, format string, args ...any) error {
	return &FixtureError{Kind: kind, Detail: fmt.Sprintf(format, args...), Hint: hint}
}

// Fixtures returns the fixtures that the globs match, sorted and with their expected reasons. Reason files
// (NAME.reason) are not fixtures themselves. The error is a *FixtureError.
func Fixtures(root string, globs []string) ([]Fixture, error) {
	c := corpus{root: root, reasons: map[string][]string{}, folders: map[string]bool{}}
	for _, pattern := range globs {
		if err := c.add(pattern); err != nil {
			return nil, err
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(c.folders)) {
		if err := c.readReasons(folder); err != nil {
			return nil, err
		}
	}
	var fixtures []Fixture
	for _, name := range slices.Sorted(maps.Keys(c.reasons)) {
		f := Fixture{Path: name, Reasons: c.reasons[name]}
		if strings.HasPrefix(name, "-") {
			f.Path = "./" + name
		}
		fixtures = append(fixtures, f)
	}
	return fixtures, nil
}

type corpus struct {
	root string
	// reasons has an entry for every fixture.
	reasons map[string][]string
	// folders are where to look for reason files.
	folders map[string]bool
}

func (c *corpus) add(pattern string) error {
	matches, err := glob.Find(c.root, pattern)
	if err != nil {
		return fixtureErrorf(ErrUnreadable, "", "the glob %q cannot be searched: %v", pattern, err)
	}
	// Also search the folders where only reason files match, to report those whose fixtures were deleted.
	beside, _ := glob.Find(c.root, pattern+reasonSuffix)
	for _, match := range slices.Concat(matches, beside) {
		c.folders[path.Dir(match)] = true
	}
	fixtures := slices.DeleteFunc(slices.Clone(matches), isReasonFile)
	if len(fixtures) == 0 {
		return c.noMatch(pattern, len(matches) > 0)
	}
	for _, name := range fixtures {
		// A verifier would refuse a broken link, so the fixture would pass without testing anything.
		if _, err := os.Stat(filepath.Join(c.root, name)); err != nil {
			return fixtureErrorf(ErrUnreadable, "if it is a broken link, fix it", "the fixture %s cannot be read: %v", name, errors.Unwrap(err))
		}
		c.reasons[name] = nil
	}
	return nil
}

func (c *corpus) noMatch(pattern string, reasonsOnly bool) error {
	if reasonsOnly {
		return fixtureErrorf(ErrNoMatch, "name the fixtures; their reason files are found beside them",
			"the glob %q matches nothing but reason files", pattern)
	}
	hint := "globs start at the project's root, and a wildcard does not match a leading dot"
	if other := glob.OtherCase(c.root, pattern); other != "" {
		hint = "letter case counts, and there is " + other
	}
	return fixtureErrorf(ErrNoMatch, hint, "the glob %q matches nothing", pattern)
}

// printedNames returns the forms in which a verifier that runs in dir may print the fixture's name.
func (f Fixture) printedNames(dir string) []string {
	base := path.Base(f.Path)
	printedNames := []string{f.Path, base, stem(base)}
	if dir, err := filepath.Abs(dir); err == nil {
		printedNames = append(printedNames, filepath.Join(dir, f.Path))
	}
	return printedNames
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
