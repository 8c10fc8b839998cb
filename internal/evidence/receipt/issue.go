package receipt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// Record returns the content of sweep.json for a valid result.
func Record(r *mutant.Result, source Source, asked mutant.Asked, version string) *Sweep {
	s := &Sweep{
		Format: Format, Score: *r.Score, Gate: *r.Gate, Source: source, Naysay: version, Toolchain: r.Subject.Toolchain,
		Asked: asked, Scope: r.Scope, Sandbox: r.Sandbox, Exclusions: r.Exclusions, Files: r.Files,
	}
	if r.Tests != nil {
		s.Tests = *r.Tests
	}
	for _, known := range controls {
		c := Control{Control: mutant.Control{Name: known.name, Passed: true, Detail: "this sweep gave it nothing to check"}}
		if i := slices.IndexFunc(r.Controls, func(c mutant.Control) bool { return c.Name == known.name }); i >= 0 {
			c = Control{r.Controls[i], true}
		}
		s.Controls = append(s.Controls, c)
	}
	for _, m := range r.Mutants {
		s.Mutants = append(s.Mutants, rowOf(m))
	}
	return s
}

// Result returns the sweep as a result has it.
func (s *Sweep) Result() *mutant.Result {
	r := &mutant.Result{Format: mutant.Format("sweep"), Valid: true, Scope: s.Scope, Files: s.Files, Mutants: []*mutant.Mutant{}}
	for i := range s.Mutants {
		r.Mutants = append(r.Mutants, &s.Mutants[i].Mutant)
	}
	return r
}

// CheckFolder refuses a folder for a receipt unless it is new, is empty, or holds only an earlier receipt.
func CheckFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return usage.Errorf("--receipt: %v", err).WithHint("name a new folder, or one that holds an earlier receipt")
	}
	manifest, _ := os.ReadFile(filepath.Join(dir, vac.ManifestName))
	for _, entry := range entries {
		if !slices.Contains(Files, entry.Name()) || !entry.Type().IsRegular() || !namesFormat(manifest, "protocol", "task") {
			return usage.Errorf("--receipt: %s holds %s, which is not part of a receipt", dir, entry.Name()).
				WithHint("name a new folder, an empty one, or that of an earlier receipt")
		}
	}
	return nil
}

// Write writes a receipt into dir, signed if key is not nil.
func Write(dir string, s *Sweep, issuer string, key *Key) error {
	rows, m := encode(s), describe(s, issuer)
	m.Evidence = []vac.Artifact{pin(SweepFile, rows)}
	return write(dir, m, rows, key)
}

// Sign signs the receipt, which is in dir, replacing any earlier signature.
func (r *Receipt) Sign(dir string, key *Key) error {
	return write(dir, r.manifest.unsigned(), nil, key)
}

// unsigned returns the manifest without its envelope.
func (m manifest) unsigned() *manifest {
	m.Evidence = slices.DeleteFunc(slices.Clone(m.Evidence), func(a vac.Artifact) bool { return a.Path == EnvelopeFile })
	m.Results.Checks = slices.DeleteFunc(slices.Clone(m.Results.Checks), func(c check) bool { return c.Artifact == EnvelopeFile })
	return &m
}

// write writes a receipt's files. The manifest goes first, since it is what marks the folder as a receipt
// that may be replaced. If writing stops halfway, its hashes do not match, and verification fails.
func write(dir string, m *manifest, rows []byte, key *Key) error {
	var sealed []byte
	if key != nil {
		m.Results.Checks = append(m.Results.Checks, envelopeCheck(len(schemesFor(cryptoKey(key.public)))))
		e, err := seal(m, key)
		if err != nil {
			return err
		}
		sealed = encode(e)
		m.Evidence = append(m.Evidence, pin(EnvelopeFile, sealed))
	}
	err := os.MkdirAll(dir, 0o755)
	for i, content := range [][]byte{encode(m), rows, sealed} {
		if err == nil && content != nil {
			err = atomicfile.Write(filepath.Join(dir, Files[i]), content)
		}
	}
	if err == nil && key == nil {
		err = os.RemoveAll(filepath.Join(dir, EnvelopeFile))
	}
	return err
}
