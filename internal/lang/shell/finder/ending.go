package finder

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/lang/catalog"
)

var refusingName = catalog.Shell("exit.helpers")

// aborts reports whether a function always ends in a failing exit.
func (h *helpers) aborts(f *function) bool {
	if _, known := h.aborting[f]; !known {
		h.aborting[f] = false
		// main is never a helper: even if it ends in "exit 1", the checks inside it are sites.
		h.aborting[f] = f.name != "main" && !h.escapes(f) && h.stmtAborts(f, f.body)
	}
	return h.aborting[f]
}

// escapes reports whether a function can leave early without failing: by a return, or by an exit that
// may be 0.
func (h *helpers) escapes(f *function) bool {
	return h.maySucceed(f) || contains(f.body, func(node syntax.Node) bool {
		call, _ := node.(syntax.Command)
		name, _ := called(call)
		return name == "return"
	})
}

// maySucceed reports whether a function, or one that it calls, may end the script with 0.
func (h *helpers) maySucceed(f *function) bool {
	if _, known := h.escaping[f]; !known {
		h.escaping[f] = false
		h.escaping[f] = contains(f.body, func(node syntax.Node) bool {
			call, _ := node.(syntax.Command)
			switch name, args := called(call); name {
			case "exit":
				return !h.fails(f, args)
			case "exec":
				return len(args) > 0
			default:
				return slices.ContainsFunc(h.resolve(f.script, name), h.maySucceed)
			}
		})
	}
	return h.escaping[f]
}

// fails reports whether an exit in f, with these arguments, is meant to fail.
func (h *helpers) fails(f *function, args []*syntax.Word) bool {
	if len(args) == 0 {
		return false
	}
	if _, constant := literal(args[0]); constant {
		return failing(args[0])
	}
	p := parameter(args[0])
	if p == nil || h.givenZero[f.name] {
		return false
	}
	hasDefault := p.Exp != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull)
	if hasDefault {
		return failing(p.Exp.Word)
	}
	return refusingName.Has(f.name)
}

func (h *helpers) listAborts(f *function, list []*syntax.Stmt) bool {
	return slices.ContainsFunc(list, func(stmt *syntax.Stmt) bool { return h.stmtAborts(f, stmt) })
}

func (h *helpers) stmtAborts(f *function, stmt *syntax.Stmt) bool {
	if stmt.Background {
		return false
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.Block:
		return h.listAborts(f, c.Stmts)
	case *syntax.IfClause:
		for ; c != nil && h.listAborts(f, c.Then); c = c.Else {
			if len(c.Cond) == 0 {
				return true
			}
		}
		return false
	case *syntax.CaseClause:
		return len(c.Items) > 0 && c.Items[len(c.Items)-1].Patterns[0].Lit() == "*" &&
			all(c.Items, func(item *syntax.CaseItem) bool { return h.listAborts(f, item.Stmts) })
	case *syntax.BinaryCmd:
		// As in `echo "$1" >&2 && exit 1`, where nobody expects the echo to fail.
		return c.Op == syntax.AndStmt && prints(c.X) && h.stmtAborts(f, c.Y)
	}
	name, args := called(stmt.Cmd)
	if name == "exit" {
		return h.fails(f, args)
	}
	return h.each(f.script, name, h.aborts)
}

func prints(stmt *syntax.Stmt) bool {
	name, _ := called(stmt.Cmd)
	return name == "echo" || name == "printf"
}

// onlyRecords reports whether a function does no more than report a failure and note it for later.
func onlyRecords(f *function) bool {
	block, ok := f.body.Cmd.(*syntax.Block)
	records := func(stmt *syntax.Stmt) bool {
		// Look through "|| true", which keeps ((errors++)) from tripping set -e.
		if or, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt {
			stmt = or.X
		}
		return recordsFailure(stmt.Cmd, false)
	}
	return ok && slices.ContainsFunc(block.Stmts, records) && all(block.Stmts, func(stmt *syntax.Stmt) bool {
		_, declares := stmt.Cmd.(*syntax.DeclClause)
		_, simple := stmt.Cmd.(*syntax.CallExpr)
		name, _ := called(stmt.Cmd)
		return records(stmt) || prints(stmt) || declares || simple && name != "return" && refusingName.Has(f.name)
	})
}
