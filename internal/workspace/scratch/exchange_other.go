//go:build !linux

package scratch

import "os"

func exchange(folder *os.Root, a, b string) error { return replace(folder, a, b) }
