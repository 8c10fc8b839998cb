package finder

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func start(node syntax.Node) int { return int(node.Pos().Offset()) }
func end(node syntax.Node) int   { return int(node.End().Offset()) }

// parts returns the parts of a word, less its double quotes.
func parts(word *syntax.Word) (all []syntax.WordPart) {
	if word == nil {
		return nil
	}
	for _, part := range word.Parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok {
			all = append(all, quoted.Parts...)
		} else {
			all = append(all, part)
		}
	}
	return all
}

// literal returns the value of a word that has no expansions.
func literal(word *syntax.Word) (value string, ok bool) {
	for _, part := range parts(word) {
		switch p := part.(type) {
		case *syntax.Lit:
			value += p.Value
		case *syntax.SglQuoted:
			value += p.Value
		default:
			return "", false
		}
	}
	return value, true
}

// failing reports whether a word is a number that fails as an exit status.
func failing(word *syntax.Word) bool {
	value, _ := literal(word)
	n, err := strconv.Atoi(value)
	return err == nil && n%256 != 0
}

// parameter returns the expansion that is all of a word, or nil.
func parameter(word *syntax.Word) *syntax.ParamExp {
	if all := parts(word); len(all) == 1 {
		p, _ := all[0].(*syntax.ParamExp)
		return p
	}
	return nil
}

// called returns the name and arguments of a simple command. It sees through
// "command" and "builtin" for the builtins that matter here.
func called(cmd syntax.Command) (name string, args []*syntax.Word) {
	call, ok := cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return "", nil
	}
	name, _ = literal(call.Args[0])
	name, args = strings.TrimPrefix(name, `\`), call.Args[1:]
	if (name == "command" || name == "builtin") && len(args) > 0 && slices.Contains([]string{"exit", "return", "set"}, args[0].Lit()) {
		return args[0].Lit(), args[1:]
	}
	return name, args
}

// contains reports whether a node, or any within it, matches.
func contains(root syntax.Node, matches func(syntax.Node) bool) (found bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		found = found || node != nil && matches(node)
		return !found
	})
	return found
}

// hasEffects reports whether expanding something twice could differ from expanding it once.
// An assignment does not count: what a probe assigns is lost with its subshell.
func hasEffects(root syntax.Node) bool {
	return contains(root, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return true
		}
		return false
	})
}

// flat writes a node on one line, the same way whatever its layout.
func flat(node syntax.Node) string {
	var text strings.Builder
	// A strings.Builder takes every write, and these options suit every node that is passed.
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node)
	line := strings.ReplaceAll(text.String(), "\\\n", " ")
	if contains(node, func(n syntax.Node) bool { r, ok := n.(*syntax.Redirect); return ok && isHeredoc(r) }) {
		line, _, _ = strings.Cut(line, "\n")
	}
	return strings.Join(strings.Fields(line), " ")
}
