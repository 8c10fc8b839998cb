package detector

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

const (
	reasonSuffix  = ".reason"
	maxReasonSize = 1 << 20
)

// reasonName matches NAME.reason, and NAME.reason.txt, since Windows editors add ".txt" and hide it. Such
// a file would otherwise count as a fixture, be refused, and pass unnoticed.
var reasonName = regexp.MustCompile(`(?is)^(.*[^/])\.reason(\.txt)?$`)

func isReasonFile(name string) bool { return reasonName.MatchString(name) }

// readReasons reads the reason files in a folder, and attaches each to its fixture.
func (c *corpus) readReasons(folder string) error {
	entries, err := os.ReadDir(filepath.Join(c.root, folder))
	if err != nil {
		return fixtureErrorf(ErrUnreadable, "", "the folder %s cannot be read: %v", folder, errors.Unwrap(err))
	}
	var files []string
	exists, byStem := map[string]bool{}, map[string][]string{}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case !isReasonFile(name):
			exists[name] = true
			byStem[stem(name)] = append(byStem[stem(name)], name)
		case entry.Name()[0] != '.' || c.has(reasonTarget(name)):
			// A hidden reason file without a fixture is skipped: it is an editor's lock file, or a macOS
			// "._" file.
			files = append(files, name)
		}
	}
	for _, file := range files {
		owners := byStem[reasonTarget(file)]
		if exists[reasonTarget(file)] {
			owners = []string{reasonTarget(file)}
		}
		if err := c.attach(file, owners); err != nil {
			return err
		}
	}
	return nil
}

// reasonTarget returns the path that a reason file is named after: its own, without the suffix.
func reasonTarget(file string) string { return reasonName.FindStringSubmatch(file)[1] }

func (c *corpus) has(name string) bool {
	_, ok := c.reasons[name]
	return ok
}

// attach adds the reasons in file to its fixture. owners are the files and folders that it could be named
// after, and at most one of them may be a fixture.
func (c *corpus) attach(file string, owners []string) error {
	if len(owners) == 0 {
		return fixtureErrorf(ErrOrphanReason, "restore the fixture, or rename or remove the reason file; letter case counts",
			"%s states a reason for %s, which does not exist", file, reasonTarget(file))
	}
	owners = slices.DeleteFunc(slices.Clone(owners), func(name string) bool { return !c.has(name) })
	if len(owners) == 0 {
		return nil // it belongs to another corpus
	}
	owner := owners[0]
	if len(owners) > 1 {
		return fixtureErrorf(ErrAmbiguousReason, "give it the fixture's whole name, as in "+path.Base(owner)+reasonSuffix,
			"%s could belong to %s", file, strings.Join(owners, " or "))
	}
	reasons, err := readReasonFile(c.root, file)
	if err != nil {
		return err
	}
	for _, reason := range reasons {
		if reason == owner || reason == path.Base(owner) {
			return fixtureErrorf(ErrAmbiguousReason, "quote more of the verifier's message, or rename the fixture",
				"%s: the reason %q is the fixture's own name, which a verifier may print for any reason", file, reason)
		}
		if !slices.Contains(c.reasons[owner], reason) {
			c.reasons[owner] = append(c.reasons[owner], reason)
		}
	}
	return nil
}

func readReasonFile(root, file string) ([]string, error) {
	text, err := textfile.Read(filepath.Join(root, file), file, maxReasonSize)
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, fixtureErrorf(ErrUnreadable, mistake.Hint, "%s", mistake.Message)
	}
	if err != nil {
		return nil, fixtureErrorf(ErrUnreadable, "", "%s: %v", file, err)
	}
	var reasons []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			reasons = append(reasons, line)
		}
	}
	if len(reasons) == 0 {
		return nil, fixtureErrorf(ErrEmptyReason, "write part of the verifier's message in it, or remove it",
			"%s is empty, so any refusal would do", file)
	}
	return reasons, nil
}
