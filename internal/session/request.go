package session

import (
	"os"
	"path/filepath"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Request is what the user asked for. Zero values leave the choice to the config.
type Request struct {
	Dir       string
	Patterns  []string
	Ops       []string
	Language  string
	TestArgs  []string
	Skip      string
	MinScore  *float64
	Timeout   time.Duration
	MaxMemory int64
	Budget    time.Duration
	Workers   int
	Unpinned  bool
	NoGroups  bool
	Quick     bool
	NoCache   bool
	Ratchet   bool
	// FirstOperators finds just the mutants that the first release did, to replay one of its receipts.
	FirstOperators bool
	// NoSandbox runs trials with the user's full rights.
	NoSandbox bool
	// NoConfig finds the root, but does not read naysay.toml, which may be broken.
	NoConfig bool
	// Confined refuses patterns that take in a file outside Dir, as an import path may.
	Confined bool
	// EachDetector also scores each detector by itself.
	EachDetector bool
	// Diff is the ref whose merge base a change is judged against.
	Diff string
	// Receipt is the folder to write a receipt to, and Key the SSH key that signs it. Passphrase asks the user
	// for that key's passphrase.
	Receipt, Key string
	Passphrase   func() ([]byte, error)
	// Shard counts from 1 to Shards, which is 0 for a whole sweep.
	Shard, Shards int
	// Output is the file to which the result goes, and Reports the others that the command writes.
	Output  string
	Reports []string
	// OtherInputs has files that the command reads, such as shards' results. Like its outputs, they do not
	// make a work tree dirty.
	OtherInputs []string
	// Version is naysay's own.
	Version string
	// Progress and Notice may be nil.
	Progress trial.Progress
	Notice   func(text string)

	// Copy is set if Dir lies in a copy of the user's project.
	Copy *Copy

	kept scratch.Dir
}

// A Copy is a folder, Root, that holds a copy of the user's folder Of.
type Copy struct{ Root, Of string }

// Original returns the user's path that a path in the copy stands for. With no copy, that is the path itself.
func (c *Copy) Original(path string) string {
	if c == nil || !fspath.Within(c.Root, path) {
		return path
	}
	return c.Of + path[len(c.Root):]
}

// KeepBuilds makes each sweep of the request leave its builds for the next, until discard is called.
func (r *Request) KeepBuilds() (discard func()) {
	kept, err := scratch.NewDir()
	if err != nil {
		return func() {} // each sweep will say why it has no temporary folder
	}
	r.kept = kept
	return kept.Discard
}

// Named returns a path that the user gave, taken from the request's folder unless it is absolute.
func (r *Request) Named(path string) string { return fspath.From(r.Dir, path) }

// Resolve returns the absolute path that the user named, with the links above it resolved.
func (r *Request) Resolve(path string) string {
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(r.Dir, path))
	}
	if real, err := fspath.RealPath(path); err == nil {
		return real
	}
	if path = filepath.Clean(path); filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(r.Resolve(filepath.Dir(path)), filepath.Base(path))
}

// CacheDir returns naysay's folder in the user's cache, or "" if there is none.
func CacheDir() string {
	dir := os.Getenv("NAYSAY_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(base, "naysay")
	}
	dir, _ = filepath.Abs(dir)
	return dir
}
