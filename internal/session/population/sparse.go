package population

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
	"github.com/naysay/naysay/internal/usage"
)

// maxNamed is how many files a refusal lists.
const maxNamed = 20

// NotCheckedOut returns the error for files that are needed, but that a sparse checkout leaves out. Their paths are
// as the user is shown them.
func NotCheckedOut(files []string, why string) error {
	files = sorted(files)
	var folders []string
	for _, file := range files {
		// Only a checkout by patterns can leave out a file beside those that it has.
		if folder := path.Dir(file); folder != "." && path.Base(folder) != ".." {
			file = folder
		}
		if strings.HasPrefix(file, "-") {
			file = "./" + file
		}
		folders = append(folders, usage.ShellWord(file))
	}
	if more := len(files) - maxNamed; more > 0 {
		files = append(files[:maxNamed], "and "+plural.Count(more, "other file"))
	}
	return mutant.Invalidf(mutant.ToolFailed, "%s\n%s", why, strings.Join(files, "\n")).
		WithHint("run `git sparse-checkout add %s`", strings.Join(sorted(folders), " "))
}

func (p *Population) absent(file string) bool { return p.Absent != nil && p.Absent(file) }

// keepAbsent adds to a new lock what the former one says of the files that a sparse checkout leaves out. It
// refuses if those entries would not be true under the new lock's first lines.
func (p *Population) keepAbsent(l *lock) error {
	text, err := p.lockText()
	if errors.Is(err, fs.ErrNotExist) && p.absent(config.LockName) {
		return NotCheckedOut([]string{p.fromDir(config.LockName)}, "pinning would replace a lock that this sparse checkout leaves out")
	}
	keeps := func(file string) bool { return (p.Whole || p.InScope(file) || p.Under(file)) && p.absent(file) }
	// The names are read line by line, so that they are found in a damaged lock too.
	var files, shown []string
	for line := range strings.Lines(text) {
		if all, _ := words(strings.TrimRight(line, "\r\n")); len(all) == 2 && all[0] == "file" && keeps(all[1]) {
			files, shown = append(files, all[1]), append(shown, p.fromDir(all[1]))
		}
	}
	former, err := parseLock(config.LockName, text)
	if why := l.cannotKeep(former, err); why != "" && len(files) > 0 {
		return NotCheckedOut(shown, p.fromDir(config.LockName)+" pins files that this sparse checkout leaves out, and their sites cannot be kept, since "+why)
	}
	if err != nil {
		return nil
	}
	for _, file := range files {
		if sites := filter(former.files[file], func(s site) bool { return l.operators[s.operator] > 0 && !s.declared() }); len(sites) > 0 {
			l.files[file] = sites
		}
		// A project that is left out whole gives this run no root.
		if !l.under(file) {
			l.roots = sorted(append(l.roots, filter(former.roots, func(root string) bool { return (&lock{roots: []string{root}}).under(file) })...))
		}
	}
	if l.equal(former.build) {
		l.dormant = sorted(append(l.dormant, filter(former.dormant, keeps)...))
	}
	return nil
}

// cannotKeep says why a new lock cannot take over entries of the former one, or returns "" if it can.
func (l *lock) cannotKeep(former *lock, unreadable error) string {
	switch {
	case unreadable != nil:
		return "it is damaged"
	case !l.equal(former.build):
		return "it is for another system or other build tags"
	case l.ratchet && !former.ratchet:
		return "it does not record their gaps"
	case slices.ContainsFunc(slices.Collect(maps.Keys(l.operators)), func(name string) bool {
		return name != mutant.DeclaredOperator && l.operators[name] != former.operators[name]
	}):
		return "it was pinned with other operators"
	}
	return ""
}
