package document

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Splice puts Text in the place of some bytes.
type Splice struct {
	Start, End int
	Text       string
}

// Overlaps reports whether two splices cannot both be made.
func (s Splice) Overlaps(other Splice) bool {
	return s.Start < other.End && other.Start < s.End || s.Start == other.Start
}

// Apply returns a text with splices made, which must not overlap.
func Apply(text []byte, splices ...Splice) []byte {
	size := len(text)
	for _, s := range splices {
		size += len(s.Text)
	}
	out, done := make([]byte, 0, size), 0
	for _, s := range slices.SortedStableFunc(slices.Values(splices), func(a, b Splice) int { return cmp.Compare(a.Start, b.Start) }) {
		out, done = append(append(out, text[done:s.Start]...), s.Text...), s.End
	}
	return append(out, text[done:]...)
}

var (
	plainWord = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// Set returns the splice that gives a node another value. literal is JSON, and is converted to the
// document's format.
func (d *Document) Set(n *Node, literal string) Splice {
	text, isString := Unquote(literal)
	switch {
	case d.Format == CSV && literal == "null":
		literal = ""
	case d.Format == CSV:
		literal = d.cell(text)
	case d.Format == JWT && n.bare:
		literal = strings.TrimPrefix(text, "null")
	case d.Format == YAML && isString && n.bare && plainWord.MatchString(text) && !yamlWord.MatchString(text):
		literal = text
	}
	return d.SetRaw(n, literal)
}

// SetRaw is like Set, but text is written to the file as it is.
func (d *Document) SetRaw(n *Node, text string) Splice {
	if n.padded {
		text = " " + text
	}
	return Splice{n.Start, n.End, text}
}

// Raw returns a node's text.
func (d *Document) Raw(n *Node) string { return string(d.Text[n.Start:n.End]) }

// Removable reports whether a node can be taken out of its parent. A CSV cell, or a part of a JWT, can only be emptied.
func (d *Document) Removable(n *Node) bool {
	return n.Parent != nil && !(d.Format == CSV && n.Kind != Object) && !(d.Format == JWT && n.Parent == d.Root)
}

// Remove takes a node out of its parent, with its key and one separator.
func (d *Document) Remove(n *Node) Splice {
	switch siblings := n.Parent.Children; {
	case n.Index+1 < len(siblings):
		return Splice{n.Outer, siblings[n.Index+1].Outer, ""}
	case n.Index > 0:
		return Splice{siblings[n.Index-1].End, n.End, ""}
	case n.Parent.block:
		return d.Set(n.Parent, map[Kind]string{Array: "[]", Object: "{}"}[n.Parent.Kind])
	case d.Format == CSV:
		return Splice{d.Header.End, n.End, ""}
	}
	return Splice{n.Outer, n.End, ""}
}

// Entry returns a node's text, including its key or its dash, after applying splices within it.
func (d *Document) Entry(n *Node, splices ...Splice) string {
	splices = slices.Clone(splices)
	for i := range splices {
		splices[i].Start, splices[i].End = splices[i].Start-n.Outer, splices[i].End-n.Outer
	}
	return string(Apply(d.Text[n.Outer:n.End], splices...))
}

// Before puts an entry in front of a node.
func (d *Document) Before(n *Node, entry string) Splice {
	return Splice{n.Outer, n.Outer, entry + n.Parent.Separator}
}

// After puts an entry behind a node.
func (d *Document) After(n *Node, entry string) Splice {
	return Splice{n.End, n.End, n.Parent.Separator + entry}
}

// Rename gives a member another key. It does not apply to a CSV cell.
func (d *Document) Rename(n *Node, key string) Splice { return Splice{n.Outer, n.KeyEnd, Quote(key)} }

// Reformats returns alternative edits that each change the file's bytes but not its meaning.
func (d *Document) Reformats() (all []Splice) {
	end := len(d.Text)
	switch d.Format {
	case JSON, Lines, JWT, JWS, DSSE:
		for n := range d.Root.All() {
			if n.Kind >= Array && !n.Fixed && (d.Format.Encoding() == nil || n.Key == "payload") {
				return []Splice{{n.Start + 1, n.Start + 1, " "}}
			}
		}
		if header := d.Root.Child("header"); d.Format == JWT {
			return []Splice{{header.End - 1, header.End - 1, " "}}
		}
		return []Splice{{d.Root.End, d.Root.End, " "}}
	case YAML:
		return []Splice{{d.Root.End, d.Root.End, d.Newline + "# reformatted"}}
	case CSV:
		final := Splice{end, end, d.Newline}
		if strings.HasSuffix(string(d.Text), d.Newline) {
			final = Splice{end - len(d.Newline), end, ""}
		}
		return []Splice{final, d.OtherLineEnds()}
	}
	return nil
}

// OtherLineEnds turns LF into CRLF, or the other way.
func (d *Document) OtherLineEnds() Splice {
	other := "\n"
	if d.Newline == other {
		other = "\r\n"
	}
	return Splice{0, len(d.Text), strings.ReplaceAll(string(d.Text), d.Newline, other)}
}
