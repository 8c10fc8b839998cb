package finder

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A guard is the innermost condition under which a statement runs.
type guard struct {
	text       string
	start, end int
	// check is the construct that the condition belongs to. It is nil if there is no guard.
	check syntax.Node
}

func (s statement) guard() guard {
	var child syntax.Node = s.Stmt
	for i, parent := range slices.Backward(s.parents) {
		stmt, _ := child.(*syntax.Stmt)
		switch p := parent.(type) {
		case *syntax.FuncDecl:
			return guard{}
		case *syntax.BinaryCmd:
			if stmt == p.Y && isLogical(p) {
				return condition("", []*syntax.Stmt{p.X}, p)
			}
		case *syntax.IfClause:
			if len(p.Cond) > 0 && slices.Contains(p.Then, stmt) {
				return condition("", p.Cond, p)
			}
			if child == syntax.Node(p.Else) {
				return condition("not ", p.Cond, p)
			}
		case *syntax.WhileClause:
			if slices.Contains(p.Do, stmt) {
				return condition(map[bool]string{true: "not "}[p.Until], p.Cond, p)
			}
		case *syntax.CaseItem:
			if clause, ok := s.parents[i-1].(*syntax.CaseClause); ok && stmt != nil {
				return arm(clause, p)
			}
		}
		child = parent
	}
	return guard{}
}

func isLogical(cmd *syntax.BinaryCmd) bool {
	return cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt
}

func condition(prefix string, test []*syntax.Stmt, check syntax.Node) guard {
	if len(test) == 0 {
		return guard{}
	}
	var texts []string
	for _, stmt := range test {
		texts = append(texts, flat(stmt))
	}
	return guard{prefix + strings.Join(texts, "; "), start(test[0]), end(test[len(test)-1]), check}
}

func arm(clause *syntax.CaseClause, item *syntax.CaseItem) guard {
	var patterns []string
	for _, pattern := range item.Patterns {
		patterns = append(patterns, flat(pattern))
	}
	text := "case " + flat(clause.Word) + " in " + strings.Join(patterns, "|") + ")"
	return guard{text, start(item), end(item.Patterns[len(item.Patterns)-1]), item}
}

// followsFailure reports whether the statement is the first to run after a ||.
func (s statement) followsFailure() bool {
	stmt, parents := s.Stmt, s.parents
	if block, ok := s.parent().(*syntax.Block); ok && block.Stmts[0] == stmt {
		stmt, _ = parents[len(parents)-2].(*syntax.Stmt)
		parents = parents[:len(parents)-2]
	}
	or, ok := parents[len(parents)-1].(*syntax.BinaryCmd)
	return ok && or.Op == syntax.OrStmt && or.Y == stmt
}

// isTested reports whether the statement's exit status is used by other commands or dropped, as in "if
// false" or "false | cat", and so cannot fail the script.
func (s statement) isTested() bool {
	switch p := s.parent().(type) {
	case *syntax.BinaryCmd:
		return p.X == s.Stmt || !isLogical(p)
	case *syntax.IfClause:
		return slices.Contains(p.Cond, s.Stmt)
	case *syntax.WhileClause:
		return slices.Contains(p.Cond, s.Stmt)
	}
	return s.Negated
}
