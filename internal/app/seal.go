package app

import (
	"context"
	"errors"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// Seal records the digests of a folder's files in its manifest, and verifies the bundle. If the request has a
// key and the bundle is a receipt, it also signs it.
func Seal(ctx context.Context, request session.Request, dir string, strict bool) (_ *bundle.Result, err error) {
	var key *receipt.Key
	if request.Key != "" {
		if key, err = receipt.LoadKey(request.Resolve(request.Key), request.Passphrase); err != nil {
			return nil, err
		}
	}
	dir, result := request.Named(dir), bundle.NewResult("seal")
	result.Sealed, err = bundle.Seal(dir, func() bundle.Issuer {
		procs := proc.NewFamily()
		defer procs.Close()
		if w, err := (git.Checkout{Dir: dir, Procs: procs}).WorkTree(ctx); err == nil {
			return bundle.Issuer{Name: w.Name(), Commit: w.Commit}
		}
		return bundle.Issuer{}
	})
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return nil, mistake
	}
	if result.Fail(err); err != nil {
		return result, nil
	}
	options := vac.Options{Strict: strict}
	if key != nil {
		err := result.Verify(ctx, dir, bundle.Options{Options: options, ToSign: true}, func(b bundle.Verified) error {
			if err := b.NeedReceipt("--key"); err != nil {
				return err
			}
			return b.Receipt.Sign(dir, key)
		})
		if !result.OK {
			return result, err
		}
		result.Sealed.Key = key.Fingerprint()
	}
	return result, result.Verify(ctx, dir, bundle.Options{Options: options}, nil)
}
