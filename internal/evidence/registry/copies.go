package registry

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/vac"
)

// A bundleCopy is a bundle that the site holds as a tar archive. As loose files, an issuer's HTML could run as part of
// the site.
type bundleCopy struct {
	from string
	sum  [sha256.Size]byte
}

func (c *bundleCopy) name() string { return fmt.Sprintf("files/%x.tar", c.sum[:8]) }

var copyName = regexp.MustCompile(`^files/[0-9a-f]{16}\.tar$`)

func (p Place) isCopy(path string) bool { return copyName.MatchString(fspath.Relative(p.Dir, path)) }

func copyOf(from string, v bundle.Verified) (*bundleCopy, error) {
	sum := sha256.New()
	err := pack(sum, v)
	return &bundleCopy{from, [sha256.Size]byte(sum.Sum(nil))}, err
}

// pack writes an archive that depends only on the bundle's names and contents.
func pack(to io.Writer, v bundle.Verified) error {
	archive := tar.NewWriter(to)
	add := func(name string, content []byte) error {
		err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content)), Format: tar.FormatPAX})
		if err == nil {
			_, err = archive.Write(content)
		}
		return err
	}
	err := add(vac.ManifestName, v.Manifest)
	for _, a := range v.Evidence {
		content, failure := v.ReadFile(a.Path)
		err = errors.Join(err, failure, add(a.Path, content))
	}
	return errors.Join(err, archive.Close())
}

func (c *bundleCopy) isIn(dir string) bool {
	stored, _ := os.ReadFile(filepath.Join(dir, c.name()))
	return sha256.Sum256(stored) == c.sum
}

// writeCopies writes those that the site lacks.
func (b *builder) writeCopies(ctx context.Context) error {
	for _, e := range b.Entries {
		if e.copy == nil || e.copy.isIn(b.Dir) {
			continue
		}
		var archive bytes.Buffer
		err := bundle.NewResult("verify").Verify(ctx, e.copy.from, bundle.Options{}, func(v bundle.Verified) error { return pack(&archive, v) })
		if err != nil || sha256.Sum256(archive.Bytes()) != e.copy.sum {
			return errors.Join(err, context.Cause(ctx), fmt.Errorf("%s could not be read again as it was verified", e.copy.from))
		}
		path := filepath.Join(b.Dir, e.copy.name())
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), atomicfile.Write(path, archive.Bytes())); err != nil {
			return err
		}
	}
	return nil
}

// removeCopies removes those that an earlier build made, and this one does not need. old may be nil.
func (b *builder) removeCopies(old *Registry) error {
	if old == nil {
		return nil
	}
	for _, was := range old.Entries {
		for _, a := range was.Artifacts[:min(1, len(was.Artifacts))] {
			name, _, _ := strings.Cut(a.URL, "#")
			if !copyName.MatchString(name) || slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.copy != nil && e.copy.name() == name }) {
				continue
			}
			if err := os.Remove(filepath.Join(b.Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
