//go:build gc && !go1.28
// +build gc,!go1.28

package woven

import "unsafe"

// The runtime promises to keep these two (go.dev/issue/67401).

//go:linkname setLabel runtime/pprof.runtime_setProfLabel
func setLabel(unsafe.Pointer)

//go:linkname getLabel runtime/pprof.runtime_getProfLabel
func getLabel() unsafe.Pointer
