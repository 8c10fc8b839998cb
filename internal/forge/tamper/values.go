package tamper

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/forge/document"
)

// Weakenings returns the ways of taking a value away. With no node, they take away the file.
func (f *File) Weakenings(n *document.Node) (all []*Tamper) {
	if n == nil {
		return effective(f.fileWeakenings())
	}
	removal, blank, sealing := Delete, Blank, f.IsSeal(n)
	if n.Parent != nil && n.Parent.Kind == document.Array {
		removal = DropItem
	} else if sealing {
		removal, blank = StripSeal, StripSeal
	}
	if f.Removable(n) {
		all = append(all, f.Edit(removal, n, "it is taken out", f.Remove(n)))
	}
	if !n.Fixed && n.Parent != nil {
		empty := map[document.Kind]string{document.Number: "0", document.String: `""`, document.Array: "[]", document.Object: "{}"}[n.Kind]
		if x, err := strconv.ParseFloat(n.Value, 64); n.Kind == document.Number && (x == 0 || err != nil) || n.Kind >= document.Array && len(n.Children) == 0 {
			empty = ""
		}
		for _, literal := range []string{"null", empty} {
			if literal != "" {
				all = append(all, f.Set(blank, n, literal))
			}
		}
	}
	return effective(append(all, f.sealWeakenings(n)...))
}

// A Spelling rewrites a JSON value as another that seems to say the same, such as 3 as "3". Of returns ""
// for a value to which it does not apply.
type Spelling struct {
	Class *Class
	Of    func(literal string) string
}

func onText(change func(string) string) func(string) string {
	return func(literal string) string {
		if text, ok := document.Unquote(literal); ok && change(text) != text {
			return document.Quote(change(text))
		}
		return ""
	}
}

// Spellings lists them all, the likeliest to fool a verifier first.
var Spellings = []Spelling{
	{Recase, onText(title)},
	{Retype, func(literal string) string {
		if text, ok := document.Unquote(literal); !ok {
			return document.Quote(literal)
		} else if document.IsNumeral(text) || text == "true" || text == "false" {
			return text
		}
		return ""
	}},
	{Lookalike, onText(func(text string) string { return text + " " })},
	{Retype, func(literal string) string { return "[" + literal + "]" }},
	{Retype, func(literal string) string { return map[string]string{"true": "1", "false": "0"}[literal] }},
	{Recase, onText(strings.ToUpper)},
	{Lookalike, onText(func(text string) string { return text + "\x00" })},
	{Lookalike, onText(homoglyph)},
}

// title flips the case of the first letter. A word in all capitals becomes all lower case.
func title(text string) string {
	i := strings.IndexFunc(text, unicode.IsLetter)
	if i < 0 || text[i] >= 0x80 || text == strings.ToUpper(text) {
		return strings.ToLower(text)
	}
	return text[:i] + string(text[i]^0x20) + text[i+1:]
}

func homoglyph(text string) string {
	const latin = "aeopcx"
	if i := strings.IndexAny(text, latin); i >= 0 {
		return text[:i] + string([]rune("аеорсх")[strings.IndexByte(latin, text[i])]) + text[i+1:]
	}
	return text
}

// Disguised returns the tamper that sets n to literal in the given spelling, or nil if that does not
// apply.
func (f *File) Disguised(n *document.Node, g Spelling, literal string) *Tamper {
	respelled := g.Of(literal)
	// Skip a spelling that gives the same bytes, as "3" and 3 do in CSV.
	if respelled == "" || n.Kind == document.Null || f.Document.Set(n, respelled) == f.Document.Set(n, literal) {
		return nil
	}
	t := f.Set(g.Class, n, respelled)
	if len(effective([]*Tamper{t})) == 0 {
		return nil
	}
	return t
}

// Stretches returns unusual false values for a scalar, or a value of another type for a container.
func (f *File) Stretches(n *document.Node) (all []*Tamper) {
	add := func(class *Class, literals ...string) {
		for _, literal := range literals {
			all = append(all, f.Set(class, n, literal))
		}
	}
	switch runes := []rune(n.Value); {
	case n.Kind == document.Number:
		x, _ := strconv.ParseFloat(n.Value, 64)
		if add(OddNumber, "-1", "9007199254740993", "9223372036854775808", "1e400"); x == float64(int32(x)) && x != 0 {
			add(OddNumber, strconv.FormatFloat(x+0.5, 'f', -1, 64), strconv.FormatInt(int64(x)+1<<32, 10))
		}
	case n.Kind == document.String && len(runes) > 1:
		longer := n.Value + string(runes[len(runes)-1])
		if f.IsSeal(n) {
			// A decoder may drop a single character of base64 or hex, or what follows the padding.
			unpadded := strings.TrimRight(n.Value, "=")
			longer = unpadded + "0000" + n.Value[len(unpadded):]
		}
		add(Partial, document.Quote(string(runes[:len(runes)/2])), document.Quote(longer))
		for _, other := range f.Original.Others {
			if twin := other.file(f); twin != nil && f.IsSeal(n) && n.In(twin.Document) != nil && n.In(twin.Document).Kind == document.String {
				add(Transplant, n.In(twin.Document).Literal())
				break
			}
		}
	case n.Kind >= document.Array && !n.Fixed && n.Parent != nil:
		add(Retype, `"forged"`, map[document.Kind]string{document.Array: "{}", document.Object: "[]"}[n.Kind])
	}
	return effective(all)
}

// file returns the file that corresponds to one of another input, or nil.
func (s *Original) file(other *File) *File {
	i := slices.IndexFunc(s.Files, func(f *File) bool { return f.Format == other.Format && (f.Name == other.Name || len(s.Files) == 1) })
	if i < 0 {
		return nil
	}
	return s.Files[i]
}

// Rearrangements returns the ways of repeating or reordering what a container holds, and of adding to it.
func (f *File) Rearrangements(n *document.Node) (all []*Tamper) {
	if len(n.Children) == 0 {
		return nil
	}
	first, last := n.Children[0], n.Children[len(n.Children)-1]
	if n.Kind == document.Array {
		all = append(all, f.Edit(RepeatItem, n, "its first item is repeated", f.After(first, f.Entry(first))))
		if first != last {
			all = append(all, f.Edit(Swap, n, "its first and last items change places",
				document.Splice{Start: first.Outer, End: first.End, Text: f.Entry(last)}, document.Splice{Start: last.Outer, End: last.End, Text: f.Entry(first)}))
		}
		return effective(all)
	}
	if f.Removable(last) {
		all = append(all, f.Edit(Add, n, "it gets an unknown key", f.After(last, f.Entry(last, f.Rename(last, "forged"), f.Document.Set(last, "1")))))
	}
	for i, a := range n.Children[:min(len(n.Children), 40)] {
		j := slices.IndexFunc(n.Children[:i], func(b *document.Node) bool {
			return b.Kind == a.Kind && a.Kind == document.Number && b.Value != a.Value
		})
		if j >= 0 {
			b := n.Children[j]
			return effective(append(all, f.Edit(Swap, n, b.Key+" and "+a.Key+" exchange their values", f.Document.Set(a, b.Value), f.Document.Set(b, a.Value))))
		}
	}
	return effective(all)
}

var switchName = regexp.MustCompile(`(?i)enable|strict|requir|enforc|verif|check|skip|optional|mode|profile|polic|kind|type|version|alg|scheme`)

// AsDowngrade reclassifies a lie as a Downgrade if its field's name suggests a mode or a switch. Otherwise
// it returns nil.
func (t *Tamper) AsDowngrade() *Tamper {
	if t.Node == nil || !switchName.MatchString(t.Node.Name()) {
		return nil
	}
	downgrade := *t
	downgrade.Class = Downgrade
	return &downgrade
}
