// Package tamper is the catalogue of edits to a valid input. It runs nothing.
package tamper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/sign"
)

// An Original is a valid input, parsed.
type Original struct {
	*fileset.FileSet
	Files []*File
	Seals []seal.Seal
	// Others are the other valid inputs, from which some tampers take values.
	Others []*Original
	// PublicKey has the forms of the issuer's public key, if that is known.
	PublicKey []sign.Form
	// holders maps each string value to the names of up to two keys that have it. A string under two keys
	// is probably a reference.
	holders map[string][]string
}

// A File is one parsed file of an Original.
type File struct {
	Name string
	*document.Document
	// Fault says why the file does not parse in the format that its extension names.
	Fault    error
	Original *Original
	columns  map[string][]*document.Node
}

// Read parses an input's files, and sets the Format of its entries.
func Read(s *fileset.FileSet) *Original {
	original := &Original{FileSet: s, holders: map[string][]string{}}
	for i := range s.Entries {
		e := &s.Entries[i]
		if e.Kind != fileset.Regular {
			continue
		}
		f := &File{Name: e.Name, Original: original, columns: map[string][]*document.Node{}}
		f.Document, f.Fault = document.Read(e.Name, e.Text)
		e.Text, e.Format, original.Files = f.Text, f.Format, append(original.Files, f)
		for n := range f.Root.All() {
			if n.Kind < document.Array {
				shape := n.Shape()
				f.columns[shape] = append(f.columns[shape], n)
			}
			if names := original.holders[n.Value]; n.Kind == document.String && len(names) < 2 && !slices.Contains(names, n.Name()) {
				original.holders[n.Value] = append(names, n.Name())
			}
		}
	}
	return original
}

// Column returns all the scalars that have the same shape as n, such as every "/cases/*/severity".
func (f *File) Column(n *document.Node) []*document.Node { return f.columns[n.Shape()] }

// A Tamper is one edit.
type Tamper struct {
	Class *Class
	// Plain is set for a disguised lie, and is that lie with no disguise.
	Plain *Tamper
	// File and Node are what it edits. File is nil for a tamper with the whole input, and Node is nil for
	// one with a whole file.
	File *File
	Node *document.Node
	What string
	// Literal is the value that the node is given, if that is all it does.
	Literal string
	// Raw is set if the tampered input must not be resealed.
	Raw bool

	splices []splice
	// change runs after all splices. touches names the entries that it may modify.
	change  func(*fileset.FileSet)
	touches []string
}

type splice struct {
	file string
	document.Splice
}

// Edit returns a tamper that makes some splices.
func (f *File) Edit(class *Class, n *document.Node, what string, splices ...document.Splice) *Tamper {
	t := &Tamper{Class: class, File: f, Node: n, What: what}
	for _, s := range splices {
		t.splices = append(t.splices, splice{f.Name, s})
	}
	return t
}

// Set returns a tamper that gives a node a value, which is written as JSON.
func (f *File) Set(class *Class, n *document.Node, literal string) *Tamper {
	was := n.Literal()
	if n.Kind >= document.Array {
		was = fmt.Sprintf("%s of %d", map[document.Kind]string{document.Array: "a list", document.Object: "an object"}[n.Kind], len(n.Children))
	}
	t := f.Edit(class, n, brief(was)+" becomes "+brief(literal), f.Document.Set(n, literal))
	t.Literal = literal
	return t
}

// Replace returns a tamper that gives the file another text.
func (f *File) Replace(class *Class, what, text string) *Tamper {
	return f.Edit(class, nil, what, document.Splice{End: len(f.Text), Text: text})
}

func brief(text string) string {
	if runes := []rune(text); len(runes) > 48 {
		return string(runes[:40]) + "…" + string(runes[len(runes)-7:])
	}
	return strings.ReplaceAll(text, "\n", " ")
}

// Place returns the file and the JSON Pointer that the tamper edits.
func (t *Tamper) Place() (file, pointer string) {
	if t.File == nil {
		return "", ""
	}
	return t.File.Name, t.Node.Pointer()
}

// Shape returns a key that is equal for tampers that do the same to different rows.
func (t *Tamper) Shape() string {
	file, _ := t.Place()
	return file + "#" + t.Node.Shape() + " " + t.Class.Name
}

// Size counts the bytes that a tamper writes into files.
func (t *Tamper) Size() (bytes int) {
	for _, s := range t.splices {
		bytes += len(s.Text)
	}
	return bytes
}

// SameEdit reports whether two tampers write the same text in the same places.
func (t *Tamper) SameEdit(other *Tamper) bool { return slices.Equal(t.splices, other.splices) }

// Conflicts reports whether two tampers cannot both be made.
func (t *Tamper) Conflicts(other *Tamper) bool {
	for _, pair := range [][2]*Tamper{{t, other}, {other, t}} {
		for _, name := range pair[0].touches {
			if slices.Contains(pair[1].touches, name) || slices.ContainsFunc(pair[1].splices, func(s splice) bool { return s.file == name }) {
				return true
			}
		}
	}
	return slices.ContainsFunc(t.splices, func(a splice) bool {
		return slices.ContainsFunc(other.splices, func(b splice) bool { return a.file == b.file && a.Overlaps(b.Splice) })
	})
}

// Apply returns a copy of the input with the tampers applied. They must not conflict.
func (s *Original) Apply(tampers ...*Tamper) *fileset.FileSet {
	copied, byFile := s.Clone(), map[string][]document.Splice{}
	for _, t := range tampers {
		for _, s := range t.splices {
			byFile[s.file] = append(byFile[s.file], s.Splice)
		}
	}
	for name, splices := range byFile {
		e := copied.Entry(name)
		e.Text = document.Apply(e.Text, splices...)
	}
	for _, t := range tampers {
		if t.change != nil {
			t.change(copied)
		}
	}
	return copied
}

// effective leaves out the tampers that would change nothing, and those that repeat an earlier one.
func effective(tampers []*Tamper) (kept []*Tamper) {
	for _, t := range tampers {
		unchanged := t.change == nil && !slices.ContainsFunc(t.splices, func(s splice) bool { return string(t.File.Text[s.Start:s.End]) != s.Text })
		same := t.Literal != "" && t.Literal == t.Node.Literal()
		if !unchanged && !same && (t.change != nil || !slices.ContainsFunc(kept, func(other *Tamper) bool { return other.SameEdit(t) })) {
			kept = append(kept, t)
		}
	}
	return kept
}
