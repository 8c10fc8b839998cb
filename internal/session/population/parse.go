package population

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/usage"
)

// errNewer is for a lock that a later version wrote. The advice is then to upgrade, and not to pin again.
var errNewer = errors.New("needs a newer naysay")

var conflictMarker = regexp.MustCompile(`^(<{7}|\|{7}|={7}|>{7})`)

// arity is how many words follow each keyword. A site may have marks as well.
var arity = map[string]int{
	"version": 1, "pattern": 1, "root": 1, "operator": 2, "tag": 1, "os": 1, "arch": 1, "dormant": 1,
	"ratchet": 0, "file": 1, "site": 4, "end": 0,
}

// parseLock reads the text of a lock, which messages call name. It refuses
// whatever it does not understand, since a line that is skipped is a site that
// may vanish unnoticed.
func parseLock(name, text string) (*lock, error) {
	r := &lockReader{lock: lock{operators: map[string]int{}, files: map[string][]site{}}, seen: map[string]bool{}}
	number := 0
	var err error
	for line := range strings.Lines(text) {
		number++
		if err = r.line(strings.TrimSuffix(line, "\n")); err != nil {
			break
		}
	}
	if err == nil {
		err = r.finish()
	}
	if err == nil {
		return &r.lock, nil
	}
	mistake := usage.Errorf("%s:%d:1: %v", name, max(number, 1), err)
	if errors.Is(err, errNewer) {
		return nil, mistake.WithHint("upgrade naysay")
	}
	return nil, mistake.WithHint("restore the lock from version control, or run `naysay pin` and review the difference")
}

type lockReader struct {
	lock
	// seen holds the keywords met so far.
	seen map[string]bool
	// file is the one whose sites are being read, and ids are theirs.
	file string
	ids  map[string]bool
}

func (r *lockReader) line(line string) error {
	if conflictMarker.MatchString(line) {
		return errors.New("the lock has a merge conflict")
	}
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return nil
	}
	all, err := words(line)
	if err != nil || len(all) == 0 {
		return err
	}
	keyword, args := all[0], all[1:]
	want, known := arity[keyword]
	switch {
	case r.seen["end"]:
		return errors.New(`the lock goes on after "end"`)
	case !r.seen["version"] && keyword != "version":
		return fmt.Errorf(`a lock starts with "version", not %q`, short(keyword))
	case !known:
		return fmt.Errorf("unknown keyword %q", short(keyword))
	case len(args) < want || len(args) > want && keyword != "site":
		return fmt.Errorf("%q takes %s, not %d", keyword, plural.Count(want, "word"), len(args))
	case r.seen[keyword] && (keyword == "version" || keyword == "os" || keyword == "arch"):
		return fmt.Errorf("%q appears twice", keyword)
	}
	r.seen[keyword] = true
	return r.entry(keyword, args)
}

func (r *lockReader) entry(keyword string, args []string) error {
	switch keyword {
	case "version":
		return checkVersion(args[0])
	case "pattern":
		r.patterns = append(r.patterns, args[0])
	case "root":
		r.roots = append(r.roots, args[0])
	case "operator":
		return r.operator(args[0], args[1])
	case "tag":
		r.tags = append(r.tags, args[0])
	case "os":
		r.os = args[0]
	case "arch":
		r.arch = args[0]
	case "dormant":
		r.dormant = append(r.dormant, args[0])
	case "ratchet":
		r.ratchet = true
	case "file":
		return r.startFile(args[0])
	case "site":
		return r.site(site{id: args[0], operator: args[1], function: args[2], text: args[3]}, args[4:])
	}
	return nil
}

func checkVersion(text string) error {
	version, err := strconv.Atoi(text)
	if err != nil || version < lockVersion {
		return fmt.Errorf("unknown version %q", text)
	}
	if version > lockVersion {
		return fmt.Errorf("version %d %w; this one reads version %d", version, errNewer, lockVersion)
	}
	return nil
}

func (r *lockReader) operator(name, text string) error {
	revision, err := strconv.Atoi(text)
	if err != nil || revision < 0 {
		return fmt.Errorf("the revision of %q must be a whole number, not %q", name, text)
	}
	if _, ok := r.operators[name]; ok {
		return fmt.Errorf("the operator %q appears twice", name)
	}
	r.operators[name] = revision
	return nil
}

func (r *lockReader) startFile(file string) error {
	// A path such as ./a.go would match no file of a sweep, so its sites would never be compared.
	if file != path.Clean(file) || path.IsAbs(file) {
		return fmt.Errorf("%q is not a clean, relative path", file)
	}
	if _, ok := r.files[file]; ok {
		return fmt.Errorf("the file %q appears twice", file)
	}
	r.file, r.ids = file, map[string]bool{}
	r.files[file] = nil
	return nil
}

func (r *lockReader) site(s site, marks []string) error {
	if r.file == "" {
		return errors.New("a site comes before any file")
	}
	if _, ok := r.operators[s.operator]; !ok {
		return fmt.Errorf("the site's operator %q is not in the lock's scope", s.operator)
	}
	if r.ids[s.id] {
		return fmt.Errorf("the site %q appears twice", s.id)
	}
	if len(marks) > 1 && marks[0] == "guard" {
		s.guard, marks = marks[1], marks[2:]
	}
	for _, mark := range marks {
		switch mark {
		case "excluded":
			s.excluded = true
		case "uncaught":
			s.uncaught = true
		default:
			return fmt.Errorf("unknown mark %q: the line is damaged, or a newer naysay wrote it", mark)
		}
	}
	if s.uncaught && !r.ratchet {
		return errors.New(`a site is marked "uncaught", but no "ratchet" line comes before it`)
	}
	r.ids[s.id] = true
	r.files[r.file] = append(r.files[r.file], s)
	return nil
}

func (r *lockReader) finish() error {
	if len(r.seen) == 0 {
		return errors.New("the lock is empty")
	}
	if !r.seen["end"] {
		return errors.New(`the lock is cut short: its last line is not "end"`)
	}
	for _, keyword := range []string{"root", "operator", "os", "arch", "site"} {
		if !r.seen[keyword] {
			return fmt.Errorf("the lock has no %q line", keyword)
		}
	}
	slices.Sort(r.tags)
	r.tags = slices.Compact(r.tags)
	return nil
}
