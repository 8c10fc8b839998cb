//go:build !linux && !darwin
// +build !linux,!darwin

package woven

// Attach does nothing here. A test may cross-compile woven code, which then
// behaves as the original.
func Attach(variable, live string) {}

func microseconds() int64 { return 0 }
func crash()              {}
