package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/vac"
)

// The refusal reasons that the VAC format defines for registries.
const (
	IssuerMismatch = "issuer-mismatch"
	MutableRef     = "mutable-ref"
	FetchFailed    = "fetch-failed"
	SHA256Drift    = "sha256-drift"
	RegistryDrift  = "registry-drift"
)

// A Place is the folder of a registry.
type Place struct {
	// Dir is absolute and free of links, as all sources must be.
	Dir   string
	Procs *proc.Family
}

type builder struct {
	Place
	*Registry
	clones  map[string]*git.WorkTree
	refused []vac.Reason
}

// assemble verifies all the bundles in sources, and builds a registry of them in memory. It keeps the
// challenges of old, which may be nil. layout is a page's version.
func (p Place) assemble(ctx context.Context, sources []string, old *Registry, layout int) (*builder, error) {
	b := &builder{Place: p, clones: map[string]*git.WorkTree{}, Registry: &Registry{Version: version, Protocol: layouts[layout].protocol, PageVersion: layout}}
	for _, source := range sources {
		b.Sources = append(b.Sources, fspath.Relative(p.Dir, source))
	}
	b.Sources = slices.Compact(slices.Sorted(slices.Values(b.Sources)))
	paths, err := find(sources)
	for _, path := range slices.DeleteFunc(paths, b.isCopy) {
		if err == nil {
			err = b.consider(ctx, path)
		}
	}
	slices.SortStableFunc(b.Entries, func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	for i := range b.Entries {
		if j := old.index(b.Entries[i]); j >= 0 {
			b.Entries[i].Challenges = old.Entries[j].Challenges
			for k := range b.Entries[i].Challenges {
				// Normalise the JSON, so that the page does not depend on how the file was laid out.
				_ = b.Entries[i].Challenges[k].Format()
			}
		}
	}
	return b, err
}

// index returns the index of the entry for the same bundle as other, or -1. It compares issuer and path,
// since a name can be taken over by a newly added bundle.
func (r *Registry) index(other Entry) int {
	if r == nil {
		return -1
	}
	same := func(e Entry) bool { return e.Issuer == other.Issuer && e.Path == other.Path }
	// Bundles in two clones of one repository differ only by name, so prefer a match that includes it.
	if i := slices.IndexFunc(r.Entries, func(e Entry) bool { return same(e) && e.Name == other.Name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(r.Entries, same)
}

func (b *builder) consider(ctx context.Context, at string) error {
	var entry Entry
	result := bundle.NewResult("verify")
	err := result.Verify(ctx, at, bundle.Options{}, func(v bundle.Verified) (err error) {
		entry, err = b.describe(ctx, at, v)
		return err
	})
	switch local := fspath.Relative(b.Dir, at); {
	case err != nil:
		return err
	case !result.Valid:
		return result.Invalid
	case result.OK:
		if entry.result = result; slices.ContainsFunc(b.Entries, func(e Entry) bool { return e.Name == entry.Name }) {
			entry.Name += " (" + local + ")"
		}
		b.Entries = append(b.Entries, entry)
	default:
		var names []string
		for _, reason := range result.Reasons {
			reason.Path = path.Join(local, reason.Path)
			names, b.refused = append(names, reason.Name), append(b.refused, reason)
		}
		// Store only the reasons' names. Their details may be reworded, which must not change the file.
		p := Pending{Name: local, Path: local, Reason: strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")}
		p.capability, p.issuer = bundle.Stated(ctx, at)
		b.Pending = append(b.Pending, p)
	}
	return nil
}

func (b *builder) describe(ctx context.Context, at string, v bundle.Verified) (Entry, error) {
	var manifest struct {
		Results struct {
			Summary jsontext.Value `json:"summary"`
		} `json:"results"`
	}
	if err := json.Unmarshal(v.Manifest, &manifest); err != nil {
		return Entry{}, err
	}
	stem, _ := bundle.ArchiveStem(at)
	issuer := (&git.WorkTree{Origin: v.Issuer}).Name()
	e := Entry{
		Name: path.Base(issuer) + "/" + filepath.Base(stem), Issuer: issuer, IssuerCommit: v.IssuerCommit, Version: v.Version, Path: fspath.Relative(b.Dir, at),
		Capability: v.Capability, Subject: v.SubjectKind + ": " + v.SubjectID, Summary: manifest.Results.Summary,
		Profiles: slices.Compact(slices.Sorted(slices.Values(v.Profiles))), Status: "accepted",
		Gates: Gates{"passed when the registry was built", "not replayed by the registry", "not judged by the registry"},
	}
	base, err := b.locate(ctx, &e, at, v)
	separator := "/"
	if info, err := os.Stat(at); err == nil && !info.IsDir() {
		separator = "#"
	}
	// A link out of the site would be dead once the site is published by itself.
	if err == nil && b.PageVersion > 0 && e.Repo == nil && !fspath.Within(b.Dir, at) {
		e.copy, err = copyOf(at, v)
		base, separator = e.copy.name(), "#"
	}
	for _, a := range append(slices.Clone(v.Evidence), vac.Artifact{Path: vac.ManifestName, SHA256: fmt.Sprintf("%x", sha256.Sum256(v.Manifest))}) {
		e.Artifacts = append(e.Artifacts, Artifact{a.Path, a.SHA256, strings.TrimSuffix(base, "/.") + separator + escape(a.Path)})
	}
	slices.SortFunc(e.Artifacts, func(a, b Artifact) int { return cmp.Compare(a.Path, b.Path) })
	return e, err
}

func escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

var onGitHub = regexp.MustCompile(`^(https://([^/]*@)?|ssh://git@|git@)github\.com[:/]`)

// locate returns the URL of a bundle. If the bundle is in a clone of another repository, it also pins e to
// that clone's commit.
func (b *builder) locate(ctx context.Context, e *Entry, at string, v bundle.Verified) (address string, err error) {
	address = (&url.URL{Path: e.Path}).String()
	w, err := b.cloneAround(ctx, at)
	if w == nil || err != nil {
		return address, err
	}
	if !strings.EqualFold(w.Name(), e.Issuer) {
		return "", vac.Reason{Name: IssuerMismatch, Detail: fmt.Sprintf("it names the issuer %q, but lies in a clone of %q", e.Issuer, w.Name())}
	}
	files := []string{at}
	if info, err := os.Stat(at); err == nil && info.IsDir() {
		files = []string{filepath.Join(at, vac.ManifestName)}
		for _, a := range v.Evidence {
			files = append(files, filepath.Join(at, a.Path))
		}
	}
	for _, file := range files {
		if _, tracked := slices.BinarySearch(w.Tracked, file); !tracked || slices.Contains(w.Changed, file) {
			return "", vac.Reason{Name: MutableRef, Detail: fspath.Relative(w.Top, file) + " is not as it was committed in its clone, so no commit pins it"}
		}
	}
	e.Pinned, e.Path = &w.Commit, fspath.Relative(w.Top, at)
	if onGitHub.MatchString(w.Origin) {
		e.Repo = new("https://github.com/" + e.Issuer)
		address = "https://raw.githubusercontent.com/" + escape(e.Issuer+"/"+w.Commit+"/"+e.Path)
	}
	return address, nil
}

// cloneAround returns the git checkout that contains at, provided that it has an origin and does not
// contain the registry. Otherwise it returns nil.
func (b *builder) cloneAround(ctx context.Context, at string) (w *git.WorkTree, err error) {
	for dir := at; !fspath.Within(dir, b.Dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		if b.clones[dir] == nil {
			if b.clones[dir], err = (git.Checkout{Dir: dir, Procs: b.Procs}).WorkTree(ctx); err != nil {
				return nil, fmt.Errorf("%s: %w", dir, err)
			}
			slices.Sort(b.clones[dir].Tracked)
		}
		if b.clones[dir].Origin != "" {
			w = b.clones[dir]
		}
		break
	}
	return w, nil
}
