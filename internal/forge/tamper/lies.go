package tamper

import (
	"bytes"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/naysay/naysay/internal/forge/document"
)

var (
	dated     = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	versioned = regexp.MustCompile(`^(v?)\d+((\.\d+)+)$`)
	digest    = regexp.MustCompile(`^(\w+[:-])?([0-9a-f]{12,}|[0-9A-F]{12,}|[\w+/-]{40,}={0,2})$`)
	labelLike = regexp.MustCompile(`^\pL[\pL\pN _./+-]*$`)
	digits    = regexp.MustCompile(`\d+`)
)

// Lies returns false values for a scalar, each as plausible as the true one. With no node, they are for an opaque file.
func (f *File) Lies(n *document.Node) (lies []*Tamper) {
	if n == nil {
		return effective(f.opaqueLies())
	}
	add := func(class *Class, literals ...string) {
		for _, literal := range literals {
			lies = append(lies, f.Set(class, n, literal))
		}
	}
	switch n.Kind {
	case document.Null:
		add(Change, `"forged"`)
	case document.Bool:
		add(Change, strconv.FormatBool(n.Value != "true"))
	case document.Number:
		add(Change, Neighbours(n.Value)...)
		// The number looks like a Unix time, in seconds or milliseconds, so try a past and a future one
		// first.
		if x, _ := strconv.ParseFloat(n.Value, 64); 1e9 < x && x < 1e10 || 1e12 < x && x < 1e13 {
			unit := strings.Repeat("000", int(math.Log10(x)-9)/3)
			lies = slices.Insert(lies, 0, f.Set(Time, n, "946684800"+unit), f.Set(Time, n, "9999999999"+unit))
		}
	case document.String:
		for _, label := range f.otherLabels(n) {
			add(Change, document.Quote(label))
		}
		class, values := f.falseStrings(n)
		for _, value := range values {
			add(class, document.Quote(value))
		}
	}
	return effective(lies)
}

// Neighbours returns numbers just above and below a given one, and far from it.
func Neighbours(literal string) []string {
	if n, ok := new(big.Int).SetString(literal, 10); ok {
		plus := func(n *big.Int, more int64) string { return new(big.Int).Add(n, big.NewInt(more)).String() }
		if n.Sign() == 0 {
			return []string{"1", "1000"} // not -1, which might be refused merely for being negative
		}
		literals := []string{plus(n, 1), plus(n, -1), plus(new(big.Int).Mul(new(big.Int).Abs(n), big.NewInt(1000)), 1000)}
		if n.Cmp(big.NewInt(2)) > 0 {
			literals = append(literals, "1")
		}
		return literals
	}
	x, _ := strconv.ParseFloat(literal, 64)
	var literals []string
	values := []float64{x + 1, x - math.Min(1, math.Abs(x)/2), 1000 * (math.Abs(x) + 1), x / 100}
	if 0 <= x && x <= 1 {
		values = []float64{(x + 1) / 2, x / 2, x / 100} // keep a rate between 0 and 1
	}
	for _, value := range values {
		if text := strconv.FormatFloat(value, 'g', 6, 64); value != x && document.IsNumeral(text) {
			if !strings.ContainsAny(text, ".e") {
				text += ".0"
			}
			literals = append(literals, text)
		}
	}
	return literals
}

// IsLabel reports whether a node is a short word, such as a status.
func IsLabel(n *document.Node) bool {
	return n.Kind == document.String && len(n.Value) <= 40 && labelLike.MatchString(n.Value) && !digest.MatchString(n.Value)
}

// maxLabels is how many distinct values a column of labels may have. With more, it holds names or ids.
const maxLabels = 8

// Labels returns the distinct values of a node's column, if they are few.
func (f *File) Labels(n *document.Node) (labels []string) {
	for _, other := range f.Column(n) {
		if !slices.Contains(labels, other.Value) {
			if labels = append(labels, other.Value); len(labels) > maxLabels {
				return nil
			}
		}
	}
	return labels
}

// otherLabels returns up to two other labels from a node's column. It returns none if no value repeats:
// they may then be ids, and another row's id would be refused as a duplicate.
func (f *File) otherLabels(n *document.Node) []string {
	labels := f.Labels(n)
	if !IsLabel(n) || len(labels) == len(f.Column(n)) {
		return nil
	}
	labels = slices.DeleteFunc(labels, func(label string) bool { return label == n.Value || f.wouldRepeat(n, label) })
	return labels[:min(2, len(labels))]
}

// wouldRepeat reports whether a label would make a row's strings equal to another row's, in a table where
// all rows are distinct.
func (f *File) wouldRepeat(n *document.Node, label string) bool {
	stringsOf := func(cell *document.Node, value string) string {
		key := []string{value}
		for _, other := range cell.Parent.Children {
			if other != cell && other.Kind == document.String && !cell.Parent.IsTable() {
				key = append(key, other.Value)
			}
		}
		return strings.Join(key, "\x00")
	}
	rows := map[string]bool{}
	for _, cell := range f.Column(n) {
		rows[stringsOf(cell, cell.Value)] = true
	}
	return len(rows) == len(f.Column(n)) && rows[stringsOf(n, label)]
}

func (f *File) falseStrings(n *document.Node) (*Class, []string) {
	switch value := n.Value; {
	case value == "":
		return Change, []string{"forged"}
	case f.IsSeal(n):
		return BadDigest, []string{nudge(value, len(value)/2), nudge(value, len(strings.TrimRight(value, "="))-3)}
	case dated.MatchString(value):
		return Time, []string{"2000" + value[4:], "2996" + value[4:]}
	case versioned.MatchString(value):
		return Time, []string{versioned.ReplaceAllString(value, "${1}999$2"), digits.ReplaceAllString(value, "0")}
	case document.IsNumeral(value):
		return Change, Neighbours(value)
	case strings.EqualFold(value, "true"), strings.EqualFold(value, "false"):
		return Change, []string{map[string]string{"True": "False", "False": "True", "TRUE": "FALSE", "FALSE": "TRUE", "true": "false", "false": "true"}[value]}
	case f.Original.named(value) != nil || len(f.Original.holders[value]) > 1 && len(f.otherLabels(n)) == 0:
		return Dangle, []string{nudge(value, 0)}
	case IsLabel(n) && !digits.MatchString(value):
		return UnknownLabel, []string{"forged"}
	}
	return Change, []string{nudge(n.Value, len(n.Value)-1), nudge(n.Value, 0)}
}

// nudge changes the letter or digit at or before an offset to a neighbouring one, so that hexadecimal
// stays hexadecimal.
func nudge(text string, at int) string {
	for at = min(max(at, 0), len(text)-1); at >= 0; at-- {
		switch c := text[at]; {
		case strings.IndexByte("9fzFZ", c) >= 0:
			return text[:at] + string(c-1) + text[at+1:]
		case '0' <= c && c <= '9', 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
			return text[:at] + string(c+1) + text[at+1:]
		}
	}
	return "x" + text
}

func (f *File) opaqueLies() (lies []*Tamper) {
	if len(f.Text) == 0 {
		return []*Tamper{f.Replace(Change, "it gets some text", "forged\n")}
	}
	if !utf8.Valid(f.Text) || bytes.IndexByte(f.Text, 0) >= 0 {
		at := len(f.Text) / 2
		return []*Tamper{f.Edit(Change, nil, "a bit is flipped", document.Splice{Start: at, End: at + 1, Text: string([]byte{f.Text[at] ^ 1})})}
	}
	// Change each of the first few words with a digit, the first word, and the last character.
	spans := slices.Concat(regexp.MustCompile(`\w*\d\w*`).FindAllIndex(f.Text, 8), regexp.MustCompile(`\w+`).FindAllIndex(f.Text, 1))
	if end := len(bytes.TrimSpace(f.Text)); end > 0 {
		spans = append(spans, []int{end - 1, end})
	}
	for _, span := range spans {
		word := string(f.Text[span[0]:span[1]])
		other := nudge(word, len(word)/2)
		lies = append(lies, f.Edit(Change, nil, brief(document.Quote(word))+" becomes "+brief(document.Quote(other)), document.Splice{Start: span[0], End: span[1], Text: other}))
	}
	return lies
}
