package population

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
)

// maxDeclaredSize bounds a file that is held in memory and written for each trial.
const maxDeclaredSize = 16 << 20

// Declare makes one mutant of each [[mutant]] table, in the tables' order, and
// keeps them in p.Declared. It also returns their files, sorted. If any table
// does not describe exactly one new edit, the error names all that do not.
func (p *Population) Declare(declared []config.Declared) ([]*mutant.Mutant, []mutant.File, error) {
	p.Declared = nil
	d := declarer{Population: p, texts: map[string]string{}, edits: map[edit]string{}}
	var mutants []*mutant.Mutant
	var mismatches, absent []string
	for _, table := range declared {
		if p.absent(table.File) {
			absent = append(absent, p.fromDir(table.File))
		}
		m, err := d.declare(table)
		if err != nil {
			mismatches = append(mismatches, fmt.Sprintf("%s: %s: %v", table.Place, p.fromDir(table.File), err))
		}
		mutants = append(mutants, m)
	}
	if len(absent) > 0 {
		return nil, nil, NotCheckedOut(absent, "a [[mutant]] edits a file that this sparse checkout leaves out")
	}
	if len(mismatches) > 0 {
		return nil, nil, mutant.Invalidf(mutant.DeclaredMismatch, "%s", strings.Join(mismatches, "\n")).
			WithHint("correct the [[mutant]]: find must occur exactly once, as the file has it, and replace must change it")
	}
	var files []mutant.File
	for _, file := range slices.Sorted(maps.Keys(d.texts)) {
		files = append(files, mutant.FileOf(file, []byte(d.texts[file])))
	}
	p.Declared = slices.Clone(mutants)
	return mutants, files, nil
}

// Two of the ways in which a table can fail to describe a new edit.
var (
	ErrNoChange = errors.New("nothing would change")
	ErrSameEdit = errors.New("makes the same edit")
)

// DeclareOne returns the mutant that one more [[mutant]] table would give, after some tables that are known to
// be valid.
func (p *Population) DeclareOne(earlier []config.Declared, table config.Declared) (*mutant.Mutant, error) {
	d := declarer{Population: p, texts: map[string]string{}, edits: map[edit]string{}}
	for _, other := range earlier {
		if other.File == table.File {
			_, _ = d.declare(other)
		}
	}
	return d.declare(table)
}

type declarer struct {
	*Population
	ids mutant.IDs
	// texts has each file's content. A file is read once, so that its digest and its mutants' offsets agree.
	texts map[string]string
	// edits has, for each edit so far, the place in the config of the table that made it.
	edits map[edit]string
}

// An edit is identified by the file that results, since two tables with different texts can make the same
// edit.
type edit struct {
	file   string
	edited [sha256.Size]byte
}

func (d *declarer) declare(table config.Declared) (*mutant.Mutant, error) {
	m := &mutant.Mutant{File: d.fromDir(table.File), Operator: mutant.DeclaredOperator, Invariant: table.Invariant}
	text, ok := d.texts[m.File]
	var err error
	if !ok {
		if text, err = d.readDeclared(table.File); err != nil {
			return nil, err
		}
		d.texts[m.File] = text
	}
	if m.Start, m.End, err = locate(text, table.Find); err != nil {
		return nil, err
	}
	m.Line, m.Col = 1+strings.Count(text[:m.Start], "\n"), m.Start-strings.LastIndexByte(text[:m.Start], '\n')
	m.Original, m.Replacement = text[m.Start:m.End], table.Replace
	if !strings.Contains(table.Find, "\r") && usesCRLF(text, m.Start) {
		m.Replacement = strings.ReplaceAll(toLF(m.Replacement), "\n", "\r\n")
	}

	edited := m.Apply([]byte(text))
	if m.Replacement == m.Original || table.Replace == table.Find {
		return nil, fmt.Errorf("replace is the same as find, so %w", ErrNoChange)
	}
	if strings.HasSuffix(m.File, ".go") && unspaced(m.Original) == unspaced(m.Replacement) && SameGoTokens([]byte(text), edited) {
		return nil, fmt.Errorf("replace differs from find only in white space, so %w", ErrNoChange)
	}
	key := edit{m.File, sha256.Sum256(edited)}
	if first, ok := d.edits[key]; ok {
		return nil, fmt.Errorf("the table at %s %w", first, ErrSameEdit)
	}
	d.edits[key] = table.Place
	// The id leaves out the invariant, so that rewording it does not make the ratchet forget the mutant.
	m.ID = d.ids.Next(table.File, m.Operator, unspaced(table.Find), unspaced(table.Replace))
	return m, nil
}

// readDeclared reads a file, given from the root, with its bytes as they are.
func (p *Population) readDeclared(file string) (string, error) {
	path := p.Root
	var info fs.FileInfo
	for name := range strings.SplitSeq(file, "/") {
		path = filepath.Join(path, name)
		var err error
		switch info, err = os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return "", errors.New("the file does not exist")
		case err != nil:
			return "", errors.Unwrap(err)
		case info.Mode()&fs.ModeSymlink != 0:
			// A link is refused because, in a mirror, it could still lead to the user's own file.
			return "", fmt.Errorf("%s is a symbolic link; name the file itself", fspath.Relative(p.Dir, path))
		}
	}
	switch {
	case info.IsDir():
		return "", errors.New("that is a folder, not a file")
	case !info.Mode().IsRegular():
		return "", errors.New("that is not a regular file")
	case info.Size() > maxDeclaredSize:
		return "", fmt.Errorf("the file has %d bytes, and the limit is %d MiB", info.Size(), maxDeclaredSize>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), errors.Unwrap(err)
}
