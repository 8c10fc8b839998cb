package guard

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.fallthrough", Revision: 1, Doc: `Skips the return or the Abort that follows a 4xx answer, so that the
handler says no and then carries on (CWE-698). A test that looks only at the
status does not notice.`,
	Nodes: []ast.Node{assignStmt, exprStmt},
	Find: func(n site.Node) {
		last, all, ok := refusalFrom(n)
		if !ok || last == n || all.silent || all.blamesServer() || !taken(n) || isAnswer(last) && isReturn(last) {
			return
		}
		if abort, ok := separateAbort(n, last); ok {
			skip(abort, last)
			return
		}
		ownSite := slices.ContainsFunc(refusalsIn(last, last), func(s *site.Site) bool { return s.Start == n.Offset(last.Node().Pos()) })
		if isReturn(last) && !ownSite && followed(last) && !last.Terminates() && !guardsPointer(last) && (!all.aborts || worksAfterAbort(last)) {
			skip(last, last)
		}
	},
})

// separateAbort returns the c.Abort() that follows the answer first and ends the refusal, if there is one.
func separateAbort(first, last site.Node) (site.Node, bool) {
	if a, _ := answerOf(first); a.aborts {
		return first, false
	}
	for _, n := range append([]site.Node{last}, earlier(last)...) {
		if a, ok := answerOf(n); ok {
			return n, a.silent
		}
	}
	return first, false
}

// worksAfterAbort reports whether a handler that has aborted could still do harm after the statement n. A
// middleware cannot: all that it has left to do is to call a chain that has been stopped.
func worksAfterAbort(n site.Node) (works bool) {
	for after := range refusal.Inside(n.Function(), callExpr) {
		call := after.Node().(*ast.CallExpr)
		if forwards(after, call) {
			return false
		}
		works = works || call.Pos() > n.Node().End() && sends(after, call) && statusIn(after, call) < 400
	}
	return works
}
