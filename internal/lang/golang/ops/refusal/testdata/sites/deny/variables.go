package deny

import "example.com/sites/lib"

func IsNegated(n int) bool {
	bad, other := true, true
	if n > 0 {
		bad = false
		other = false
	}
	println(other)
	return !bad
}

func IsFalseAlready(n int) (ok bool) {
	if n > 0 {
		ok = true
	} else {
		ok = false
	}
	return
}

func IsTrueByThen(n int) (ok bool) {
	ok = n > 0
	if n > 9 {
		return
	}
	ok = false
	return
}

func IsInLoop(all []int) (ok bool) {
	for _, n := range all {
		if n == 0 {
			return
		}
		ok = true
	}
	return
}

func HasKey(m map[int]int) (ok bool) {
	if _, ok = m[0]; !ok {
		return // want deny
	}
	return m[0] > 0
}

func CheckBoth(n int) (ok bool, err error) {
	ok = true
	if n == 0 {
		ok = false
		return ok, lib.ErrBad // want return
	}
	return
}

func Scan(n int) (ok bool) {
	if n == 0 {
		return
	}
	ok = true
	if n == 1 {
		ok = false
	}
	return
}
