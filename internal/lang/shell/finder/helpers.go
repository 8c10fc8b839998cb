package finder

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
)

var usualHelpers = catalog.Shell("exit.aborts")

// helpers holds what is known about refusal helpers: functions such as die, whose only job is to
// refuse.
type helpers struct {
	named   []string
	defined map[string][]*function
	// called has the name of every command that is called. givenZero has those that some call passes a
	// 0, which might be an exit status.
	called, givenZero map[string]bool
	// aborting and escaping cache the answers of aborts and maySucceed, which also ends their
	// recursion.
	aborting, escaping map[*function]bool
	// covered has the helpers whose calls are all sites. The statements inside them are no sites, as
	// they would repeat those.
	covered map[*function]bool
}

func learn(scripts []*script, named []string) *helpers {
	h := &helpers{
		named: named, defined: map[string][]*function{}, called: map[string]bool{}, givenZero: map[string]bool{},
		aborting: map[*function]bool{}, escaping: map[*function]bool{}, covered: map[*function]bool{},
	}
	for _, s := range scripts {
		for name, functions := range s.functions {
			h.defined[name] = append(h.defined[name], functions...)
		}
		for _, stmt := range s.statements {
			name, args := called(stmt.Cmd)
			h.called[name] = true
			for _, arg := range args {
				h.givenZero[name] = h.givenZero[name] || arg.Lit() == "0"
			}
		}
	}
	h.cover(scripts)
	return h
}

var commandName = regexp.MustCompile(`[\w:.-]+`)

// cover fills in covered, with the helpers that a script being mutated calls. It leaves out those that
// are also called from a string, as by trap or eval, since such a call is no site.
func (h *helpers) cover(scripts []*script) {
	var indirect []*function
	for _, s := range scripts {
		if !s.inScope {
			continue
		}
		for _, stmt := range s.statements {
			name, _ := called(stmt.Cmd)
			switch {
			case name == "trap" || name == "eval" || name == "alias":
				for _, word := range commandName.FindAllString(s.text(stmt.Cmd), -1) {
					indirect = append(indirect, h.resolve(s, word)...)
				}
			case h.refuses(s, name):
				for _, f := range h.resolve(s, name) {
					h.covered[f] = h.covered[f] || f != stmt.function
				}
			}
		}
	}
	for _, f := range indirect {
		delete(h.covered, f)
	}
}

// resolve returns the definitions that a name may have in a script. The path of a sourced file is
// often computed at run time, so only its base name is compared.
func (h *helpers) resolve(s *script, name string) []*function {
	if own := s.functions[name]; own != nil {
		return own
	}
	var near, far []*function
	for _, f := range h.defined[name] {
		switch {
		case s.sources(f.script) || f.script.sources(s):
			near = append(near, f)
		case len(s.sourced) > 0:
			far = append(far, f)
		}
	}
	if near != nil {
		return near
	}
	return far
}

func (s *script) sources(other *script) bool {
	return slices.ContainsFunc(s.sourced, func(command string) bool { return strings.Contains(command, filepath.Base(other.Path)) })
}

// refuses reports whether a command of that name is a refusal.
func (h *helpers) refuses(s *script, name string) bool {
	return name != "" && slices.Contains(h.named, name) || h.each(s, name, func(f *function) bool { return h.aborts(f) || onlyRecords(f) })
}

// each reports whether the test holds for every definition of a name. A name with no definition passes
// if it is a usual one, such as die.
func (h *helpers) each(s *script, name string, is func(*function) bool) bool {
	functions := h.resolve(s, name)
	if len(functions) == 0 {
		return usualHelpers.Has(name)
	}
	return all(functions, is)
}

func (h *helpers) seen() (names []string) {
	for _, name := range h.named {
		if h.called[name] || h.defined[name] != nil {
			names = append(names, name)
		}
	}
	return names
}

func all[T any](list []T, is func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !is(item) })
}
