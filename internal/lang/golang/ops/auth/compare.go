package auth

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "auth.compare", Revision: 1, Doc: `Makes a comparison of roles, owners, permission bits, passwords or
signatures come out in the caller's favour, subtle.ConstantTimeCompare's too:
role == Admin is always true, doc.Owner != user.ID and role == Guest never.
A switch on a role that refuses all others takes its first case that lets in.`,
	Nodes: []ast.Node{(*ast.BinaryExpr)(nil), (*ast.SwitchStmt)(nil)},
	Find: func(n site.Node) {
		if stmt, ok := n.Node().(*ast.SwitchStmt); ok {
			allowAll(n, stmt)
		} else if yes, ok := grantingValue(n, n.Node().(*ast.BinaryExpr)); ok {
			n.Force(yes)
		}
	},
})

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// grantingValue reports whether the comparison e is a check of access, and returns the value of e that
// lets the caller in.
func grantingValue(n site.Node, e *ast.BinaryExpr) (yes, ok bool) {
	if _, compares := mirrored[e.Op]; !compares || n.IsNil(e.X) || n.IsNil(e.Y) {
		return false, false
	}
	// Order the operands so that x is what the caller has, and y is what it needs.
	x, op, y := ast.Unparen(e.X), e.Op, ast.Unparen(e.Y)
	if n.Constant(x) != nil || thresholds.In(nameOf(n, x)) {
		x, op, y = y, mirrored[op], x
	}
	needed := n.Constant(y)
	if call, ok := x.(*ast.CallExpr); ok && site.FullName(n.Callee(call)) == "crypto/subtle.ConstantTimeCompare" {
		return needed != nil && constant.Compare(constant.MakeInt64(1), op, needed), needed != nil
	}
	_, literal := y.(*ast.BasicLit)
	blank := literal && slices.Contains([]string{"0", `""`}, needed.String())
	if bits, ok := x.(*ast.BinaryExpr); ok {
		has := op == token.EQL != blank && op != token.LEQ
		return has != (denies(nameOf(n, bits.X)) || denies(nameOf(n, bits.Y))), bits.Op == token.AND && !isMode(n, bits.Y) && (isRight(n, bits.X) || isRight(n, bits.Y))
	}
	if blank || site.Is(n.TypeOf(x), types.IsBoolean) {
		return false, false // comparing with 0 or "" only asks whether a value is set
	}
	right := isRight(n, x) || isRight(n, y)
	if op == token.EQL || op == token.NEQ {
		return op == token.EQL != denies(labelOf(n, y)), right || (isSecret(n, x) || isSecret(n, y)) && needed == nil || sameUser(n, x, y)
	}
	return op == token.GTR || op == token.GEQ, right && !literal && (needed != nil || thresholds.In(nameOf(n, y)))
}

var (
	thresholds = catalog.Go("auth.thresholds")
	people     = catalog.Go("auth.people")
)

// isMode reports whether expr is written in octal, as a file's permissions are.
func isMode(n site.Node, expr ast.Expr) bool {
	text := n.Text(expr)
	return len(text) > 2 && text[0] == '0' && text[1] != 'x' && text[1] != 'b'
}

// labelOf returns the name of a value, or the text of a literal one.
func labelOf(n site.Node, expr ast.Expr) string {
	if value := n.Constant(expr); nameOf(n, expr) == "" && value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return nameOf(n, expr)
}

// sameUser reports whether x and y are the ids of two users, as in doc.UserID == user.ID. That checks
// ownership, though neither name says "owner".
func sameUser(n site.Node, x, y ast.Expr) bool {
	identifies := func(e ast.Expr) bool {
		name := nameOf(n, e)
		return slices.Contains(catalog.Words(name), "id") && slices.ContainsFunc(append(ownerOf(n, e), name), people.In)
	}
	refers := func(e ast.Expr) bool {
		_, field := e.(*ast.SelectorExpr)
		return field && people.In(nameOf(n, e))
	}
	return identifies(x) && identifies(y) && (refers(x) || refers(y))
}
