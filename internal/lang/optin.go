package lang

import (
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
)

// OptIn selects the files of an opt-in language (see [Language.IsOptIn]), and makes a subject of them.
type OptIn struct {
	Options
	SiteIndex
	Name string
	// Is reports whether a file is in the language. The file need not exist. explicit is set if the user
	// gave that very file, rather than a folder or a glob.
	Is func(path string, explicit bool) bool
	// InScope has the files to mutate.
	InScope []string

	// included has the config's patterns and the language's own, and matched those of them that have a file.
	included, matched []*Pattern
}

// Select fills InScope from the command line's patterns, the config's, and any more that are to count as the config's.
func (n *OptIn) Select(more ...*Pattern) {
	n.included = slices.Concat(n.Include, more)
	for _, p := range slices.Concat(n.Patterns, n.included) {
		included := slices.Contains(n.included, p)
		if isFolder := p.glob == "" && p.Root() != p.Path; !included && isFolder && !n.selectsFolder(p) {
			continue
		}
		for _, path := range n.Files(p) {
			if !n.Is(path, p.Path == path) {
				continue
			}
			if included && !slices.Contains(n.matched, p) {
				n.matched = append(n.matched, p)
			}
			if n.covers(path) && (p.Names(path) || !n.Ignored(path)) {
				n.InScope = append(n.InScope, path)
			}
		}
	}
	n.InScope = slices.Compact(slices.Sorted(slices.Values(n.InScope)))
}

// selectsFolder reports whether a folder given on the command line selects this language's files in it.
// It does only under --lang, or when the folder holds no code of a language that is swept by default.
func (n *OptIn) selectsFolder(p *Pattern) bool {
	return n.Only == n.Name || !p.Default && !slices.Contains(n.Earlier.Claimed, p)
}

// Admits reports whether a pattern leaves in scope a file that the config names. The default pattern does
// so even for a file in a hidden folder.
func (p *Pattern) Admits(path string) bool {
	return p.Covers(path) || p.Default && fspath.Within(p.Path, path)
}

func (n *OptIn) covers(path string) bool {
	included := slices.ContainsFunc(n.included, func(p *Pattern) bool { return p.Covers(path) && n.Is(path, p.Path == path) })
	return n.Wants(n.Name) && slices.ContainsFunc(n.Patterns, func(p *Pattern) bool {
		return included && p.Admits(path) || p.Covers(path) && (p.Names(path) || n.selectsFolder(p)) && n.Is(path, p.Path == path)
	})
}

// Opened completes a subject for the files in scope. The caller supplies Find, and may supply Part.
// With no file in scope there is no subject, unless the caller supplies its own Covers and Role.
func (n *OptIn) Opened(s Subject) Opened {
	opened := Opened{Matched: n.matched}
	if s.Covers == nil {
		if len(n.InScope) == 0 {
			return opened
		}
		s.Covers, s.Role = n.covers, n.role
	}
	s.Language, s.Root = n.Name, n.Config.Root
	s.Whole = !slices.ContainsFunc(n.Patterns, func(p *Pattern) bool { return !p.Default })
	s.Inputs = func() Inputs { return Inputs{Code: n.InScope} }
	for _, p := range n.Patterns {
		if slices.ContainsFunc(n.InScope, p.Admits) {
			s.Paths, opened.Matched = append(s.Paths, p.Root()), append(opened.Matched, p)
		}
	}
	opened.Subjects = []*Subject{&s}
	return opened
}

func (n *OptIn) role(path string) Role {
	if n.covers(path) {
		return Code
	}
	return Foreign
}
