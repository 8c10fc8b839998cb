package finder

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An option is a shell option that makes the script stop when a command fails.
type option struct {
	operator, name string
	letter         rune
}

var options = []option{{opErrexit, "errexit", 'e'}, {opPipefail, "pipefail", 0}}

func optionEdits(s statement, args []*syntax.Word) (edits []edit) {
	// "(set -o pipefail)" only asks whether the shell has the option.
	if subshell, ok := s.parent().(*syntax.Subshell); ok && len(subshell.Stmts) == 1 {
		return nil
	}
	var words []string
	for _, arg := range args {
		words = append(words, s.script.text(arg))
	}
	for _, o := range options {
		rest, found := o.dropFrom(words)
		switch {
		case found && len(rest) == 0:
			// A bare "set" would print every variable.
			edits = append(edits, edit{operator: o.operator, command: ":"})
		case found:
			edits = append(edits, edit{operator: o.operator, command: "set " + strings.Join(rest, " ")})
		}
	}
	return edits
}

// dropFrom returns the arguments of set, or of a shell, without those that turn the option on.
func (o option) dropFrom(words []string) (rest []string, found bool) {
	for len(words) > 0 {
		flags := unquoted(words[0])
		if len(flags) < 2 || flags[0] != '-' && flags[0] != '+' || flags == "--" || strings.ContainsAny(flags, "$`") {
			break
		}
		words = words[1:]
		on, kept := flags[0] == '-' && flags[1] != '-', flags[:1]
		// Each o in a cluster takes one more word.
		var names []string
		for _, letter := range flags[1:] {
			named := letter == 'o' && flags[1] != '-' && len(words) > 0
			switch {
			case on && (letter == o.letter || named && unquoted(words[0]) == o.name):
				found = true
			case named:
				kept, names = kept+"o", append(names, words[0])
			default:
				kept += string(letter)
			}
			if named {
				words = words[1:]
			}
		}
		if len(kept) > 1 {
			rest = append(append(rest, kept), names...)
		}
	}
	return append(rest, words...), found
}

func unquoted(word string) string { return strings.Trim(word, `"'`) }
