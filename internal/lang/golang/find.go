package golang

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/ops"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

// find runs every operator over the files in scope.
func (s *subject) find(ctx context.Context, helpers []string) (*lang.Found, error) {
	own := map[string]bool{}
	for _, p := range s.packages {
		own[p.ImportPath] = true
	}
	searched := &site.Subject{Owns: func(path string) bool { return own[path] }, Helpers: helpers}
	skip := func(f *site.File) bool {
		return !s.matches(f.Path) || ast.IsGenerated(f.Syntax) && !slices.ContainsFunc(s.Patterns, func(p *lang.Pattern) bool { return p.Required && p.Path == f.Path })
	}
	found := &lang.Found{IDAs: map[string]func(fileName, function, operator, text string) string{}}
	if len(s.scope) == 0 {
		return found, nil
	}
	var mu sync.Mutex
	err := source.Load(ctx, s.tool, s.packages, s.scope, func(p *source.Package) error {
		if p.Unread != nil {
			s.Notice(fmt.Sprintf("%s uses something of %s that this naysay does not know, so a site that depends on it may be missed: %v", p.ImportPath, s.tool.Env.GOVERSION, p.Unread))
		}
		pkg := site.NewPackage(searched, p)
		for _, family := range ops.Families {
			pkg.Search(family, skip)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, root := range pkg.Files {
			if !skip(root.File) {
				s.record(found, root.File)
			}
		}
		return nil
	})
	for _, name := range helpers {
		if _, seen := searched.Named.Load(name); seen {
			found.SeenHelpers = append(found.SeenHelpers, name)
		}
	}
	return found, err
}

func (s *subject) record(found *lang.Found, f *site.File) {
	relative := fspath.Relative(s.Dir, f.Path)
	found.Files = append(found.Files, mutant.FileOf(relative, f.Bytes))
	found.Ignores = append(found.Ignores, ignoresIn(f, relative)...)

	file := &original{path: f.Path, pkg: f.Package.Package.Package, bytes: f.Bytes, clauseEnd: f.Offset(f.Syntax.Name.End())}
	file.loops = weave.Loops(f.Syntax, f.Token, f.Bytes)
	// An id must not depend on where naysay runs.
	stableName := file.pkg.ImportPath + "/" + filepath.Base(f.Path)
	if s.sharesImportPath {
		stableName = fspath.Relative(s.Config.Root, f.Path)
	}
	var ids mutant.IDs
	timingSensitive := f.FineClockReaders()
	slices.SortStableFunc(f.Sites, func(a, b site.Site) int { return a.Start - b.Start })
	for _, at := range f.Sites {
		m := &mutant.Mutant{
			File: relative, Start: at.Start, End: at.End, Original: string(f.Bytes[at.Start:at.End]),
			Replacement: at.Replacement, Operator: at.Operator, Language: name, Function: at.Function, Guard: at.Guard.Text,
		}
		m.Line, m.Col = f.Position(m.Start)
		m.CheckLine, _ = f.Position(f.Offset(at.CheckPos))
		if m.Guard != "" {
			m.GuardLine, _ = f.Position(f.Offset(at.Guard.Pos))
			m.GuardEndLine, _ = f.Position(f.Offset(at.Guard.End))
		}
		m.Context, m.Retired = at.Context, at.Retired
		guard := site.Normalize(m.Guard) + site.Normalize(at.Context)
		m.ID = ids.Next(stableName, m.Function, m.Operator, site.Normalize(m.Original), guard)
		if m.IsRefusal() {
			found.IDAs[m.ID] = func(fileName, function, operator, text string) string {
				return new(mutant.IDs).Next(path.Join(path.Dir(stableName), fileName), function, operator, site.Normalize(text), guard)
			}
		}
		found.Mutants = append(found.Mutants, m)
		s.wovenForms[m.ID] = wovenForm{file, at.Patches, timingSensitive[m.Function] && !m.IsRefusal()}
	}
}

var ignoreComment = regexp.MustCompile(`(?i)^//\s*naysay:ignore\b`)

func ignoresIn(f *site.File, name string) []mutant.Ignore {
	var ignores []mutant.Ignore
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			word := ignoreComment.FindString(comment.Text)
			if word == "" {
				continue
			}
			offset := f.Offset(comment.Pos())
			line, col := f.Position(offset)
			ignores = append(ignores, mutant.Ignore{
				File: name, Line: line, Col: col, Text: strings.TrimSpace(comment.Text[len(word):]),
				OwnLine: len(bytes.TrimSpace(f.Bytes[offset-col+1:offset])) == 0,
			})
		}
	}
	return ignores
}
