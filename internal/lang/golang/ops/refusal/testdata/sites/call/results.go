package call

func (v *verifier) no(why string) bool { v.failures = append(v.failures, why); return false }
func (v *verifier) nof(n int) bool     { return v.no(string(rune(n))) }
func (v *verifier) none() *verifier    { v.fail("none"); return nil }
func (v *verifier) code() int          { v.fail("code"); return 2 }

func (v *verifier) Results(n int) (int, bool) {
	v.no("plain") // want call
	if n == 0 {
		return 0, v.nof(n) // want call
	}
	if n == 1 {
		return v.code(), false // want call
	}
	return n, v.no("last") // want call "}; return n, true"
}

func (v *verifier) Pointer() *verifier {
	return v.none() // want call "}; return nil"
}

// One use is no site, so this keeps its own.
func (v *verifier) operand() bool {
	v.fail("operand") // want call `if false { v.fail("operand") }`
	return false
}

// Its result says something, so it is no helper.
func (v *verifier) varies() bool {
	v.fail("varies") // want call
	return v.done
}

func (v *verifier) Others(n int) bool {
	if n > 0 || v.operand() {
		v.fail("not in a function that decides") // want call `decides") }`
		return false
	}
	return v.varies()
}
