package weave

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/naysay/naysay/internal/lang/patch"
)

// A woven operator checks its mode each time, and that makes a tight loop many times slower. So such a loop is
// compiled twice, and the plain copy runs unless one of the loop's own mutants is on or is being watched:
//
//	if !_naysay0.AnyLive(7, 12) { PLAIN LOOP } else { WOVEN LOOP }
//
// A line directive before each copy gives both the original's line numbers.

// A Loop is a for statement that can be written twice.
type Loop struct {
	Start, End int
	position   token.Position
}

// Loops returns a file's loops, apart from those with a label or a function literal. A label cannot be declared
// twice, and a second literal would change the names that the compiler gives to later ones.
func Loops(file *ast.File, tokens *token.File, source []byte) (loops []Loop) {
	if bytes.Contains(source, []byte("//line ")) || bytes.Contains(source, []byte("/*line ")) || slices.ContainsFunc(file.Imports, isCgo) {
		return nil // its lines are numbered by directives already
	}
	ast.PreorderStack(file, nil, func(n ast.Node, parents []ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if _, labelled := parents[len(parents)-1].(*ast.LabeledStmt); !labelled && !declaresName(n) {
				loops = append(loops, Loop{tokens.Offset(n.Pos()), tokens.Offset(n.End()), tokens.Position(n.Pos())})
			}
		}
		return true
	})
	return loops
}

func isCgo(i *ast.ImportSpec) bool { return i.Path.Value == `"C"` }

func declaresName(loop ast.Node) bool {
	for n := range ast.Preorder(loop) {
		switch n.(type) {
		case *ast.LabeledStmt, *ast.FuncLit:
			return true
		}
	}
	return false
}

// Touching returns the numbers of the mutants that have a patch in the loop.
func (l Loop) Touching(mutants []Mutant) (numbers []int) {
	for _, m := range mutants {
		if slices.ContainsFunc(m.Patches, func(p Patch) bool { return l.Start <= p.Start && p.End <= l.End }) {
			numbers = append(numbers, m.Number)
		}
	}
	return numbers
}

// PlainCopy returns the patch that adds the loop's plain copy, or none if that would cross a mutant's patch. It must
// be applied after the mutants, some of which must touch the loop.
func (l Loop) PlainCopy(source []byte, mutants []Mutant) Mutant {
	numbers, line := l.Touching(mutants), fmt.Sprintf("/*line :%d:%d*/", l.position.Line, l.position.Column)
	both := Patch{Start: l.Start, End: l.End, After: " }", Before: fmt.Sprintf("if !%s.AnyLive(%d, %d) { %s%s } else { %s",
		Runtime, slices.Min(numbers), slices.Max(numbers), line, source[l.Start:l.End], line)}
	if !patch.Fits(both, mutants) {
		return Mutant{}
	}
	return Mutant{Patches: []Patch{both}}
}
