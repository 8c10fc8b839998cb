package lang

import (
	"bytes"
	"errors"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

// A SiteIndex turns sites into mutants, and remembers each one's file and woven form until the stage is
// built.
type SiteIndex struct{ sites map[string]indexedSite }

type indexedSite struct {
	source  *Source
	patches []patch.Patch
}

// Record takes a finder's results. It turns the sites into mutants, or a *SyntaxError into the reason why
// there is no score.
func (x *SiteIndex) Record(o Options, language string, sources []Source, seenHelpers []string, err error) (*Found, error) {
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return nil, mutant.Invalidf(mutant.BuildFailed, "%s:%d:%d: not valid %s: %s", fspath.Relative(o.Dir, syntax.Path), syntax.Line, syntax.Col, language, syntax.Message).
			WithHint("fix the file, or give patterns that leave it out")
	}
	if err != nil {
		return nil, err
	}
	found := &Found{SeenHelpers: seenHelpers}
	x.sites = map[string]indexedSite{}
	for i := range sources {
		source := &sources[i]
		name, lines := fspath.Relative(o.Dir, source.Path), LinesOf(source.Bytes)
		found.Files = append(found.Files, mutant.FileOf(name, source.Bytes))
		for _, comment := range source.Comments {
			line, col := lines.Position(comment.Start)
			before := textfile.SkipBOM(source.Bytes[comment.Start-col+1 : comment.Start])
			found.Ignores = append(found.Ignores, mutant.Ignore{File: name, Line: line, Col: col, Text: comment.Text, OwnLine: len(bytes.TrimSpace(before)) == 0})
		}
		var ids mutant.IDs
		for _, at := range slices.SortedStableFunc(slices.Values(source.Sites), func(a, b Site) int { return a.Start - b.Start }) {
			m := &mutant.Mutant{
				File: name, Start: at.Start, End: at.End, Original: string(source.Bytes[at.Start:at.End]),
				Replacement: at.Replacement, Operator: at.Operator, Language: language, Function: at.Function, Guard: at.Guard, Context: at.Context, Retired: at.Retired,
			}
			m.Line, m.Col = lines.Position(m.Start)
			m.CheckLine, _ = lines.Position(at.Check)
			if m.Guard != "" {
				m.GuardLine, _ = lines.Position(at.GuardStart)
				m.GuardEndLine, _ = lines.Position(at.GuardEnd)
			}
			// An id must not depend on where naysay runs.
			m.ID = ids.Next(fspath.Relative(o.Config.Root, source.Path), m.Function, m.Operator, at.Fingerprint)
			found.Mutants, x.sites[m.ID] = append(found.Mutants, m), indexedSite{source, at.Patches}
		}
	}
	return found, nil
}

// Weavable returns, by file, the stage's mutants that were recorded here and can be woven together.
func (x *SiteIndex) Weavable(stage *Stage) map[*Source][]patch.Mutant {
	byFile := map[*Source][]patch.Mutant{}
	for i, m := range stage.Mutants {
		if at := x.sites[m.ID]; len(at.patches) > 0 && !stage.Embedded[at.source.Path] {
			byFile[at.source] = append(byFile[at.source], patch.Mutant{Number: i, Patches: at.patches})
		}
	}
	for source, mutants := range byFile {
		byFile[source] = patch.Compatible(mutants)
	}
	return byFile
}

// MarkWoven notes in a build that some mutants have a probe.
func MarkWoven(build *sweep.Build, mutants []patch.Mutant) {
	for _, m := range mutants {
		build.Woven[m.Number] = true
	}
}

// Lines has the offset at which each line of a file starts.
type Lines []int

// LinesOf indexes a file.
func LinesOf(content []byte) Lines {
	lines := Lines{0}
	for at, b := range content {
		if b == '\n' {
			lines = append(lines, at+1)
		}
	}
	return lines
}

// Position returns an offset's line, and its column in bytes. Both count from 1.
func (l Lines) Position(offset int) (line, col int) {
	line, _ = slices.BinarySearch(l, offset+1)
	return line, offset - l[line-1] + 1
}
