package site

import (
	"go/ast"
	"slices"
	"strings"
)

// This file lets an operator see what earlier ones found, so that no edit is made twice.

// Found reports whether the operator of that name has a mutant of exactly node.
func (f *File) Found(operator string, node ast.Node) bool {
	start, end := f.Span(node)
	return slices.ContainsFunc(f.Sites, func(s Site) bool { return s.Start == start && s.End == end && s.Operator == operator })
}

// refusals returns the file's refusal sites. That family runs first, so they are at the start of
// Sites.
func (f *File) refusals() []Site {
	count := slices.IndexFunc(f.Sites, func(s Site) bool { return !strings.HasPrefix(s.Operator, "refusal.") })
	if count < 0 {
		return f.Sites
	}
	return f.Sites[:count]
}

// Refuses reports whether the statement n is a refusal site, or part of a refusal site that spans
// several statements.
func (n Node) Refuses() bool {
	start, end := n.Span(n.Node())
	body := n.Offset(n.Function().Body.Pos())
	return slices.ContainsFunc(n.refusals(), func(s Site) bool { return body < s.Start && s.Start <= start && end <= s.End })
}

// Work returns the statements of a block, without those that only log or update metrics.
func (f *File) Work(block *ast.BlockStmt) []ast.Stmt {
	return slices.DeleteFunc(slices.Clone(block.List), f.OnlyLogs)
}

// Skipped reports whether the mutant of some refusal site already skips every statement of block that
// does more than log. block is a descendant of n.
func (n Node) Skipped(block *ast.BlockStmt) bool {
	work := n.Work(block)
	return len(work) > 0 && slices.ContainsFunc(n.refusals(), func(s Site) bool {
		return n.Offset(block.Pos()) < s.Start && s.Start <= n.Offset(work[0].Pos()) && n.Offset(work[len(work)-1].End()) <= s.End &&
			strings.HasPrefix(s.Replacement, "if "+n.Bool(false)+" {")
	})
}
