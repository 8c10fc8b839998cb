package git

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A patch is the part of git's diff about one file. Its paths are as git prints them, relative to the top
// of the work tree.
type patch struct {
	Change
	// binary is set if git would not show the lines.
	binary bool
}

// parsePatches parses a diff made with --no-prefix and quoted paths. Each line of file content starts with
// + or -, so it cannot be mistaken for a header.
func parsePatches(out string) ([]patch, error) {
	var patches []patch
	for line := range strings.Lines(out) {
		line = strings.TrimSuffix(line, "\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			// Names may contain spaces, so split in the middle. The two are equal except in a rename,
			// whose later lines give both again.
			name := unquote(names[:len(names)/2])
			patches = append(patches, patch{Change: Change{Old: name, New: name}})
		} else if len(patches) == 0 || !patches[len(patches)-1].read(line) {
			return nil, fmt.Errorf("git's diff has the unexpected line %q", line)
		}
	}
	for i, p := range patches {
		if p.Old == "" && p.New == "" || !localOrEmpty(p.Old) || !localOrEmpty(p.New) {
			return nil, fmt.Errorf("git's diff from %q to %q names no file in the work tree", p.Old, p.New)
		}
		if p.Old == "" || p.New == "" {
			patches[i].Hunks, patches[i].binary = nil, false
		}
	}
	return patches, nil
}

func localOrEmpty(path string) bool { return path == "" || filepath.IsLocal(path) }

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

// read parses a line after the "diff --git" header, and reports whether it is valid.
func (p *patch) read(line string) bool {
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "":
		return false // a context line: the hunk would include unchanged lines
	case "new":
		if strings.HasPrefix(rest, "file ") {
			p.Old = ""
		}
	case "deleted":
		p.New = ""
	case "rename":
		side, name, _ := strings.Cut(rest, " ")
		if side == "from" {
			p.Old = unquote(name)
		} else {
			p.New = unquote(name)
		}
	case "Binary":
		p.binary = true
	case "@@":
		m := hunkHeader.FindStringSubmatch(line)
		if m == nil {
			return false
		}
		p.Hunks = append(p.Hunks, Hunk{number(m[1]), number(m[2]), number(m[3]), number(m[4])})
	}
	return true
}

// number parses a number in a hunk header. Git omits a count of 1.
func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 1
	}
	return n
}

// unquote undoes git's quoting of a path. Git's escapes are a subset of Go's.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
