package gotool

import (
	"path/filepath"
	"slices"
)

// At returns the same tool, with its toolchain reached by another path.
func (t *Tool) At(goroot string) *Tool {
	moved := *t
	moved.Env.GOROOT, moved.program = goroot, filepath.Join(goroot, "bin", "go")
	// Switching toolchains would lead back to the first path.
	moved.Environ = append(slices.Clip(t.Environ), "GOROOT="+goroot, "GOTOOLCHAIN=local")
	return &moved
}
