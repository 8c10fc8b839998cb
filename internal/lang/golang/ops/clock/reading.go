package clock

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "clock.ahead", Revision: 1, Doc: `Runs one reading of the clock a century ahead: time.Now, Since or Until,
or an injected now() or clock.Now(). Not one that only times something for a log.`,
	Nodes: []ast.Node{callExpr},
	Find:  func(n site.Node) { shift(n, +1) },
})

var _ = Family.Add(&site.Operator{
	Name: "clock.behind", Revision: 1, Doc: `Runs one reading of the clock a century behind: time.Now, Since or Until,
or an injected now() or clock.Now(). Not one that only times something for a log.`,
	Nodes: []ast.Node{callExpr},
	Find:  func(n site.Node) { shift(n, -1) },
})

// A reading is a kind of call that reads the clock: time.Now, time.Since or time.Until.
type reading int

const (
	noReading reading = iota
	now
	since
	until
)

var clockNames = catalog.Go("clock.clocks")

func isTime(t types.Type) bool     { return types.TypeString(types.Unalias(t), nil) == "time.Time" }
func isDuration(t types.Type) bool { return types.TypeString(types.Unalias(t), nil) == "time.Duration" }

// readingOf returns the kind of reading that call is. It goes by name and type, not by package, so
// that it also finds injected clocks.
func readingOf(n site.Node, call *ast.CallExpr) reading {
	name := site.LastName(call.Fun).String()
	switch lower := strings.ToLower(name); {
	case len(call.Args) == 0 && isTime(n.TypeOf(call)):
		if clockNames.In(name) || injectedClocks.Has(lower) {
			return now
		}
	case len(call.Args) != 1 || !isTime(n.TypeOf(call.Args[0])) || !isDuration(n.TypeOf(call)):
	case lower == "since":
		return since
	case lower == "until":
		return until
	}
	return noReading
}

// shift adds a mutant that moves the reading n by a century: ahead if sign is positive, else back.
func shift(n site.Node, sign int) {
	call := n.Node().(*ast.CallExpr)
	kind := readingOf(n, call)
	if kind == noReading || unobserved(n, 0) {
		return
	}
	if kind != now {
		// Shift the argument the other way. Shifting the result could overflow, as for
		// Since(time.Time{}).
		n, sign = n.At(call.Args[0]), -sign
	}
	century, hour := "100 * 365 * 24", "3600e9"
	if name := n.ImportName("time"); name != "" {
		hour = name + ".Hour"
	}
	minus := ""
	if sign < 0 {
		minus = "-"
	}
	n.Suffix(".Add("+minus+century+" * "+hour+")", weave.Patch{
		Before: "(", After: ").Add(" + minus + "(" + century + " * 3600000000000 >> " + weave.Runtime + ".Unless(" + weave.ID + ")))",
	})
}

// furthest is how many variables a reading is followed through.
const furthest = 4

// unobserved reports whether the value of n is used only where tests do not look: in a log, a metric
// or the seed of a random generator.
func unobserved(n site.Node, depth int) bool {
	for ; !n.Discarded() && !n.Unimportant(); n = n.Up() {
		if name := n.Local(); name != nil && depth < furthest {
			for _, read := range n.Reads(name) {
				if !unobserved(read, depth+1) {
					return false
				}
			}
			return n.ObjectOf(name).(*types.Var).Kind() != types.ResultVar
		}
		switch n.Edge() {
		case edge.ParenExpr_X, edge.SelectorExpr_X, edge.BinaryExpr_X, edge.BinaryExpr_Y:
		case edge.CallExpr_Fun, edge.CallExpr_Args:
			call := n.Up().Node().(*ast.CallExpr)
			path := site.PackagePath(n.Callee(call))
			if strings.HasPrefix(path, "math/rand") {
				return true
			}
			if !n.IsConversion(call) && (path != "time" || n.Up().Discarded()) && readingOf(n, call) == noReading {
				return false
			}
		default:
			return false
		}
	}
	return true
}

var injectedClocks = catalog.Go("clock.injected")
