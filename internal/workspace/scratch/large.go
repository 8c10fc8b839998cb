package scratch

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A tree within these limits is copied whole. In a larger one, the largest parts become lazy links.
const (
	MaxEntries = 20_000
	MaxBytes   = 256 << 20
)

// Sizes below are shares of those limits.
const (
	// comfortable is the size that a large tree is cut down to, if it has enough data to leave out.
	comfortable = 0.25
	// notable is the size below which a part is not worth a link, unless it is in a crowded folder.
	notable = 0.0025
)

const (
	// crowded is the number of entries in one folder from which even its small ones are worth a link.
	crowded = 2000
	// endless is the number of entries at which a folder is linked without measuring the rest of it.
	endless = 5 * MaxEntries
)

// A part is a file or a folder of a tree, with all that is below it.
type part struct {
	rel            string
	entries, bytes int64
	// code is set if the part holds source files or test data, and needed if it holds a file that must be copied.
	code, needed bool
	children     []*part
}

func (p *part) size() float64 {
	return max(float64(p.entries)/MaxEntries, float64(p.bytes)/MaxBytes)
}

// A chooser decides which parts of a large tree become lazy links.
type chooser struct {
	root string
	// needed has the paths that must be copied, and the folders above them. leftOut reports whether a path
	// is never copied anyway.
	needed  map[string]bool
	leftOut func(rel string, d fs.DirEntry) bool
	// rest counts what is still to be copied.
	rest   part
	linked map[string]bool
}

// choose returns the paths to link. A link is not quite a copy: a test that walks the tree does not enter
// it, and a loader finds the file's real path. So data goes first, and code only if the tree is still too large.
func (c *chooser) choose() map[string]bool {
	c.linked = map[string]bool{}
	whole := c.measure(".")
	if c.rest = *whole; whole.size() > 1 {
		c.linkDownTo(comfortable, c.candidates(whole, false))
		c.linkDownTo(1, c.candidates(c.measure("."), true))
	}
	return c.linked
}

func (c *chooser) measure(rel string) *part {
	p := &part{rel: rel, entries: 1, needed: c.needed[rel], code: amongTestData(rel)}
	entries, _ := os.ReadDir(filepath.Join(c.root, rel)) // a folder that cannot be read is linked anyway
	for _, d := range entries {
		child := &part{rel: filepath.Join(rel, d.Name()), entries: 1}
		switch {
		case p.entries > endless && !p.needed:
			c.linked[rel] = true
			return &part{rel: rel}
		case c.linked[child.rel] || c.leftOut(child.rel, d):
			continue
		case d.IsDir():
			child = c.measure(child.rel)
		default:
			if info, err := d.Info(); err == nil {
				child.bytes = info.Size()
			}
			child.code, child.needed = amongTestData(rel) || isCode(d.Name()), c.needed[child.rel]
		}
		p.entries, p.bytes, p.code, p.children = p.entries+child.entries, p.bytes+child.bytes, p.code || child.code, append(p.children, child)
	}
	return p
}

// isCode reports whether a file is one that a compiler or an interpreter may look for by walking the tree.
func isCode(name string) bool {
	return slices.Contains(strings.Fields(".go .py .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte .sh .sql"), filepath.Ext(name))
}

// candidates returns the largest parts below p that may be linked.
func (c *chooser) candidates(p *part, withCode bool) (found []*part) {
	for _, child := range p.children {
		switch {
		case child.needed || child.code && !withCode:
			found = append(found, c.candidates(child, withCode)...)
		case child.size() >= notable || len(p.children) >= crowded:
			found = append(found, child.core())
		}
	}
	return found
}

// core returns the smallest part that makes up nearly all of p.
func (p *part) core() *part {
	for _, child := range p.children {
		if child.size() > 0.95*p.size() {
			return child.core()
		}
	}
	return p
}

// linkDownTo links the largest of some parts, until the rest has a given size.
func (c *chooser) linkDownTo(size float64, parts []*part) {
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.size(), a.size()) })
	for _, p := range parts {
		if c.rest.size() <= size {
			return
		}
		c.linked[p.rel] = true
		c.rest.entries, c.rest.bytes = c.rest.entries-p.entries, c.rest.bytes-p.bytes
	}
}
