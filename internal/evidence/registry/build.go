package registry

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// A Result is the outcome of building or checking a registry.
type Result struct {
	Format  string          `json:"format"`
	OK      bool            `json:"ok"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Reasons are why bundles were not admitted, or for a check, how the registry has drifted.
	Reasons []vac.Reason `json:"reasons"`
	// Admitted and Pending name the bundles that passed verification, and those that did not.
	Admitted []string `json:"admitted"`
	Pending  []string `json:"pending"`
}

// conclude turns the outcome of a build or a check into a Result. It returns an error only for wrong
// usage. b may be nil.
func conclude(b *builder, reasons []vac.Reason, err error) (*Result, error) {
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	r := &Result{
		Format: mutant.Format("registry"), Valid: err == nil, OK: err == nil && len(reasons) == 0,
		Reasons: append([]vac.Reason{}, reasons...), Admitted: []string{}, Pending: []string{},
	}
	if err != nil {
		r.Invalid = mutant.AsInvalid(err)
	} else if b != nil {
		for _, e := range b.Entries {
			r.Admitted = append(r.Admitted, e.Name)
		}
		for _, p := range b.Pending {
			r.Pending = append(r.Pending, p.Name)
		}
	}
	return r, nil
}

func (p Place) recorded(r *Registry) (sources []string) {
	for _, source := range r.Sources {
		sources = append(sources, filepath.Join(p.Dir, source))
	}
	return sources
}

// Build writes the registry of the bundles in sources. If sources is empty it uses those of the last
// build, or else fallback.
func (p Place) Build(ctx context.Context, sources []string, fallback string) (*Result, error) {
	old, err := load(p.Dir)
	if err != nil {
		return nil, usage.Errorf("%s cannot be read, and may hold challenges: %v", filepath.Join(p.Dir, FileName), err).WithHint("fix it, or remove it")
	}
	if page, err := os.ReadFile(filepath.Join(p.Dir, PageName)); err == nil && !bytes.Contains(page, []byte(generator)) {
		return nil, usage.Errorf("%s is not a registry's page, and would be lost", filepath.Join(p.Dir, PageName)).WithHint("name another folder with --out")
	}
	for dir := p.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if hasManifest(dir) {
			return nil, usage.Errorf("%s is a bundle, and a registry inside it would make it invalid", dir).WithHint("name another folder with --out")
		}
	}
	if len(sources) == 0 && old != nil {
		sources = p.recorded(old)
	}
	if len(sources) == 0 {
		sources = []string{fallback}
	}
	b, err := p.assemble(ctx, sources, old, pageVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usage.Errorf("%v", err).WithHint("name the folders that hold the bundles")
	}
	if err == nil && len(b.Entries)+len(b.Pending) == 0 {
		err = mutant.Invalidf(mutant.NoEvidence, "no folder there has a %s, and there is no tar archive", vac.ManifestName).WithHint("name the folders that hold the bundles")
	}
	if err == nil {
		err = b.checkChallengesKept(old)
	}
	if err == nil {
		err = b.writeCopies(ctx)
	}
	if err == nil {
		err = b.write()
	}
	if err == nil {
		err = b.removeCopies(old)
	}
	return conclude(b, b.refused, err)
}

func (b *builder) checkChallengesKept(old *Registry) error {
	if old == nil {
		return nil
	}
	for _, e := range old.Entries {
		if len(e.Challenges) > 0 && b.index(e) < 0 {
			return usage.Errorf("the entry %s is no longer admitted, and its challenges would be lost", e.Name).WithHint("restore its bundle, or take them out of %s", FileName)
		}
	}
	return nil
}

// files returns the contents of FileName and PageName.
func (b *builder) files() (map[string][]byte, error) {
	file, err := b.encode()
	page, failure := b.page()
	return map[string][]byte{FileName: file, PageName: page}, errors.Join(err, failure)
}

func (b *builder) write() error {
	files, err := b.files()
	if err == nil {
		err = os.MkdirAll(b.Dir, 0o755)
	}
	for _, name := range []string{FileName, PageName} {
		if err == nil {
			err = atomicfile.Write(filepath.Join(b.Dir, name), files[name])
		}
	}
	return err
}

// Check rebuilds the registry in memory, and reports any difference from the stored one. If sources is
// empty it uses those of the last build.
func (p Place) Check(ctx context.Context, sources []string) (*Result, error) {
	old, err := load(p.Dir)
	if old == nil {
		return nil, usage.Errorf("there is no %s in %s", FileName, p.Dir).WithHint("name its folder with --out, or run `naysay registry build`")
	}
	if err != nil {
		return conclude(nil, []vac.Reason{{Name: RegistryDrift, Path: FileName, Detail: err.Error()}}, nil)
	}
	if len(sources) == 0 {
		sources = p.recorded(old)
	}
	b, err := p.assemble(ctx, sources, old, old.PageVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return conclude(nil, []vac.Reason{{Name: FetchFailed, Detail: err.Error()}}, nil)
	}
	var reasons []vac.Reason
	if err == nil {
		reasons, err = b.drift(old)
	}
	if err == nil && len(reasons)+len(b.Entries) == 0 {
		err = mutant.Invalidf(mutant.NoEvidence, "the registry admits no bundle, so nothing was checked").
			WithHint("name folders that hold bundles; `naysay verify` says why one is refused")
	}
	return conclude(b, reasons, err)
}

func (b *builder) drift(old *Registry) (reasons []vac.Reason, err error) {
	refuse := func(name, path, detail string) {
		reasons = append(reasons, vac.Reason{Name: name, Path: path, Detail: detail})
	}
	for _, was := range old.Entries {
		i := b.index(was)
		if i < 0 {
			refuse(FetchFailed, was.Name, "its bundle is gone, or no longer verifies")
			continue
		}
		for _, a := range was.Artifacts {
			if !slices.ContainsFunc(b.Entries[i].Artifacts, func(now Artifact) bool { return now.Path == a.Path && now.SHA256 == a.SHA256 }) {
				refuse(SHA256Drift, was.Name, a.Path+" is not the file that was admitted")
			}
		}
	}
	if !slices.EqualFunc(old.Pending, b.Pending, func(a, b Pending) bool { return a.Name == b.Name }) {
		reasons = append(reasons, b.refused...)
	}
	for _, e := range b.Entries {
		if len(reasons) == 0 && e.copy != nil && !e.copy.isIn(b.Dir) && old.index(e) >= 0 {
			refuse(RegistryDrift, e.copy.name(), "it is not a copy of "+e.Name+"; `naysay registry build` writes it again")
		}
	}
	files, err := b.files()
	for _, name := range []string{FileName, PageName} {
		switch stored, _ := os.ReadFile(filepath.Join(b.Dir, name)); {
		case bytes.Equal(stored, files[name]):
		case bytes.Equal(bytes.ReplaceAll(stored, []byte("\r\n"), []byte("\n")), files[name]):
			refuse(RegistryDrift, name, "its line ends have been converted to CRLF; put the line `"+name+" -text` in .gitattributes")
		case bytes.HasPrefix(stored, []byte(textfile.BOM)):
			refuse(RegistryDrift, name, "it starts with a byte-order mark, which an editor has added")
		default:
			refuse(RegistryDrift, name, "it is not what the bundles give; `naysay registry build` writes it again")
		}
	}
	return reasons, err
}
