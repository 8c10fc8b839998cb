package auth

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var conversions = catalog.Go("auth.conversions")

// allowAll adds a mutant of a switch on a role, if the switch refuses the roles that it does not list.
// The mutant sends every caller to the first case that does not refuse.
func allowAll(n site.Node, stmt *ast.SwitchStmt) {
	if stmt.Tag == nil || n.Constant(stmt.Tag) != nil || !isRight(n, stmt.Tag) && !isMembership(n, stmt.Tag) || conversions.In(n.Function().Name) {
		return
	}
	var admitted []ast.Expr
	closed := false
	if next, ok := n.Next(); ok {
		closed = refusesCaller(next)
	}
	for _, s := range stmt.Body.List {
		clause := s.(*ast.CaseClause)
		refuses := slices.ContainsFunc(clause.Body, func(s ast.Stmt) bool { return refusesCaller(n.At(s)) })
		unfit := func(value ast.Expr) bool { return n.Constant(value) == nil || denies(labelOf(n, value)) }
		if clause.List == nil {
			closed = refuses
		} else if admitted == nil && !refuses && !slices.ContainsFunc(clause.List, unfit) {
			admitted = clause.List
		}
	}
	tag := n.At(stmt.Tag)
	kind := tag.TypeText(n.TypeOf(stmt.Tag))
	if !closed || admitted == nil || kind == "" || !site.Is(n.TypeOf(stmt.Tag), types.IsString|types.IsInteger) {
		return
	}
	var outside []string
	for _, value := range admitted {
		outside = append(outside, "_naysayRole != ("+n.FlatText(value)+")")
	}
	first := n.FlatText(admitted[0])
	tag.Enclose("func("+kind+") "+kind+" { return "+first+" }(", ")", weave.Patch{
		Before: "func(_naysayRole " + kind + ") " + kind + " { if " + strings.Join(outside, " && ") + " && " + weave.Fire +
			" { return " + first + " }; return _naysayRole }(",
		After: ")",
	})
}

// refusesCaller reports whether the statement n refuses. A panic does not count: in a switch it
// usually means that a case was forgotten.
func refusesCaller(n site.Node) bool {
	if call := n.StatementCall(); call != nil && n.CallsBuiltin(call, "panic") {
		return false
	}
	if stmt, ok := n.Node().(*ast.ReturnStmt); ok && len(stmt.Results) == 1 {
		if value := n.Constant(stmt.Results[0]); value != nil && value.Kind() == constant.Bool {
			return constant.BoolVal(value) == denies(n.Function().Name)
		}
	}
	return n.Refuses()
}
