package forge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/usage"
)

// CheckOutputs refuses an --out or --corpus that is not a folder, or whose use would change an input.
func (o Options) CheckOutputs(resolve func(path string) string) error {
	for flag, dir := range map[string]string{"--out": o.Out, "--corpus": o.Corpus} {
		if dir == "" {
			continue
		}
		if info, err := os.Stat(resolve(dir)); err == nil && !info.IsDir() {
			return usage.Errorf("%s: %s is not a folder", flag, dir).WithHint("name a folder, or a path where one can be made")
		}
		for _, input := range o.Inputs {
			if fspath.Within(resolve(input), resolve(dir)) {
				return usage.Errorf("%s: %s lies in the input %s, which is never changed", flag, dir, input).WithHint("name a folder outside the inputs")
			}
			// A run deletes the findings of the last one, so none of them can be an input.
			if flag == "--out" && isFinding(resolve(dir), resolve(input)) {
				return usage.Errorf("the input %s is one of the findings in %s, which a new run replaces", input, dir).WithHint("copy it elsewhere first")
			}
		}
	}
	return nil
}

// DefaultOut returns the default --out: a folder in the cache, which is the same for each run of one
// verifier on the same inputs.
func (o Options) DefaultOut(cache, dir string) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", dir, o.Inputs, slices.Concat(o.Verifier.Command, o.Against)))
	return filepath.Join(cmp.Or(cache, filepath.Join(os.TempDir(), "naysay-findings")), "forge", fmt.Sprintf("%.6x", key))
}
