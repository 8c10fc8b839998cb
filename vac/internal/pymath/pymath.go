// Package pymath reproduces Python's arithmetic, by which the VAC format defines its numbers. Where a
// product is added to something, wrap it in float64(…): Go may otherwise fuse the two operations, and
// round differently.
package pymath

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// Round rounds the exact value of x to some decimal places, ties to even.
func Round(x, places float64) float64 {
	const finest, coarsest = 323, -308
	switch {
	case places > finest || math.IsInf(x, 0) || math.IsNaN(x):
		return x
	case places < coarsest:
		return math.Copysign(0, x)
	case places >= 0:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', int(places), 64), 64)
		return rounded
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-places)), nil)
	exact := new(big.Rat).SetFloat64(math.Abs(x))
	divisor := new(big.Int).Mul(exact.Denom(), unit)
	units, rest := new(big.Int).QuoRem(exact.Num(), divisor, new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(divisor); half > 0 || half == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	rounded, _ := new(big.Float).SetInt(units.Mul(units, unit)).Float64()
	return math.Copysign(rounded, x)
}

// Ratio returns part/whole, rounded to some places, or 0 if whole is 0.
func Ratio[N int | float64](part, whole N, places float64) float64 {
	if whole == 0 {
		return 0
	}
	return Round(float64(part)/float64(whole), places)
}

// A Sum adds as Python 3.12 does: integers exactly until the first float, and from the second float on with Neumaier's compensation.
type Sum struct {
	integers, term big.Int
	floating       bool
	total, lost    float64
}

// Add adds a JSON number: as an integer or as a float, according to how it is written.
func (s *Sum) Add(number jsondoc.Value) {
	switch {
	case !number.Integral():
		s.AddFloat(number.Float())
	case s.floating:
		s.total += number.Float()
	default:
		s.integers.Add(&s.integers, number.Integer(&s.term))
	}
}

// AddFloat adds a float.
func (s *Sum) AddFloat(x float64) {
	if !s.floating {
		s.total, s.floating = s.Over(1)+x, true
		return
	}
	total := s.total + x
	if math.Abs(s.total) >= math.Abs(x) {
		s.lost += (s.total - total) + x
	} else {
		s.lost += (x - total) + s.total
	}
	s.total = total
}

// Over returns the sum divided by n, which is above zero.
func (s *Sum) Over(n int) float64 {
	if s.floating {
		return (s.total + s.lost) / float64(n)
	}
	quotient, _ := new(big.Rat).SetFrac(&s.integers, big.NewInt(int64(n))).Float64()
	return quotient
}

// Repr writes a float below 1e16 in the shortest form that reads back, with a point or an exponent.
func Repr(x float64) string {
	if x != 0 && math.Abs(x) < 1e-4 {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
