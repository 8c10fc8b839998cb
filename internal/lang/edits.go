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

// garbage is a syntax error in every language.
const garbage = ")corrupted by naysay("

// padding is the minimum number of lines that a Padded trial adds, over all of its files. Padding is a
// control for coverage floors: it lowers coverage by more than any mutant could, so tests that stay green
// with it have no floor that a mutant could trip.
const padding = 2000

// CorruptBySyntax changes the Corrupt edit for a language's files: they keep their text and gain a syntax
// error, where other files are overwritten. Call it from Part.Build.
func (s *Stage) CorruptBySyntax(language string) { s.keepsText[language] = true }

// Edited returns the content of mutant m's file after a plain edit.
func (s *Stage) Edited(m int, edit trial.Edit) ([]byte, error) {
	content, _ := os.ReadFile(s.PathOf(m))
	return s.apply(content, m, edit, padding)
}

// EditedFiles returns the content of each file that a trial edits, by path. It leaves out files that the
// mirror has no copy of.
func (s *Stage) EditedFiles(tr trial.Trial) (files map[string][]byte, err error) {
	if !tr.Edit.IsPlain() {
		return nil, nil
	}
	files = map[string][]byte{}
	// Edit each file from its end, so that the earlier offsets stay valid.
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

// maxPaddedFiles limits the number of files over which padProject spreads its lines.
const maxPaddedFiles = 100

// padProject pads the project's code files. It is for mutants in files that cannot be padded, such as a
// schema or settings, which can still lower coverage by leaving code unreached.
func (s *Stage) padProject(tr trial.Trial, files map[string][]byte) {
	paths := slices.DeleteFunc(slices.Clone(s.Walk(s.Root)), func(path string) bool {
		return IsTestPath(fspath.Relative(s.Root, path)) || s.Config.IsFixture(path) || !filetype.IsCode(path, nil) || !tr.HasCopy(path)
	})
	n := min(len(paths), maxPaddedFiles)
	for i := range n {
		path := paths[i*len(paths)/n]
		content, _ := os.ReadFile(path)
		files[path] = filetype.Padded(path, content, padding/n)
	}
}

func (s *Stage) apply(content []byte, m int, edit trial.Edit, minPadding int) ([]byte, error) {
	switch mut := s.Mutants[m]; {
	case len(content) < mut.End || string(content[mut.Start:mut.End]) != mut.Original:
		return nil, mutant.Invalidf(mutant.SourceChanged, "%s changed during the sweep", mut.File)
	case edit == trial.Untidy:
		return filetype.Untidy(mut.File, content), nil
	case edit == trial.Stubbed:
		return filetype.Stubbed(mut.File, content), nil
	case edit == trial.Padded:
		// A coverage floor may apply to each file, so each grows to several times its size.
		return filetype.Padded(mut.File, content, max(minPadding, 4*bytes.Count(content, []byte("\n")))), nil
	case edit == trial.SyntaxError, edit == trial.Corrupt && s.keepsText[mut.Language]:
		line := bytes.LastIndexByte(content[:mut.Start], '\n') + 1
		return slices.Concat(content[:line], []byte(garbage+"\n"), content[line:]), nil
	case edit == trial.Corrupt:
		return []byte("\x00" + garbage + "\n"), nil
	default:
		return mut.Apply(content), nil
	}
}

// isUserEdit reports whether the user wrote a mutant's edit, so that it may not be valid syntax.
func (s *Stage) isUserEdit(m *mutant.Mutant) bool {
	return m.Operator == mutant.DeclaredOperator || slices.ContainsFunc(s.Languages, func(l Language) bool { return l.UserEdits && l.Name == m.Language })
}

// classify records in build which of the user's edits are to files that naysay cannot pad, or cannot parse.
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
