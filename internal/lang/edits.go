package lang

import (
	"bytes"
	"os"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/filetype"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// garbage is valid in no language.
const garbage = ")corrupted by naysay("

// padding is the least number of lines that a Padded trial adds, over all of its files.
// That lowers coverage by more than a mutant can without failing a test.
const padding = 2000

// CorruptBySyntax has a language's files keep their text when they are corrupted,
// and gain a syntax error. Call it from Build.
func (s *Stage) CorruptBySyntax(language string) { s.keepsText[language] = true }

// Edited returns what a mutant's file holds after an edit that is not woven.
func (s *Stage) Edited(m int, edit trial.Edit) ([]byte, error) {
	content, _ := os.ReadFile(s.PathOf(m))
	return s.apply(content, m, edit, padding)
}

// EditedFiles returns, by path, what a trial's edits make of the files that its mirror has a copy of.
func (s *Stage) EditedFiles(tr trial.Trial) (files map[string][]byte, err error) {
	if !tr.Edit.IsPlain() {
		return nil, nil
	}
	files = map[string][]byte{}
	// The last edit of a file comes first, so that the offsets of the others still hold.
	for _, m := range slices.SortedFunc(slices.Values(tr.Mutants), func(a, b int) int { return s.Mutants[b].Start - s.Mutants[a].Start }) {
		path := s.PathOf(m)
		if !tr.HasCopy(path) {
			continue
		}
		if files[path] == nil {
			files[path], _ = os.ReadFile(path)
		}
		if files[path], err = s.apply(files[path], m, tr.Edit, padding/len(tr.Mutants)); err != nil {
			return nil, err
		}
	}
	if tr.Edit == trial.Padded && !slices.ContainsFunc(tr.Mutants, s.isInCode) {
		s.padProject(tr, files)
	}
	return files, nil
}

func (s *Stage) isInCode(m int) bool { return filetype.IsCode(s.PathOf(m), Head(s.PathOf(m))) }

// mostPadded is the number of files over which padProject spreads its lines.
const mostPadded = 100

// padProject pads the project's code. A mutant in a schema or in settings may leave some of that unreached.
func (s *Stage) padProject(tr trial.Trial, files map[string][]byte) {
	paths := slices.DeleteFunc(slices.Clone(s.Walk(s.Root)), func(path string) bool {
		return IsTestPath(fspath.Relative(s.Root, path)) || s.Config.IsFixture(path) || !filetype.IsCode(path, nil) || !tr.HasCopy(path)
	})
	n := min(len(paths), mostPadded)
	for i := range n {
		path := paths[i*len(paths)/n]
		content, _ := os.ReadFile(path)
		files[path] = filetype.Padded(path, content, padding/n)
	}
}

func (s *Stage) apply(content []byte, m int, edit trial.Edit, leastPadding int) ([]byte, error) {
	switch mut := s.Mutants[m]; {
	case len(content) < mut.End || string(content[mut.Start:mut.End]) != mut.Original:
		return nil, mutant.Invalidf(mutant.SourceChanged, "%s changed during the sweep", mut.File)
	case edit == trial.Untidy:
		return filetype.Untidy(mut.File, content), nil
	case edit == trial.Stubbed:
		return filetype.Stubbed(mut.File, content), nil
	case edit == trial.Padded:
		// A floor may hold for each file, so each grows to several times its size.
		return filetype.Padded(mut.File, content, max(leastPadding, 4*bytes.Count(content, []byte("\n")))), nil
	case edit == trial.SyntaxError, edit == trial.Corrupt && s.keepsText[mut.Language]:
		line := bytes.LastIndexByte(content[:mut.Start], '\n') + 1
		return slices.Concat(content[:line], []byte(garbage+"\n"), content[line:]), nil
	case edit == trial.Corrupt:
		return []byte("\x00" + garbage + "\n"), nil
	default:
		return mut.Apply(content), nil
	}
}

// isUsers reports whether the user wrote an edit, so that no finder vouches for its syntax.
func (s *Stage) isUserEdit(m *mutant.Mutant) bool {
	return m.Operator == mutant.DeclaredOperator || slices.ContainsFunc(s.Languages, func(l Language) bool { return l.UserEdits && l.Name == m.Language })
}

// classify tells a build which of the user's edits are to files in a language that naysay does not know.
func (s *Stage) classify(build *sweep.Build) {
	build.Unparsed, build.Unpadded = map[int]bool{}, map[int]bool{}
	for i, m := range s.Mutants {
		if !s.isUserEdit(m) {
			continue
		}
		content, _ := os.ReadFile(s.PathOf(i))
		build.Unpadded[i] = !s.isInCode(i)
		build.Unparsed[i] = build.Unpadded[i] && !filetype.IsData(m.File, content)
	}
}

// breaksData returns a complaint if the user's edit breaks the syntax of a data file.
func (s *Stage) breaksData(m int, edit trial.Edit) (string, error) {
	if edit != trial.Plain || !s.isUserEdit(s.Mutants[m]) {
		return "", nil
	}
	before, _ := os.ReadFile(s.PathOf(m))
	after, err := s.apply(before, m, edit, 0)
	if err != nil {
		return "", err
	}
	return filetype.BrokenData(s.Mutants[m].File, before, after), nil
}
