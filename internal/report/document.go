package report

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"unicode/utf16"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/forge"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/prove"
)

// A Document is a result, with the extra data that a report needs. Exactly one of Sweep, Forge and
// Certificate is set.
type Document struct {
	Sweep       *mutant.Result
	Forge       *forge.Result
	Certificate *prove.Certificate

	// Sources maps the paths of a sweep's files to their content. A file is left out if no copy with the
	// measured hash was found.
	Sources map[string][]byte
	// Inputs does the same for forge's inputs.
	Inputs map[string]*fileset.FileSet
	// Prefix is the folder where the sweep ran, relative to the top of the repository.
	Prefix string
	// ProjectFile is the project's config or manifest, if it has one, relative to where the sweep ran.
	ProjectFile string
	// Project names what was measured, and Version is naysay's own.
	Project, Version string
	Operators        []mutant.Operator
}

// marker is written at the top of each report, so that a sweep can recognise a report saved in the project
// and leave it out of the cache key.
const marker = "naysay.report/1"

// A Format is a way to write a Document.
type Format struct {
	Name string
	// Extensions are the format's usual file extensions. If ToldByExtension is set, a file name with the
	// first of them selects this format.
	Extensions      []string
	ToldByExtension bool
	// ShowsSource is set if the report includes source code. AnyResult is set if it can show forge's and
	// prove's results as well as a sweep's.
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

// fromTop returns a file's path relative to the top of the repository, which is what GitHub and other code
// hosts expect.
func (d *Document) fromTop(file string) string { return path.Join(d.Prefix, file) }

// wholeRunFile returns the file at which to report something about the run as a whole. GitHub rejects a SARIF
// file if any result lacks a location, so there is an answer even if the run stopped before it found a file.
func (d *Document) wholeRunFile() string {
	if d.ProjectFile == "" && len(d.Sweep.Files) > 0 {
		return d.Sweep.Files[0].Path
	}
	return cmp.Or(d.ProjectFile, config.FileName)
}

// A span is where a mutant lies. Columns count UTF-16 units from 1, as editors and browsers do, and the end is exclusive.
type span struct{ line, col, endLine, endCol int }

// spanOf returns a mutant's span. If source is nil, it assumes one column for each byte before the mutant.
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

// Unshown returns the paths that a report cannot show, because no copy with the measured hash was found:
// files with mutants, and forge's inputs.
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
