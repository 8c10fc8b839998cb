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
	// Settings are other strings that affect the verdicts, such as the toolchain, the arguments and the
	// mutants. Their order matters.
	Settings []string
	// Files are absolute paths. If one is missing, its absence goes into the key.
	Files []string
	// Trees are absolute folders, all of whose contents are inputs, except .git.
	Trees []string
	// Environ holds NAME=value.
	Environ []string
}

// A Keyer computes a key again and again. If nothing has been touched since the last time, it reads no file.
type Keyer struct {
	inputs Inputs
	files  []file
	key    string
}

// Key returns a hash of naysay's own build, the settings, the files, and some environment variables: those
// that set up a toolchain or a locale, and those whose name occurs in any of the files. Results that
// naysay wrote are left out, except below a testdata folder.
//
// It fails if a file cannot be read. It returns ErrTooLarge before reading any content.
func (k *Keyer) Key(in Inputs) (string, error) {
	self, err := ownIdentity()
	if err != nil {
		return "", err
	}
	files, err := gather(in, MaxEntries, MaxBytes)
	if err != nil {
		return "", err
	}
	if k.key != "" && k.files != nil && slices.Equal(files, k.files) && slices.Equal(in.Settings, k.inputs.Settings) && slices.Equal(in.Environ, k.inputs.Environ) {
		return k.key, nil
	}
	*k = Keyer{inputs: in, files: slices.Clone(files)}
	if slices.ContainsFunc(files, file.justChanged) {
		k.files = nil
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
		if !volatile(name) && (configuresToolchain(name) || mentioned.has(name)) {
			write(h, "variable", name, environ[name])
		}
	}
	k.key = hex.EncodeToString(h.Sum(nil))
	return k.key, nil
}

// write prefixes each field with its length, so that different lists never give the same bytes.
func write(h io.Writer, fields ...string) {
	for _, field := range fields {
		_, _ = fmt.Fprintf(h, "%d:%s", len(field), field)
	}
}

// readAll hashes the files in parallel, and returns a scanner that knows which of d's words occur in them.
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
