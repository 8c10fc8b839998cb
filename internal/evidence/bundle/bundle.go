// Package bundle opens, verifies and seals the evidence bundles on a user's disk.
package bundle

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// A Result is the outcome of verifying a bundle.
type Result struct {
	Format string `json:"format"`
	OK     bool   `json:"ok"`
	// Valid is false if verification could not be carried out, so that there is no verdict. Invalid then
	// says why.
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	Reasons []vac.Reason    `json:"reasons"`
	Bound   []vac.Claim     `json:"bound"`
	Unbound []vac.Claim     `json:"unbound"`
	// Claim and Receipt are present only on a pass.
	Claim   *Claim   `json:"claim,omitempty"`
	Receipt *Receipt `json:"receipt,omitempty"`
	// Sealed is set by `naysay seal`, and says what it changed before verifying.
	Sealed *Sealed `json:"sealed,omitempty"`
}

// A Claim holds the manifest's statements in prose, which nothing can recompute.
type Claim struct {
	Version     string   `json:"vac_version"`
	Capability  string   `json:"capability"`
	Scope       string   `json:"scope"`
	Limitations []string `json:"limitations"`
	Issuer      string   `json:"issuer"`
	Commit      string   `json:"issuer_commit"`
	Commands    []string `json:"replay_commands"`
	Expected    string   `json:"replay_expected"`
}

// A Receipt says what a receipt records, and how far that was checked.
type Receipt struct {
	Score  mutant.Score `json:"score"`
	Gate   mutant.Gate  `json:"gate"`
	Commit string       `json:"commit"`
	Root   string       `json:"merkle_root"`
	// Signed is set if it has a signature by anyone. Signer is set only if that was checked.
	Signed bool            `json:"signed"`
	Signer *receipt.Signer `json:"signer,omitempty"`
	// SourceChecked is set if a checkout's files matched the receipt. SourceCommit is that checkout's
	// commit, which may differ from Commit even so.
	SourceChecked bool   `json:"source_checked"`
	SourceCommit  string `json:"source_commit,omitempty"`
	// PassedOver has naysay's own files in that checkout that are newer than the receipt, and were not compared.
	PassedOver []string `json:"passed_over,omitempty"`
	// Mutants counts the receipt's mutants, and Replayed has the ids of those that were run again.
	Mutants  int      `json:"mutants"`
	Replayed []string `json:"replayed"`
	// FirstOperators is set if the replay looked only for the mutants that the first release had.
	FirstOperators bool `json:"first_operators,omitempty"`
	// ReplaySandbox says how those runs were contained.
	ReplaySandbox *mutant.Sandbox `json:"replay_sandbox,omitempty"`
}

// Uncounted returns how many of its mutants the score leaves out.
func (r *Receipt) Uncounted() int { return r.Mutants - r.Score.Scored }

// Verified is a bundle that has passed verification.
type Verified struct {
	*vac.Bundle
	// Receipt is nil if the bundle is not a receipt.
	Receipt *receipt.Receipt
}

// NewResult returns an empty Result for a command. It is not OK until a verification succeeds.
func NewResult(command string) *Result {
	return &Result{Format: mutant.Format(command), Valid: true, Reasons: []vac.Reason{}, Bound: []vac.Claim{}, Unbound: []vac.Claim{}}
}

// Options say how to verify.
type Options struct {
	vac.Options
	// ToSign skips checking a receipt's signature envelope, because it is about to be replaced.
	ToSign bool
}

// Verify verifies the folder or archive at path, and checks it as a receipt if it is one. If that passes,
// it calls further, which may refuse the bundle by returning a [vac.Reason]. The outcome goes into r.
// Verify itself returns an error only for wrong usage.
func (r *Result) Verify(ctx context.Context, path string, options Options, further func(Verified) error) error {
	r.OK, r.Claim, r.Receipt = false, nil, nil
	err := r.verify(ctx, path, options, further)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return mistake
	}
	r.Fail(err)
	return nil
}

// Fail records an error: a [vac.Reason] as a refusal, and any other as an invalid run. A nil error changes
// nothing.
func (r *Result) Fail(err error) {
	if err == nil {
		return
	}
	r.OK, r.Claim, r.Receipt = false, nil, nil
	if reason, ok := errors.AsType[vac.Reason](err); ok {
		r.Reasons = append(r.Reasons, reason)
		return
	}
	r.Valid, r.Invalid = false, mutant.AsInvalid(err)
}

func (r *Result) verify(ctx context.Context, path string, options Options, further func(Verified) error) error {
	fsys, err := open(ctx, path)
	if err != nil {
		return err
	}
	defer fsys.Close()
	// vac.Verify takes no context, so interrupt it by closing the files that it reads.
	defer context.AfterFunc(ctx, func() { _ = fsys.Close() })()
	return r.VerifyFS(fsys, options, further)
}

// VerifyFS is [Result.Verify] for a bundle that is already open. Pass its error to [Result.Fail].
func (r *Result) VerifyFS(fsys fs.FS, options Options, further func(Verified) error) error {
	report, err := vac.Verify(fsys, options.Options)
	r.Reasons, r.Bound, r.Unbound = append(r.Reasons, report.Reasons...), append(r.Bound[:0], report.Bound...), append(r.Unbound[:0], report.Unbound...)
	b := Verified{Bundle: report.Bundle}
	if err != nil || b.Bundle == nil {
		return err
	}
	r.Claim = &Claim{b.Version, b.Capability, b.Scope, b.Limitations, b.Issuer, b.IssuerCommit, b.Commands, b.Expected}
	isReceipt, err := receipt.Is(b.Bundle)
	if err != nil {
		return err
	}
	if isReceipt {
		openReceipt := receipt.Open
		if options.ToSign {
			openReceipt = receipt.OpenToSign
		}
		if b.Receipt, err = openReceipt(b.Bundle); err != nil {
			return err
		}
		s := b.Receipt
		r.Receipt = &Receipt{Score: s.Score, Gate: s.Gate, Commit: s.Source.Commit, Root: s.Source.Root, Signed: s.Signed(), Mutants: len(s.Mutants), Replayed: []string{}}
	}
	if further != nil {
		err = further(b)
	}
	r.OK = err == nil
	return err
}

// NeedReceipt refuses a bundle that is not a receipt. flag names the option that needs one.
func (b Verified) NeedReceipt(flag string) error {
	if b.Receipt == nil {
		return vac.Reason{Name: receipt.NotAReceipt, Path: vac.ManifestName, Detail: "it is a valid bundle, but " + flag + " needs a receipt of naysay's"}
	}
	return nil
}

// Stated returns what the bundle at path says of itself, whether or not it verifies. It returns empty texts if there
// is no such manifest.
func Stated(ctx context.Context, path string) (capability, issuer string) {
	fsys, err := open(ctx, path)
	if err != nil {
		return "", ""
	}
	defer fsys.Close()
	var manifest struct {
		Claim    struct{ Capability string }
		Protocol struct{ Issuer string }
	}
	const most = 16 << 20
	if info, err := fs.Lstat(fsys, vac.ManifestName); err == nil && info.Mode().IsRegular() && info.Size() <= most {
		text, _ := fs.ReadFile(fsys, vac.ManifestName)
		_ = json.Unmarshal(text, &manifest) // a malformed manifest says less
	}
	return manifest.Claim.Capability, manifest.Protocol.Issuer
}

var archiveSuffixes = []string{".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"}

// ArchiveStem returns path without its archive suffix, such as ".tar.gz", and whether it had one.
func ArchiveStem(path string) (stem string, ok bool) {
	i := slices.IndexFunc(archiveSuffixes, func(suffix string) bool { return strings.EqualFold(path[max(0, len(path)-len(suffix)):], suffix) })
	if i < 0 {
		return path, false
	}
	return path[:len(path)-len(archiveSuffixes[i])], true
}

type source interface {
	fs.FS
	Close() error
}

// A folder reads a bundle through os.Root, so that no link can lead outside it, even one created during
// verification.
type folder struct {
	fs.FS
	root *os.Root
}

func (f folder) Lstat(name string) (fs.FileInfo, error) { return f.root.Lstat(name) }
func (f folder) ReadLink(name string) (string, error)   { return f.root.Readlink(name) }

func (f folder) Close() error { return f.root.Close() }

func open(ctx context.Context, path string) (source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, usage.Errorf("%s: %v", path, errors.Unwrap(err)).WithHint("name a bundle's folder, or its tar archive")
	}
	if info.IsDir() {
		root, err := os.OpenRoot(path)
		if err != nil {
			return nil, err
		}
		return folder{root.FS(), root}, nil
	}
	if _, named := ArchiveStem(path); !named || !info.Mode().IsRegular() {
		mistake := usage.Errorf("%s is neither a folder nor a tar archive", path).WithHint("an archive's name ends in %s", strings.Join(archiveSuffixes, ", "))
		if filepath.Base(path) == vac.ManifestName {
			mistake.Hint = "name the folder that holds it"
		}
		return nil, mistake
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	return vac.OpenArchive(file)
}
