package clock

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A limit is a comparison of the present with some other time.
type limit struct {
	// late is the value that the comparison has once enough time has passed.
	late bool
	// ends says that the other time is the end of a period, such as an expiry, and starts that it is
	// the start of one. If the names do not say which, both are set.
	ends, starts bool
}

var (
	endNames   = catalog.Go("clock.ends")
	startNames = catalog.Go("clock.starts")
	pastNames  = catalog.Go("clock.past")
	ageNames   = catalog.Go("clock.ages")
)

// limitOf reports whether the expression n compares the present with another time, and describes that
// comparison.
func limitOf(n site.Node) (l limit, ok bool) {
	// Bring the comparison into the form "later > earlier".
	var later, earlier ast.Expr
	var s sum
	switch e := n.Node().(type) {
	case *ast.CallExpr:
		method := ordering(n, e)
		if method == nil {
			return l, false
		}
		s.ofTimes = true
		if later, earlier = method.X, e.Args[0]; method.Sel.Name == "Before" {
			later, earlier = earlier, later
		}
	case *ast.BinaryExpr:
		switch later, earlier = threeWay(n, e); {
		case later != nil:
			s.ofTimes = isTime(n.TypeOf(later)) || isTime(n.TypeOf(earlier))
		case e.Op == token.GTR, e.Op == token.GEQ:
			later, earlier = e.X, e.Y
		case e.Op == token.LSS, e.Op == token.LEQ:
			later, earlier = e.Y, e.X
		default:
			return l, false
		}
	}
	s.add(n, later, +1, 0)
	s.add(n, earlier, -1, 0)
	direction := s.present
	if direction == 0 {
		direction = -s.bound // what is compared with a deadline is taken to be the present
	}
	l.late = direction > 0
	switch {
	case s.ends || s.starts:
		l.ends, l.starts = s.ends, !s.ends
	case s.margin*direction < 0: // now > then + ttl
		l.ends = true
	case s.margin*direction > 0: // now + tolerance > then
		l.starts = true
	default:
		l.ends, l.starts = true, true
	}
	return l, direction != 0 && !unobserved(n, 0)
}

// A sum describes "later - earlier" for a comparison, term by term. For "now > issued + ttl" its terms
// are +now, -issued and -ttl.
type sum struct {
	// These add up the signs of three kinds of term: the present time, a time that is named as the
	// start or end of a period, and a duration.
	present, bound, margin int
	// ends and starts say whether some term is named like the end or the start of a period.
	ends, starts bool
	// ofTimes says that the comparison is between times, so every term is a time or a duration,
	// whatever its type.
	ofTimes bool
}

// add adds the terms of expr with the given sign. depth counts the variables followed so far.
func (s *sum) add(n site.Node, expr ast.Expr, sign, depth int) {
	switch e := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			s.add(n, e.X, -sign, depth)
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD || e.Op == token.SUB {
			if s.add(n, e.X, sign, depth); e.Op == token.SUB {
				sign = -sign
			}
			s.add(n, e.Y, sign, depth)
			return
		}
	case *ast.CallExpr:
		if s.addCall(n, e, sign, depth) {
			return
		}
		if _, method := e.Fun.(*ast.SelectorExpr); method && len(e.Args) == 0 {
			s.add(n, e.Fun, sign, depth) // treat x.Expiry() like x.Expiry
			return
		}
	case *ast.SelectorExpr:
		if e.Sel.Name == "Time" { // in claims.ExpiresAt.Time, the telling name is ExpiresAt
			s.add(n, e.X, sign, depth)
			return
		}
	case *ast.Ident:
		// Follow a variable to its value, unless its name says that it is a fixed time, as in start :=
		// time.Now().
		if value := n.FirstValue(e); value != nil && depth < furthest && !pastNames.In(e.Name) && !endNames.In(e.Name) {
			defined := *s
			if defined.add(n, value, sign, depth+1); defined.present != s.present || defined.bound != s.bound {
				*s = defined
				return
			}
		}
	}
	s.addTerm(n, expr, sign)
}

func (s *sum) addCall(n site.Node, call *ast.CallExpr, sign, depth int) bool {
	switch readingOf(n, call) {
	case now:
		s.present += sign
		return true
	case until:
		sign = -sign
		fallthrough
	case since:
		s.present += sign
		s.add(n, call.Args[0], -sign, depth)
		return true
	}
	if n.IsConversion(call) {
		s.add(n, call.Args[0], sign, depth)
		return true
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || site.PackagePath(n.Callee(call)) != "time" || n.Package.Info.Selections[method] == nil {
		return false
	}
	switch name := method.Sel.Name; {
	case name == "Add":
		s.add(n, call.Args[0], sign, depth)
	case name == "Sub":
		s.add(n, call.Args[0], -sign, depth)
	case !isTime(n.TypeOf(call)) && !isDuration(n.TypeOf(method.X)) && catalog.Words(name)[0] != "unix":
		return false // a part such as Hour() does not keep growing as time passes
	}
	s.add(n, method.X, sign, depth)
	return true
}

func (s *sum) addTerm(n site.Node, expr ast.Expr, sign int) {
	t, name := n.TypeOf(expr), site.LastName(expr).String()
	if getter, ok := t.(*types.Signature); ok && getter.Results().Len() == 1 {
		t = getter.Results().At(0).Type()
	}
	value, boundSign := n.Constant(expr), 0
	if isTime(t) || s.ofTimes && !isDuration(t) && value == nil {
		boundSign = sign
	}
	switch {
	case value != nil && (!site.Is(t, types.IsNumeric) || constant.Sign(value) == 0):
	case name == "now" || isDuration(t) && value == nil && ageNames.Has(name):
		s.present += sign
	case name == "NotBefore" || name == "notBefore" || name == "IssuedAt" || startNames.In(name):
		s.starts, s.bound = true, s.bound+boundSign
	case name == "NotAfter" || name == "notAfter" || endNames.In(name):
		s.ends, s.bound = true, s.bound+boundSign
	case value != nil:
		s.margin += sign * constant.Sign(value)
	case isDuration(t):
		s.margin += sign
	}
}
