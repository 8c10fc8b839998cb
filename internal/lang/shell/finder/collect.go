package finder

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/lang/catalog"
)

// A script has no types, so the names of its variables have to tell.
var (
	failureName = catalog.Shell("collect.failure_variables")
	statusName  = catalog.Shell("collect.status_variables")
	successName = catalog.Shell("collect.success_variables")
	settingName = catalog.Shell("collect.setting_variables")
)

// collects reports whether a statement is under a condition, and records a failure for later, as in
// failed=1.
func collects(s statement) bool {
	return recordsFailure(s.Cmd, s.followsFailure()) && s.guard().check != nil && !s.parsesOption()
}

// recordsFailure reports whether cmd sets or increments a variable that records failures. afterFailure
// says that $? is known to be a failure there.
func recordsFailure(cmd syntax.Command, afterFailure bool) bool {
	switch c := cmd.(type) {
	case *syntax.ArithmCmd:
		return countsFailure(c.X)
	case *syntax.LetClause:
		return len(c.Exprs) == 1 && countsFailure(c.Exprs[0])
	case *syntax.CallExpr:
		if name, args := called(c); name == ":" && len(args) == 1 && len(parts(args[0])) == 1 {
			sum, ok := parts(args[0])[0].(*syntax.ArithmExp)
			return ok && countsFailure(sum.X)
		}
		return len(c.Args) == 0 && len(c.Assigns) == 1 && assignsFailure(c.Assigns[0], afterFailure)
	}
	return false
}

func assignsFailure(a *syntax.Assign, afterFailure bool) bool {
	if a.Name == nil || settingName.Has(a.Name.Value) {
		return false
	}
	name := a.Name.Value
	value, _ := literal(a.Value)
	p := parameter(a.Value)
	isStatus := failing(a.Value) || afterFailure && p != nil && p.Param != nil && p.Param.Value == "?"
	switch {
	case failureName.Has(name):
		return isStatus || a.Append || value == "true" || value == "yes" || grows(a)
	case statusName.Has(name):
		return isStatus
	}
	return successName.Has(name) && (value == "false" || value == "no")
}

// grows reports whether a variable is given its old value and more.
func grows(a *syntax.Assign) bool {
	mentions, shrinks := 0, false
	syntax.Walk(a, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Lit:
			if n.Value == a.Name.Value {
				mentions++
			}
		case *syntax.BinaryArithm:
			shrinks = shrinks || n.Op != syntax.Add
		}
		return true
	})
	// The first mention is the assignment's own left side. A value that is a single expansion, such as
	// ${x:-0}, sets a default or trims, and adds nothing.
	return mentions > 1 && !shrinks && parameter(a.Value) == nil
}

func countsFailure(expr syntax.ArithmExpr) bool {
	var counter syntax.ArithmExpr
	switch e := expr.(type) {
	case *syntax.UnaryArithm:
		if e.Op == syntax.Inc {
			counter = e.X
		}
	case *syntax.BinaryArithm:
		if sum, ok := e.Y.(*syntax.BinaryArithm); e.Op == syntax.AddAssgn || e.Op == syntax.Assgn && ok && sum.Op == syntax.Add {
			counter = e.X
		}
	}
	word, ok := counter.(*syntax.Word)
	return ok && failureName.Has(word.Lit()) && !settingName.Has(word.Lit())
}

// parsesOption reports whether a statement handles a command-line option, as in "--fail) fail=1".
func (s statement) parsesOption() bool {
	item, ok := s.parent().(*syntax.CaseItem)
	if !ok {
		return false
	}
	pattern := unquoted(s.script.text(item.Patterns[0]))
	if strings.ContainsAny(pattern, "*?:") {
		return false
	}
	return strings.HasPrefix(pattern, "-") || slices.ContainsFunc(s.parents, func(node syntax.Node) bool {
		loop, ok := node.(*syntax.WhileClause)
		if !ok || len(loop.Cond) == 0 {
			return false
		}
		name, _ := called(loop.Cond[0].Cmd)
		return name == "getopts"
	})
}
