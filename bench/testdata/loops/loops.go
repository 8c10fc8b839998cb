// Package loops has tight loops of arithmetic.
package loops

func Hash(data []byte) uint32 {
	h := uint32(2166136261)
	for i := 0; i < len(data); i++ {
		h ^= uint32(data[i])
		h = h*16777619 + h>>3
	}
	return h
}

func Mix(n int) (x uint64) {
	x = 88172645463325252
	for i := 0; i < n; i++ {
		x = x ^ x<<13
		x = x ^ x>>7
		x = x ^ x<<17
	}
	return x
}

func Dot(a, b []float64) (s float64) {
	for i := range a {
		s += a[i]*b[i] + 1.5
	}
	return s
}

func Sum(a []int) (s int) {
	for i := 0; i < len(a); i++ {
		if a[i] > 3 && a[i]%2 == 0 {
			s += a[i] * 3
		} else {
			s -= a[i] / 3
		}
	}
	return s
}
