package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// unified returns the diff of one file. udiff gives up on a long insertion, and shows old lines as removed and added
// again. So it is left only what lies between lines that both texts have exactly once.
func unified(from, to, old, now string) string {
	text, _ := udiff.ToUnified(from, to, old, edits(slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(now)), 0), udiff.DefaultContextLines)
	return text // the edits are in order and in range
}

// edits returns the edits that turn some lines, which start at an offset, into others.
func edits(old, now []string, offset int) []udiff.Edit {
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now, offset = old[1:], now[1:], offset+len(old[0])
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	counts := map[string][2]int{}
	for side, lines := range [][]string{old, now} {
		for _, line := range lines {
			count := counts[line]
			count[side]++
			counts[line] = count
		}
	}
	if i := slices.IndexFunc(old, func(line string) bool { return counts[line] == [2]int{1, 1} }); i >= 0 {
		j := slices.Index(now, old[i])
		return append(edits(old[:i], now[:j], offset), edits(old[i:], now[j:], offset+len(strings.Join(old[:i], "")))...)
	}
	all := udiff.Lines(strings.Join(old, ""), strings.Join(now, ""))
	for i := range all {
		all[i].Start, all[i].End = all[i].Start+offset, all[i].End+offset
	}
	return all
}
