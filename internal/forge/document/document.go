// Package document parses JSON, JSON Lines, YAML, CSV, JWTs and signed envelopes into one kind of tree. Each node records
// its byte range, so that an edit to it leaves the rest of the file unchanged.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A Format is a syntax.
type Format string

// The formats. An Opaque file has no nodes.
const (
	Opaque Format = "opaque"
	JSON   Format = "json"
	Lines  Format = "jsonl"
	YAML   Format = "yaml"
	CSV    Format = "csv"
	JWT    Format = "jwt"
	JWS    Format = "jws"
	DSSE   Format = "dsse"
)

// A Kind is a value's type.
type Kind int

// The kinds. Those of a CSV cell are guessed.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Node is one value of a document.
type Node struct {
	Kind Kind
	// Key is the member's name, or the element's index.
	Key      string
	Index    int
	Parent   *Node
	Children []*Node
	// Value is a string's content, or else a scalar as JSON would write it.
	Value string
	// Start and End are the value's byte range. Outer is where its key or its YAML dash starts, and KeyEnd
	// where the key ends.
	Start, End, Outer, KeyEnd int
	// Separator goes between two of a container's children.
	Separator string
	// Fixed is set for a node that cannot be replaced by another value, such as a CSV row or the root of a
	// JWT.
	Fixed bool
	// padded is set if a new value needs a space before it, block for a YAML container in indented style,
	// and bare for a string without quotes.
	padded, block, bare bool
}

// A Document is a file's text and its tree.
type Document struct {
	Format Format
	// Text is the file's content. A JWT or an envelope has its parts decoded; see Content.
	Text []byte
	Root *Node
	// Newline is the file's own line end.
	Newline string
	// Header is a CSV file's first row, whose Separator is the delimiter.
	Header *Node
}

// maxDepth limits recursion. It is far deeper than any real document.
const maxDepth = 500

var byExtension = map[string]Format{".json": JSON, ".jsonl": Lines, ".ndjson": Lines, ".yaml": YAML, ".yml": YAML, ".csv": CSV, ".tsv": CSV}

// Read parses a file in the format that its extension names, or else in whichever format fits its content.
// If it does not parse as its extension says, the Document is Opaque, and the error says why.
func Read(name string, content []byte) (*Document, error) {
	if text, ok := unwrap(content); ok {
		if d, err := Parse(JWT, text); err == nil {
			return d, nil
		}
	}
	var failure error
	if unmarked := textfile.SkipBOM(content); len(unmarked) < len(content) && token.Match(unmarked) {
		failure = errors.New("a JWT cannot start with a byte-order mark")
	}
	named, known := byExtension[strings.ToLower(path.Ext(name))]
	formats := []Format{JSON, Lines}
	if known && named != JSON {
		formats = []Format{named}
	}
	for _, format := range formats {
		d, err := Parse(format, content)
		if err == nil && format == JSON {
			d = d.opened()
		}
		if err == nil && (known || format == JSON && d.Root.Kind >= Array || format == Lines && d.Root.Children[0].Kind >= Array) {
			return d, nil
		}
		if known && failure == nil {
			failure = err
		}
	}
	return &Document{Format: Opaque, Text: content}, failure
}

// Parse parses a Document's Text.
func Parse(format Format, text []byte) (_ *Document, err error) {
	d := &Document{Format: format, Text: text, Newline: "\n"}
	if i := bytes.IndexAny(text, "\r\n"); i >= 0 && text[i] == '\r' {
		if d.Newline = "\r"; bytes.HasPrefix(text[i:], []byte("\r\n")) {
			d.Newline = "\r\n"
		}
	}
	start := len(text) - len(textfile.SkipBOM(text))
	parse := map[Format]func(int) (*Node, error){JSON: d.parseJSON, Lines: d.parseLines, YAML: d.parseYAML, CSV: d.parseCSV, JWT: d.parseJWT, JWS: d.parseJSON, DSSE: d.parseJSON}[format]
	if parse == nil {
		return d, nil
	}
	// Tampers are edits to the bytes as they are.
	if !bytes.Equal(textfile.Decode(text), text[start:]) {
		return nil, errors.New("it is in UTF-16")
	}
	if d.Root, err = parse(start); err != nil {
		return nil, err
	}
	return d, nil
}

func (n *Node) add(child *Node) {
	if child.Parent, child.Index = n, len(n.Children); n.Kind == Array {
		child.Key = strconv.Itoa(child.Index)
	}
	n.Children = append(n.Children, child)
}

// All yields the node and all below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// Child returns the member or element with a key, or nil.
func (n *Node) Child(key string) *Node {
	if n == nil {
		return nil
	}
	if i, err := strconv.Atoi(key); n.Kind == Array && err == nil && 0 <= i && i < len(n.Children) {
		return n.Children[i]
	}
	if i := slices.IndexFunc(n.Children, func(c *Node) bool { return c.Key == key }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

// In returns the node with the same path in another document, or nil.
func (n *Node) In(other *Document) *Node {
	if n.Parent == nil {
		return other.Root
	}
	return n.Parent.In(other).Child(n.Key)
}

// At returns the innermost node that holds a byte, or nil.
func (d *Document) At(offset int) (found *Node) {
	for n := d.Root; n != nil && n.Outer <= offset && offset < n.End; {
		found = n
		i, _ := slices.BinarySearchFunc(n.Children, offset, func(c *Node, offset int) int { return c.End - offset - 1 })
		if n = nil; i < len(found.Children) {
			n = found.Children[i]
		}
	}
	return found
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the node's JSON Pointer. The root's is empty, and so is that of nil.
func (n *Node) Pointer() string {
	if n == nil || n.Parent == nil {
		return ""
	}
	return n.Parent.Pointer() + "/" + pointerEscapes.Replace(n.Key)
}

// An object with more than wide members, or more than wideIfAlike that all have the same structure, is
// treated as a table: its keys are data, like row ids.
const wide, wideIfAlike = 40, 12

// IsTable reports whether the node's children are rows: the elements of an array, or the members of an
// object that is used as a map.
func (n *Node) IsTable() bool {
	unlike := func(c *Node) bool {
		first := n.Children[0]
		return c.Kind < Array || c.Kind != first.Kind || c.Kind == Object && !slices.EqualFunc(c.Children, first.Children, func(a, b *Node) bool { return a.Key == b.Key })
	}
	return n.Kind == Array || len(n.Children) > wide || len(n.Children) > wideIfAlike && n.Parent != nil && !slices.ContainsFunc(n.Children, unlike)
}

// Shape returns the node's pointer with * for each row, such as "/cases/*/severity".
func (n *Node) Shape() string {
	switch {
	case n == nil || n.Parent == nil:
		return ""
	case n.Parent.IsTable():
		return n.Parent.Shape() + "/*"
	}
	return n.Parent.Shape() + "/" + pointerEscapes.Replace(n.Key)
}

// Name returns the node's key or, for a row, the nearest key above it that is not a row's.
func (n *Node) Name() string {
	for ; n != nil && n.Parent != nil; n = n.Parent {
		if !n.Parent.IsTable() {
			return n.Key
		}
	}
	return ""
}

// Literal returns a scalar as JSON.
func (n *Node) Literal() string {
	if n.Kind == String {
		return Quote(n.Value)
	}
	return n.Value
}

// Quote returns a string as JSON.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// Unquote returns the content of a literal, and whether that is a string.
func Unquote(literal string) (text string, ok bool) {
	if strings.HasPrefix(literal, `"`) && json.Unmarshal([]byte(literal), &text) == nil {
		return text, true
	}
	return literal, false
}

var numeral = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// IsNumeral reports whether a text is a number in JSON.
func IsNumeral(text string) bool { return numeral.MatchString(text) }
