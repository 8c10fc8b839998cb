package woven

// The Order functions return a number that compares with 0 as a does with b.
// While the mutant is on, equal operands give tie, which moves the boundary.

// OrderInt64 orders signed integers.
func OrderInt64(id, tie int, a, b int64) int { return order(id, tie, a < b, a == b) }

// OrderUint64 orders unsigned integers.
func OrderUint64(id, tie int, a, b uint64) int { return order(id, tie, a < b, a == b) }

// OrderString orders strings.
func OrderString(id, tie int, a, b string) int { return order(id, tie, a < b, a == b) }

// OrderFloat64 orders floats. Only NaN compares as NaN does.
func OrderFloat64(id, tie int, a, b float64) float64 {
	if a < b || a >= b {
		return float64(order(id, tie, a < b, a == b))
	}
	return a + b
}

// OrderFloat32 exists so that a constant operand is rounded as it was.
func OrderFloat32(id, tie int, a, b float32) float64 {
	return OrderFloat64(id, tie, float64(a), float64(b))
}

func order(id, tie int, less, equal bool) int {
	switch {
	case less:
		return -1
	case !equal:
		return 1
	case Fire(id):
		return tie
	}
	return 0
}
