// Package flow drops statements, and changes where they lead.
package flow

import (
	"go/ast"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. flow.zero runs first, since flow.swallow marks a return as handled.
var Family = site.Family{First: []string{"flow.zero"}}

// drop adds a mutant that skips the statement n. differs is as for site.Probe. The statement stays in
// the source, inside "if false", so that its variables and imports are still used.
func drop(n site.Node, differs string) {
	if !n.InList() || n.Unimportant() || n.Refuses() || drivesLoop(n) {
		return
	}
	if guard, ok := soleWorkOf(n); ok && n.Found("logic.false", guard.Node().(*ast.IfStmt).Cond) {
		return
	}
	n.Replace("if "+n.Bool(false)+" { "+n.Text(n.Node())+" }", n.Around(n.Node(), "if !"+site.Probe(differs)+" { ", " }"))
}

// drivesLoop reports whether n is all that a loop does to get to its end, as
// in "for s[i] == ' ' { i++ }". Without it, the loop could only hang.
func drivesLoop(n site.Node) bool {
	if n.Up().Edge() != edge.ForStmt_Body {
		return false
	}
	loop := n.Up().Up().Node().(*ast.ForStmt)
	return loop.Cond != nil && loop.Post == nil && len(n.Work(loop.Body)) == 1 && n.Assess(loop.Cond).Risk < site.Effects
}

// soleWorkOf returns the if statement around n, if that has no else and does nothing but n, logging
// aside.
func soleWorkOf(n site.Node) (guard site.Node, ok bool) {
	if n.Up().Edge() != edge.IfStmt_Body {
		return guard, false
	}
	guard = n.Up().Up()
	stmt := guard.Node().(*ast.IfStmt)
	return guard, stmt.Else == nil && len(n.Work(stmt.Body)) == 1
}
