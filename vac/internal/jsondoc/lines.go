package jsondoc

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// Records are the values of a JSON Lines text.
type Records struct{ doc *document }

// ParseLines reads JSON Lines. Records end wherever Python's splitlines would
// end them, which is how the format defines it, and blank ones are skipped.
func ParseLines(text []byte, limits Limits) (Records, error) {
	p, err := newParser(text, limits, true)
	if err != nil {
		return Records{}, err
	}
	for start := 0; start < len(text); {
		end, next := lineEnd(text, start)
		if len(bytes.TrimLeftFunc(text[start:end], IsSpace)) > 0 {
			if err := p.record(start, end); err != nil {
				for line := range bytes.Lines(text) {
					err = p.preferredError(err, line)
				}
				return Records{}, err
			}
		}
		start = next
	}
	return Records{p.document}, nil
}

func lineEnd(text []byte, at int) (end, next int) {
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c >= ' ' && c < 0xc2:
		case '\n' <= c && c <= '\r', 0x1c <= c && c <= 0x1e:
			return at, at + 1
		default:
			if r, size := utf8.DecodeRune(text[at:]); r == 0x85 || r == 0x2028 || r == 0x2029 {
				return at, at + size
			}
		}
	}
	return at, at
}

// IsSpace is the format's white space: Unicode's, and the four separators that Python adds.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Len counts the records.
func (r Records) Len() int { return len(r.doc.roots) }

// All yields the records in order.
func (r Records) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, at := range r.doc.roots {
			if !yield(Value{doc: r.doc, at: at}) {
				return
			}
		}
	}
}
