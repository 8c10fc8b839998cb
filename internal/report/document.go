package report

import (
	"bytes"
	"path"
	"slices"
	"unicode/utf16"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/prove"
)

// A Document is a result, with what a report needs beyond its JSON. It has one of Sweep, Forge and Certificate.
type Document struct {
	Sweep       *mutant.Result
	Forge       *forge.Result
	Certificate *prove.Certificate

	// Sources has a sweep's files by their paths, as they were measured. Those that could not be found so are missing.
	Sources map[string][]byte
	// Inputs has forge's inputs by their paths, likewise.
	Inputs map[string]*specimen.Specimen
	// Prefix leads from the top of the repository to where the sweep ran.
	Prefix string
	// Project names what was measured, and Version is naysay's own.
	Project, Version string
	Operators        []mutant.Operator
}

// marker stands at the top of each report. By it, a sweep knows that one in the tree is no input.
const marker = "naysay.report/1"

// A Format is a way to write a Document.
type Format struct {
	Name string
	// Extensions are the usual ones. ToldByExtension is set if a file with the first is taken to be in this format.
	Extensions      []string
	ToldByExtension bool
	// ShowsSource is set if a report is the poorer for a missing source, and AnyResult if it is not only for sweeps.
	ShowsSource, AnyResult bool
	Write                  func(*Document) ([]byte, error)
}

// Formats are those that `naysay report` writes.
var Formats = []Format{
	{Name: "html", Extensions: []string{".html", ".htm"}, ToldByExtension: true, ShowsSource: true, AnyResult: true, Write: writeHTML},
	{Name: "sarif", Extensions: []string{".sarif", ".json"}, ToldByExtension: true, Write: writeSARIF},
	{Name: "stryker", Extensions: []string{".json"}, ShowsSource: true, Write: writeStryker},
	{Name: "junit", Extensions: []string{".xml"}, ToldByExtension: true, Write: writeJUnit},
	{Name: "markdown", Extensions: []string{".md"}, ToldByExtension: true, Write: writeMarkdown},
	{Name: "github", Extensions: []string{".txt", ".log"}, Write: writeAnnotations},
}

// FormatNamed returns one of Formats.
func FormatNamed(name string) (Format, error) {
	var names []string
	for _, format := range Formats {
		if names = append(names, format.Name); format.Name == name {
			return format, nil
		}
	}
	return Format{}, usage.Errorf("unknown format %q", name).Suggest(name, names)
}

// fromTop returns a file's path from the top of the repository, by which code hosts know it.
func (d *Document) fromTop(file string) string { return path.Join(d.Prefix, file) }

// A span is where a mutant lies. Columns count UTF-16 units from 1, as editors and browsers do, and the end is exclusive.
type span struct{ line, col, endLine, endCol int }

// spanOf takes each byte before the mutant for one column if the source is missing.
func spanOf(m *mutant.Mutant, source []byte) span {
	width := func(text []byte) int { return len(utf16.Encode(bytes.Runes(text))) }
	s, original := span{line: m.Line, col: m.Col, endLine: m.LastLine()}, []byte(m.Original)
	if source != nil {
		before := textfile.SkipBOM(source[:m.Start])
		s.col = 1 + width(before[bytes.LastIndexByte(before, '\n')+1:])
	}
	if s.endCol = s.col; s.endLine > s.line {
		s.endCol = 1
	}
	s.endCol += width(original[bytes.LastIndexByte(original, '\n')+1:])
	return s
}

// Unshown returns the files with mutants, and forge's inputs, that were not found as they were measured.
func (d *Document) Unshown() (paths []string) {
	if d.Sweep != nil {
		for _, m := range d.Sweep.Mutants {
			if d.Sources[m.File] == nil {
				paths = append(paths, m.File)
			}
		}
	}
	if d.Forge != nil {
		for _, input := range d.Forge.Inputs {
			if d.Inputs[input.Path] == nil {
				paths = append(paths, input.Path)
			}
		}
	}
	return slices.Compact(paths)
}
