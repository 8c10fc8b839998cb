package finder

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/lang"
)

// A script is a parsed file.
type script struct {
	File
	inScope    bool
	comments   []lang.Comment
	statements []statement
	functions  map[string][]*function
	// sourced has the text of each "." or "source" command.
	sourced []string
}

// A function is one definition.
type function struct {
	name   string
	script *script
	body   *syntax.Stmt
}

// A statement is a command, with what surrounds it.
type statement struct {
	*syntax.Stmt
	script *script
	// function is nil at the top level.
	function *function
	// parents runs from the file inwards.
	parents []syntax.Node
	// backquotes counts the `…` around the statement.
	backquotes int
}

func (s *script) text(node syntax.Node) string { return string(s.Bytes[start(node):end(node)]) }

func (s statement) parent() syntax.Node { return s.parents[len(s.parents)-1] }

func load(file File) (*script, error) {
	tree, err := parse(file)
	if err != nil {
		return nil, err
	}
	s := &script{File: file, comments: takeComments(tree, file.Bytes), functions: map[string][]*function{}}
	s.visit(tree, statement{script: s})
	return s, nil
}

// visit records the statements in a node. context says what surrounds the node.
func (s *script) visit(node syntax.Node, context statement) {
	switch n := node.(type) {
	case *syntax.Stmt:
		context.Stmt = n
		s.statements = append(s.statements, context)
		if name, _ := called(n.Cmd); name == "." || name == "source" {
			s.sourced = append(s.sourced, s.text(n.Cmd))
		}
	case *syntax.FuncDecl:
		if n.Name != nil {
			context.function = &function{name: n.Name.Value, script: s, body: n.Body}
			s.functions[n.Name.Value] = append(s.functions[n.Name.Value], context.function)
		}
	case *syntax.CmdSubst:
		if n.Backquotes {
			context.backquotes++
		}
	case *syntax.Redirect:
		if isHeredoc(n) {
			// Drop the here-document's body: it holds no sites, and must not appear in the text of a
			// guard.
			n.Hdoc = nil
			return
		}
	case *syntax.Lit:
		return
	}
	context.parents = append(context.parents[:len(context.parents):len(context.parents)], node)
	syntax.Walk(node, func(child syntax.Node) bool {
		if child != nil && child != node {
			s.visit(child, context)
		}
		return child == node
	})
}

func isHeredoc(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }
