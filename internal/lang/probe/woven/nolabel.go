//go:build !gc || go1.28
// +build !gc go1.28

package woven

import "unsafe"

// A toolchain that we have not seen may refuse label.go's link names. Without
// labels, what parallel tests fire is put down to the whole suite: slower,
// but just as right.

func setLabel(unsafe.Pointer)  {}
func getLabel() unsafe.Pointer { return nil }
