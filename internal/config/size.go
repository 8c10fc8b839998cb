package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

const sizeHint = `write a number and a unit, such as "512MiB" or "2GiB"`

var (
	sizeSyntax = regexp.MustCompile(`^\s*(\d+(?:\.\d+)?)\s*([A-Za-z]+)\s*$`)
	units      = map[string]float64{
		"b":   1,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
		"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	}
)

// ParseSize returns the bytes in a size such as "512MiB" or "1.5GB". The unit
// is required, because whoever writes 512 does not mean bytes. A mistake is a
// *usage.Error.
func ParseSize(text string) (int64, error) {
	parts := sizeSyntax.FindStringSubmatch(text)
	if parts == nil {
		return 0, usage.Errorf("%q is not a size", text).WithHint(sizeHint)
	}
	unit, ok := units[strings.ToLower(parts[2])]
	if !ok {
		return 0, usage.Errorf("%q has the unknown unit %q", text, parts[2]).WithHint(sizeHint)
	}
	number, err := strconv.ParseFloat(parts[1], 64)
	size := number * unit
	if err != nil || size < 1 || size >= math.MaxInt64 {
		return 0, usage.Errorf("the size %q is out of range", text).WithHint(sizeHint)
	}
	return int64(size), nil
}
