//go:build go1.21

// The line above lets this file shift by a signed count under an older go line.

package woven

// Woven code converts to these where the subject hides a predeclared name.
type (
	Bool    = bool
	Int     = int
	Int8    = int8
	Int16   = int16
	Int32   = int32
	Int64   = int64
	Uint    = uint
	Uint8   = uint8
	Uint16  = uint16
	Uint32  = uint32
	Uint64  = uint64
	Uintptr = uintptr
	Float32 = float32
	Float64 = float64
	String  = string
)

// An operator is passed as one byte, usually its own character, such as '+'. '<' and
// '>' stand for << and >> with an unsigned count. These constants stand for &^, and
// for << and >> with a signed count.
const (
	AndNot = iota
	LeftBySigned
	RightBySigned
)

// ComputeInt64 returns a op b, or a other b if the mutant is on. It must be live. Narrower
// integers are Computed in 64 bits, and lose the rest when converted back.
func ComputeInt64(id int, op, other byte, a, b int64) int64 {
	if (panics(op, b) || panics(other, b) || int64s(op, a, b) != int64s(other, a, b)) && fire(id) {
		op = other
	}
	return int64s(op, a, b)
}

// ComputeUint64 is ComputeInt64 for unsigned integers.
func ComputeUint64(id int, op, other byte, a, b uint64) uint64 {
	if (panics(op, int64(b)) || panics(other, int64(b)) || uint64s(op, a, b) != uint64s(other, a, b)) && fire(id) {
		op = other
	}
	return uint64s(op, a, b)
}

// ComputeFloat64 is ComputeInt64 for floats. Two zeros may differ in sign, so they fire.
func ComputeFloat64(id int, op, other byte, a, b float64) float64 {
	value := float64s(op, a, b)
	if mutated := float64s(other, a, b); (mutated != value || value == 0) && fire(id) {
		return mutated
	}
	return value
}

// ComputeFloat32 rounds twice, which is exact: float64 has over twice the digits.
//
//go:noinline
func ComputeFloat32(id int, op, other byte, a, b float32) float32 {
	return float32(ComputeFloat64(id, op, other, float64(a), float64(b)))
}

func panics(op byte, b int64) bool {
	return b == 0 && (op == '/' || op == '%') || b < 0 && (op == LeftBySigned || op == RightBySigned)
}

func int64s(op byte, a, b int64) int64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	case '%':
		return a % b
	case '&':
		return a & b
	case '|':
		return a | b
	case '^':
		return a ^ b
	case AndNot:
		return a &^ b
	case '<':
		return a << uint64(b)
	case '>':
		return a >> uint64(b)
	case LeftBySigned:
		return a << b
	}
	return a >> b
}

func uint64s(op byte, a, b uint64) uint64 {
	switch op {
	case '/':
		return a / b
	case '%':
		return a % b
	case '>':
		return a >> b
	case RightBySigned:
		return a >> int64(b)
	}
	return uint64(int64s(op, int64(a), int64(b)))
}

func float64s(op byte, a, b float64) float64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	}
	return a / b
}
