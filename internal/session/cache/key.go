// Package cache keeps the verdicts of sweeps, so that an unchanged subject is
// not swept twice and an interrupted sweep resumes.
//
// An entry is found by its Key, a digest of all that is known before the tests
// run. It is used only if what they were Seen to read is unchanged as well.
// Neither covers the network, the clock, or an ignored file that only a child
// process reads. Whatever is wrong with an entry, the answer is a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Inputs is what a sweep's verdicts depend on, as far as is known beforehand.
type Inputs struct {
	// Settings are opaque, and their order counts: toolchain, arguments, mutants.
	Settings []string
	// Files are absolute. One that is missing counts as such.
	Files []string
	// Trees are absolute folders to take whole, less .git.
	Trees []string
	// Environ holds NAME=value.
	Environ []string
}

// Key digests naysay's own build, the settings, the files, and the variables
// that set up a toolchain or a locale or that any of the files names. Results
// that naysay wrote are left out, except below a testdata folder.
//
// It fails if a file cannot be read, and with ErrTooLarge before reading any.
func Key(in Inputs) (string, error) {
	self, err := ownIdentity()
	if err != nil {
		return "", err
	}
	files, err := gather(in, MaxEntries, MaxBytes)
	if err != nil {
		return "", err
	}
	environ := variables(in.Environ)
	names := slices.Sorted(maps.Keys(environ))
	mentioned, err := readAll(files, newDictionary(names))
	if err != nil {
		return "", err
	}

	h := sha256.New()
	write(h, "naysay", self)
	for _, setting := range in.Settings {
		write(h, "setting", setting)
	}
	for _, f := range files {
		if !f.ownResult {
			write(h, "file", f.path, f.kind, f.target, strconv.FormatBool(f.executable), string(f.content[:]))
		}
	}
	for _, name := range names {
		if !volatile(name) && (configures(name) || mentioned.has(name)) {
			write(h, "variable", name, environ[name])
		}
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// write gives each field its length, so that no two lists have the same bytes.
func write(h io.Writer, fields ...string) {
	for _, field := range fields {
		_, _ = fmt.Fprintf(h, "%d:%s", len(field), field)
	}
}

// readAll digests the files' contents, and finds the dictionary's words in them.
func readAll(files []file, d *dictionary) (*scanner, error) {
	scanners := make([]*scanner, runtime.GOMAXPROCS(0))
	var next atomic.Int64
	var workers errgroup.Group
	for w := range scanners {
		scanners[w] = d.scanner()
		workers.Go(func() error {
			buffer := make([]byte, bufferSize)
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				if err := files[i].read(buffer, scanners[w]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	for _, s := range scanners[1:] {
		scanners[0].merge(s)
	}
	return scanners[0], err
}
