// Package policy says what the trials of one worker may do. Each system's sandbox enforces it in its own way.
package policy

import (
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Policy is fixed for the life of a worker. Its paths are absolute, and free of links.
type Policy struct {
	// Scratch is naysay's temporary folder. Of that, trials may change only the folders in Own.
	Scratch scratch.Dir
	Own     Paths
	// Private is the folder in Own for copies of the folders in Personal.
	Private string
	// Write and Connect are what the user allows besides.
	Write   Paths
	Connect Peers
	// Internal has the folders in Write that are naysay's own.
	Internal Paths
	// Project is the folder that mirrors copy.
	Project string
	// Temporary has the system's temporary folders, such as /tmp. Trials may make new entries there.
	Temporary Paths
	// Personal has the other folders that ordinary tests write to, such as the home folder.
	Personal Paths
	// Caches are like Personal, but what a trial writes there stays for the next one, and is not reported.
	Caches Paths
	// Claims has what trials have made in Temporary. That is removed when the sandbox closes, at the latest.
	Claims Claims
	// Observe asks for each trial's [Reads].
	Observe bool
}

// Opens reports whether Write holds a path. It never opens Scratch, even if that lies in one of its folders.
func (p Policy) Opens(path string) bool {
	return p.Write.Hold(path) && !fspath.Within(string(p.Scratch), path)
}

// Paths are files, or folders with all that is below them.
type Paths []string

// Holder returns the deepest of the paths that is or holds path, or "" if there is none.
func (p Paths) Holder(path string) (holder string) {
	for _, dir := range p {
		if fspath.Within(dir, path) && len(dir) > len(holder) {
			holder = dir
		}
	}
	return holder
}

// Hold reports whether path is one of the paths, or lies below one.
func (p Paths) Hold(path string) bool { return p.Holder(path) != "" }

// Outermost returns the paths in order, without repeats and without those that another one holds.
func (p Paths) Outermost() (outer Paths) {
	for _, path := range slices.Sorted(slices.Values(p)) {
		if !outer.Hold(path) {
			outer = append(outer, path)
		}
	}
	return outer
}
