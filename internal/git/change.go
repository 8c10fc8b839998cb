package git

// A Diff is how a work tree differs from a merge base.
type Diff struct {
	// Top is the work tree's root: absolute, and free of links.
	Top string
	// Base is the merge base's commit.
	Base    string
	Changes []Change
	// LeftOut has the absolute paths of the changed files that a sparse checkout leaves out.
	LeftOut []string
}

// A Change is one file that differs. A submodule that differs is one Change,
// which names its folder. A file that became a link, or the reverse, is
// deleted and added.
type Change struct {
	// Old and New are absolute paths under Top. Old is empty for an added file,
	// and New for a deleted one.
	Old, New string
	// Hunks are in order. There are none for an added or a deleted file, a
	// change of name or mode alone, or a file of over 8 MiB.
	Hunks []Hunk
}

// A Hunk replaces lines of the old file with lines of the new, without context.
// Lines count from 1. A side with no lines starts at the line before the gap.
type Hunk struct{ OldStart, OldLines, NewStart, NewLines int }

// Touches reports whether any line of the new file from first to last was
// added or changed, or lines were deleted strictly between those two.
func (c Change) Touches(first, last int) bool {
	if c.Old == "" {
		return true
	}
	for _, h := range c.Hunks {
		if h.NewLines == 0 && first <= h.NewStart && h.NewStart < last ||
			h.NewLines > 0 && first < h.NewStart+h.NewLines && h.NewStart <= last {
			return true
		}
	}
	return false
}

// OldLine returns where an untouched line of the new file stood in the old.
func (c Change) OldLine(line int) int {
	old := line
	for _, h := range c.Hunks {
		if h.NewStart+max(h.NewLines, 1) <= line {
			old += h.OldLines - h.NewLines
		}
	}
	return old
}

// Reversed returns the change that undoes c.
func (c Change) Reversed() Change {
	undo := Change{Old: c.New, New: c.Old}
	for _, h := range c.Hunks {
		undo.Hunks = append(undo.Hunks, Hunk{h.NewStart, h.NewLines, h.OldStart, h.OldLines})
	}
	return undo
}
