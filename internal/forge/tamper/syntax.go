package tamper

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/forge/document"
)

// The sizes of the Load tampers.
const (
	nestDepth = 20_000
	longValue = 1 << 20
)

func insert(at int, text string) document.Splice {
	return document.Splice{Start: at, End: at, Text: text}
}

// Ambiguities returns the ways of writing a member so that one parser sees its true value, and another a
// lie.
func (f *File) Ambiguities(lie *Tamper) (all []*Tamper) {
	n := lie.Node
	if f.Format == document.CSV {
		return f.columnAmbiguities(lie)
	}
	if n.Parent == nil || n.Parent.Kind != document.Object || !f.Removable(n) {
		return nil
	}
	lied := f.Document.Set(n, lie.Literal)
	all = append(all,
		f.Edit(DuplicateKey, n, "a false copy comes before it", f.Before(n, f.Entry(n, lied))),
		f.Edit(DuplicateKey, n, "a false copy comes after it", f.After(n, f.Entry(n, lied))))
	for _, alias := range []string{title(n.Key), n.Key + "\x00"} {
		if alias != n.Key {
			all = append(all,
				f.Edit(KeyAlias, n, "its key becomes "+document.Quote(alias), f.Rename(n, alias)),
				f.Edit(KeyAlias, n, "a false copy under "+document.Quote(alias)+" comes before it", f.Before(n, f.Entry(n, f.Rename(n, alias), lied))))
		}
	}
	raw := func(class *Class, text string) {
		all = append(all, f.Edit(class, n, "it is written as "+brief(text), f.SetRaw(n, text)))
	}
	switch {
	case f.Format == document.YAML:
		all = append(all, f.Edit(YAMLMerge, n, "a merge key brings a false value", f.After(n, "<<: {"+document.Quote(n.Key)+": "+lie.Literal+"}")))
		if n.Kind == document.Bool {
			raw(YAMLTyping, map[string]string{"true": "yes", "false": "no"}[n.Value])
		} else if n.Kind == document.Number && !strings.ContainsAny(n.Value, "-.e") {
			raw(YAMLTyping, "0"+n.Value)
			raw(YAMLTyping, "0:"+n.Value)
		} else if n.Kind == document.String {
			raw(YAMLTyping, "off")
		}
	case n.Kind == document.Number:
		raw(Extension, "NaN")
	case n.Kind == document.String:
		open := strings.TrimSuffix(f.Raw(n), `"`)
		raw(Encoding, open+`\ud800"`)
		raw(Encoding, open+"\xff\"")
	}
	return effective(all)
}

func (f *File) columnAmbiguities(lie *Tamper) []*Tamper {
	n := lie.Node
	if n.Index >= len(f.Header.Children) {
		return nil
	}
	head, comma := f.Header.Children[n.Index], f.Header.Separator
	// A second column of the same name comes first, and holds the lie.
	repeated := []document.Splice{insert(f.Header.Start, f.Raw(head)+comma)}
	// The column changes places with the first or the last.
	other := f.Header.Children[0]
	if other == head {
		other = f.Header.Children[len(f.Header.Children)-1]
	}
	var moved []document.Splice
	for _, row := range append([]*document.Node{f.Header}, f.Root.Children...) {
		if len(row.Children) != len(f.Header.Children) {
			continue
		}
		if a, b := row.Children[n.Index], row.Children[other.Index]; a != b {
			moved = append(moved, f.SetRaw(a, f.Raw(b)), f.SetRaw(b, f.Raw(a)))
		}
		if row != f.Header {
			repeated = append(repeated, insert(row.Start, f.Document.Set(n, lie.Literal).Text+comma))
		}
	}
	return effective([]*Tamper{
		f.Edit(CSVHeader, n, "its column is renamed", f.Document.Set(head, `"forged"`)),
		f.Edit(CSVHeader, n, "its column's name is recased", f.Document.Set(head, document.Quote(title(head.Value)))),
		f.Edit(CSVHeader, n, "a false column of the same name comes first", repeated...),
		f.Edit(CSVHeader, n, "its column is moved", moved...),
		f.Edit(CSVQuoting, n, "it holds a delimiter and a line break", f.Document.Set(n, document.Quote(n.Value+comma+"\n"))),
		f.Edit(CSVQuoting, n, "it opens a quote", f.SetRaw(n, `"`+n.Value)),
	})
}

// Malformations returns the tampers that affect the syntax or encoding of a whole file.
func (f *File) Malformations() (all []*Tamper) {
	add := func(class *Class, what string, splices ...document.Splice) {
		all = append(all, f.Edit(class, nil, what, splices...))
	}
	if f.Format == document.Opaque {
		add(Encoding, "it ends in bytes that are not UTF-8", insert(len(f.Text), "\xff"))
		return all
	}
	top := f.Root
	if f.Format.Encoding() != nil {
		top = top.Child("payload")
	} else {
		add(Encoding, "it starts with a byte-order mark", insert(0, textfile.BOM))
		wide := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(string(f.Text))) {
			wide = binary.LittleEndian.AppendUint16(wide, unit)
		}
		all = append(all, f.Replace(Encoding, "it is in UTF-16", string(wide)))
	}
	last := top
	for len(last.Children) > 0 {
		last = last.Children[len(last.Children)-1]
	}
	add(Nest, "its last value is 1 MiB long", f.Document.Set(last, `"`+strings.Repeat("a", longValue)+`"`))
	if f.Format != document.CSV {
		add(Nest, fmt.Sprintf("its last value is nested %d deep", nestDepth), f.SetRaw(last, strings.Repeat("[", nestDepth)+strings.Repeat("]", nestDepth)))
	}
	switch f.Format {
	case document.JSON, document.JWT, document.JWS, document.DSSE:
		add(Trailing, "a second document follows", insert(top.End, " {}"))
		add(Trailing, "junk follows", insert(top.End, " forged"))
		add(Extension, "it has a comment", insert(top.Start, "/* forged */"))
		if len(top.Children) > 0 {
			add(Extension, "it has a trailing comma", insert(top.Children[len(top.Children)-1].End, ","))
		}
	case document.Lines:
		add(BadLine, "a line that is not JSON comes first", insert(top.Start, `{"forged`+f.Newline))
		add(BadLine, "a line of 1 MiB comes first", insert(top.Start, strings.Repeat(" ", longValue)+f.Newline))
	case document.YAML:
		add(YAMLMerge, "a second document follows", insert(top.End, f.Newline+"---"+f.Newline+"forged: 1"))
		// A small "billion laughs": half a million values, if each alias is expanded.
		laughs := "[&a0 [x]"
		for i := range 6 {
			laughs += fmt.Sprintf(", &a%d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
		}
		add(YAMLAliases, "its last value is a tower of aliases", f.SetRaw(last, laughs+"]"))
	case document.CSV:
		row := top.Children[0]
		add(CSVShape, "its first row is a cell too long", insert(row.End, row.Separator+"forged"))
		if n := len(row.Children); n > 1 {
			add(CSVShape, "its first row is a cell short", document.Splice{Start: row.Children[n-2].End, End: row.End})
		}
	}
	return effective(all)
}
