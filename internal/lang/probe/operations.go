package probe

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/lang/probe/woven"
)

// Package woven gets one function for each operator and type, since only such a short one is inlined. A tight loop
// then costs little more than it does plainly. Generic functions would not do: old modules cannot call them.

// Operation returns the name of the function that computes with the operator that package woven knows as op. It takes
// the mutant's number, the other operator, and the operands. alias names their type.
func Operation(alias string, op byte) string { return fmt.Sprintf("%sOp%d", alias, op) }

// Comparison returns the name of the function that compares two operands with <, <=, > or >=. If they are equal and
// the mutant is on, it gives the other answer.
func Comparison(alias, op string) string {
	return alias + strings.NewReplacer("<", "Less", ">", "Greater", "=", "OrEqual").Replace(op)
}

func operations() []byte {
	text := bytes.NewBufferString("//go:build go1.21\n\npackage woven\n")
	for _, alias := range []string{"Int64", "Uint64", "Float32", "Float64", "String"} {
		for _, o := range []struct {
			op    byte
			plain string
		}{
			{'+', "a + b"}, {'-', "a - b"}, {'*', "a * b"}, {'/', "a / b"}, {'%', "a % b"}, {'&', "a & b"}, {'|', "a | b"}, {'^', "a ^ b"}, {woven.AndNot, "a &^ b"},
			{'<', "a << uint64(b)"}, {'>', "a >> uint64(b)"}, {woven.LeftBySigned, "a << int64(b)"}, {woven.RightBySigned, "a >> int64(b)"},
		} {
			isFloat := strings.HasPrefix(alias, "Float")
			if isFloat {
				o.plain = alias + "(" + o.plain + ")" // the conversion keeps the compiler from fusing two operations
			}
			if alias != "String" && (!isFloat || strings.IndexByte("+-*/", o.op) >= 0) {
				fmt.Fprintf(text, "func %s(id int, other byte, a, b %s) %[2]s { if uint(id) < uint(len(modes)) && modes[id] != Idle { return Compute%[2]s(id, %d, other, a, b) }; return %s }\n",
					Operation(alias, o.op), alias, o.op, o.plain)
			}
		}
		for _, op := range []string{"<", "<=", ">", ">="} {
			fmt.Fprintf(text, "func %s(id int, a, b %s) bool { return a %c b || a == b && %sTied(id) }\n", Comparison(alias, op), alias, op[0], strings.Repeat("!", len(op)-1))
		}
	}
	return text.Bytes()
}
