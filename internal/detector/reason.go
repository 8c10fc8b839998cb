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

// reasonName allows for the ".txt" that Windows adds and hides. Taken for a
// fixture, such a file would be refused and nobody would notice.
var reasonName = regexp.MustCompile(`(?is)^(.*[^/])\.reason(\.txt)?$`)

func isReasonFile(name string) bool { return reasonName.MatchString(name) }

// readReasons gives each reason file in a folder to its fixture.
func (c *corpus) readReasons(folder string) error {
	entries, err := os.ReadDir(filepath.Join(c.root, folder))
	if err != nil {
		return fault(ErrUnreadable, "", "the folder %s cannot be read: %v", folder, errors.Unwrap(err))
	}
	var files []string
	exists, byStem := map[string]bool{}, map[string][]string{}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case !isReasonFile(name):
			exists[name] = true
			byStem[stem(name)] = append(byStem[stem(name)], name)
		case entry.Name()[0] != '.' || c.has(subject(name)):
			// Other hidden ones are an editor's locks, or macOS's "._" files.
			files = append(files, name)
		}
	}
	for _, file := range files {
		owners := byStem[subject(file)]
		if exists[subject(file)] {
			owners = []string{subject(file)}
		}
		if err := c.give(file, owners); err != nil {
			return err
		}
	}
	return nil
}

// subject returns a reason file's path less its suffix.
func subject(file string) string { return reasonName.FindStringSubmatch(file)[1] }

func (c *corpus) has(name string) bool {
	_, ok := c.reasons[name]
	return ok
}

// give takes the files and folders that a reason file could be named after.
func (c *corpus) give(file string, owners []string) error {
	if len(owners) == 0 {
		return fault(ErrOrphanReason, "restore the fixture, or rename or remove the reason file; letter case counts",
			"%s states a reason for %s, which does not exist", file, subject(file))
	}
	owners = slices.DeleteFunc(slices.Clone(owners), func(name string) bool { return !c.has(name) })
	if len(owners) == 0 {
		return nil // it belongs to another corpus
	}
	owner := owners[0]
	if len(owners) > 1 {
		return fault(ErrAmbiguousReason, "give it the fixture's whole name, as in "+path.Base(owner)+reasonSuffix,
			"%s could belong to %s", file, strings.Join(owners, " or "))
	}
	reasons, err := readReasonFile(c.root, file)
	if err != nil {
		return err
	}
	for _, reason := range reasons {
		if reason == owner || reason == path.Base(owner) {
			return fault(ErrAmbiguousReason, "quote more of the verifier's message, or rename the fixture",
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
		return nil, fault(ErrUnreadable, mistake.Hint, "%s", mistake.Message)
	}
	if err != nil {
		return nil, fault(ErrUnreadable, "", "%s: %v", file, err)
	}
	var reasons []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			reasons = append(reasons, line)
		}
	}
	if len(reasons) == 0 {
		return nil, fault(ErrEmptyReason, "write part of the verifier's message in it, or remove it",
			"%s is empty, so any refusal would do", file)
	}
	return reasons, nil
}
