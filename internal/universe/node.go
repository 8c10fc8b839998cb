package universe

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// A node is a JSON value in a schema's file.
type node struct {
	kind jsontext.Kind
	// start and end are its byte offsets in the file.
	start, end int
	// text is a string's value, or how any other scalar is written.
	text     string
	parent   *node
	children []*node
	// key is its name or its position in the parent, and byKey has the children by theirs.
	key   string
	byKey map[string]*node
	// canonicalText caches the result of canonical.
	canonicalText string
}

const maxNesting = 200

func parse(name string, text []byte) (*node, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(text))
	top, err := readNode(decoder, text)
	offset := decoder.InputOffset()
	if err == nil {
		if _, err = decoder.ReadToken(); err == io.EOF {
			return top, nil
		}
		err = errors.New("something follows the schema")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, syntax.Err
	} else if err == io.EOF {
		err = errors.New("the file is empty")
	}
	return nil, usage.Errorf("%s: not valid JSON: %v", textfile.Place(name, text, min(int(offset), len(text))), err).
		WithHint("correct it there; JSON has no comments and no trailing commas")
}

func readNode(decoder *jsontext.Decoder, text []byte) (*node, error) {
	n := &node{start: len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n,:"))}
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if decoder.StackDepth() > maxNesting {
		return nil, errors.New("past a limit: it is nested more than " + strconv.Itoa(maxNesting) + " deep")
	}
	if n.kind, n.text = token.Kind(), token.String(); n.kind == '{' || n.kind == '[' {
		n.byKey = map[string]*node{}
		for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
			key := strconv.Itoa(len(n.children))
			if n.kind == '{' {
				if token, err = decoder.ReadToken(); err != nil {
					return nil, err
				}
				key = token.String()
			}
			child, err := readNode(decoder, text)
			if err != nil {
				return nil, err
			}
			child.parent, child.key = n, key
			n.children, n.byKey[key] = append(n.children, child), child
		}
		_, err = decoder.ReadToken()
	}
	n.end = int(decoder.InputOffset())
	return n, err
}

var (
	escapeKey   = strings.NewReplacer("~", "~0", "/", "~1")
	unescapeKey = strings.NewReplacer("~1", "/", "~0", "~")
)

// pointer returns the node's place as a $ref would name it.
func (n *node) pointer() string {
	if n.parent == nil {
		return "#"
	}
	return n.parent.pointer() + "/" + escapeKey.Replace(n.key)
}

// number returns the node's value rounded down and up. ok is false if it is not a number, or is too
// large to be rounded exactly.
func (n *node) number() (floor, ceiling int64, ok bool) {
	if whole, err := strconv.ParseInt(n.text, 10, 64); err == nil {
		return whole, whole, n.kind == '0'
	}
	x, _ := strconv.ParseFloat(n.text, 64)
	return int64(math.Floor(x)), int64(math.Ceil(x)), n.kind == '0' && math.Abs(x) < 1<<53
}

// is reports whether the node has one of JSON Schema's types.
func (n *node) is(kind string) bool {
	if kind == "integer" {
		x, _ := strconv.ParseFloat(n.text, 64)
		return n.kind == '0' && x == math.Trunc(x)
	}
	return kind == map[jsontext.Kind]string{'n': "null", 't': "boolean", 'f': "boolean", '0': "number", '"': "string", '[': "array", '{': "object"}[n.kind]
}

// canonical returns a text that is equal for two nodes exactly when JSON Schema considers their values equal.
func (n *node) canonical() string {
	if n.canonicalText != "" {
		return n.canonicalText
	}
	var members []string
	for _, child := range n.children {
		members = append(members, strconv.Quote(child.key)+child.canonical())
	}
	slices.Sort(members)
	text := n.text
	if n.kind == '0' {
		text = decimal(text)
	}
	n.canonicalText = string(n.kind) + strconv.Quote(text) + strings.Join(members, "") + ";"
	return n.canonicalText
}

// decimal returns a number as its significant digits and an exponent. Parsing it as a float would make
// some long numbers equal that are not.
func decimal(number string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	unsigned, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	exponent, _ := new(big.Int).SetString(cmp.Or(power, "0"), 10)
	exponent.Add(exponent, big.NewInt(int64(len(whole)-len(digits))))
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0"
	}
	return fmt.Sprint(negative, digits, "e", exponent)
}
