package opstest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The types of generated programs, by their field in testdata/generated's box.
var (
	integers = []string{"Int", "Int8", "Uint8", "Int64", "Uint64", "Level", "Period"}
	floats   = []string{"Float64", "Ratio"}
	texts    = []string{"String", "Name"}
	booleans = []string{"Bool", "Bool", "Truth"}
	numbers  = slices.Concat(integers, floats)
	anyType  = slices.Concat(numbers, texts, booleans, booleans)
)

// A generator writes well-typed functions. It leaves parentheses out where it
// can, so that edits have to mind precedence.
type generator struct {
	*rand.Rand
	calls int
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// function returns a declaration with the type of a program.
func (g *generator) function(name string) string {
	t := g.pick(anyType...)
	results, operands, names := strings.ToLower(t), g.expr(t, 2), "r"
	switch g.IntN(5) {
	case 0:
		results, operands, names = results+", error", operands+", "+g.pick("nil", "fail(0)"), "r, err"
	case 1:
		results, operands, names = results+", int", operands+", "+g.expr("Int", 1), "r, n"
	}
	shadow := g.pick("", "", "", "true, false, int64, uint64 := 1, 2, 3, 4; _, _, _, _ = true, false, int64, uint64\n")
	if strings.HasSuffix(t, "nt64") {
		shadow = ""
	}
	return fmt.Sprintf("func %s(a, b box, p *box) interface{} {\n%s := func(a, b box) (%s) {\n%s%s\n_ = call(0, a)\nreturn %s\n}(a, b)\nreturn [...]interface{}{%[2]s}\n}\n",
		name, names, results, shadow, g.statement(2), operands)
}

func (g *generator) statement(depth int) string {
	t := g.pick(anyType...)
	target := func(t string) string {
		return g.pick("a", "a", "global", "p", "list[b.Int]", "list[a.Int&1]") + "." + t
	}
	switch choice := g.IntN(4 + 3*depth); choice {
	case 0:
		return target(t) + " = " + g.expr(t, g.IntN(3))
	case 1:
		t = g.pick(numbers...)
		op := g.operator(t)
		return target(t) + " " + op + "= " + g.right(t, op, 1)
	case 2:
		return target(g.pick(numbers...)) + g.pick("++", "--")
	case 3:
		return g.call(g.expr(t, 2), g.expr(g.pick(anyType...), 1))
	case 4:
		step := g.pick("i++", "i += 2", "i <<= 1")
		return fmt.Sprintf("for i := 1; %s; %s {\ntracef()\nif %s {\n%s\n}\n%s\n}",
			g.pick("i < 4", "i <= 3 && a.Bool"), step, g.pick("i < 2", g.expr("Bool", 1)), g.pick("break", "continue"), g.statement(0))
	case 5:
		return fmt.Sprintf("switch {\ncase %s:\n%s\ndefault:\n%s\n}", g.expr("Bool", 2), g.statement(0), g.statement(0))
	case 6:
		return g.statement(depth-1) + "\n" + g.statement(depth-1)
	}
	return fmt.Sprintf("if %s {\n%s\n}%s", g.expr(g.pick(booleans...), 3), g.statement(depth-1), g.pick("", " else {\n"+g.call()+"\n}"))
}

func (g *generator) call(args ...string) string {
	g.calls++
	return "call(" + strings.Join(append([]string{fmt.Sprint(g.calls)}, args...), ", ") + ")"
}

func (g *generator) operator(t string) string {
	if slices.Contains(floats, t) {
		return g.pick("+", "-", "*", "/")
	}
	return g.pick("+", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>")
}

// expr returns an expression of type t that is not constant.
func (g *generator) expr(t string, depth int) string {
	if depth <= 0 || g.IntN(6) == 0 || slices.Contains(texts, t) {
		return g.pick("a", "a", "a", "b", "b", "b", "global", "p", "list[b.Int&3]", g.call()) + "." + t
	}
	if slices.Contains(booleans, t) {
		return g.condition(t, depth)
	}
	op := g.operator(t)
	left := g.expr(t, depth-1)
	if slices.Contains(floats, t) {
		// The conversion keeps a product from being fused with a sum, as some processors may.
		return strings.ToLower(t) + "(" + left + " " + op + " " + g.right(t, op, depth-1) + ")"
	}
	if op == "<<" || op == ">>" {
		return "((" + left + ")" + op + g.right(t, op, depth-1) + ")"
	}
	return left + g.pick(" "+op+" ", " "+op+"\n") + g.right(t, op, depth-1)
}

// right returns a right operand, which may be a constant or take its type from the left one.
func (g *generator) right(t, op string, depth int) string {
	switch choice := g.IntN(8); {
	case op == "<<" || op == ">>":
		return g.pick("3", "b.Int8", "a.Uint8", "b.Uint64", "("+g.expr("Int", depth)+")")
	case choice < 2 && slices.Contains(floats, t):
		return g.pick("0.1", "2", "-3")
	case choice < 2 && slices.Contains(integers, t):
		return g.pick("1", "2", "3", "127")
	case choice == 2 && slices.Contains(integers, t):
		return "(1<<b.Uint8 - 1)"
	case choice == 3 && slices.Contains(numbers, t):
		return "-" + g.expr(t, 0)
	case choice < 6:
		return "(" + g.expr(t, depth) + ")"
	}
	return g.expr(t, depth)
}

func (g *generator) condition(t string, depth int) string {
	switch g.IntN(6) {
	case 0:
		return "!" + g.pick(g.expr(t, 0), "("+g.expr(t, depth-1)+")")
	case 1, 2:
		return g.expr(t, depth-1) + g.pick(" && ", " || ", " &&\n") + g.expr(t, depth-1)
	}
	of := g.pick(slices.Concat(numbers, texts)...)
	return g.expr(of, depth-1) + " " + g.pick("<", "<=", ">", ">=", "==", "!=") + " " + g.right(of, "", depth-2)
}
