package report

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/usage"
)

// ReadFile reads a file of results or findings at path, which messages call name.
func ReadFile(path, name string) ([]byte, error) {
	text, err := textfile.Read(path, name, 256<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usage.Errorf("%s: there is no such file", name).WithHint("paths start at the current folder, or at that of -C")
	}
	return text, err
}

// Read reads what sweep, forge or prove wrote.
func Read(path, name string) (*Document, error) {
	text, err := ReadFile(path, name)
	if err != nil {
		return nil, err
	}
	const hint = "give the file as --json of sweep, merge, forge or prove wrote it"
	var head struct {
		Format string `json:"format"`
	}
	if err := config.DecodeJSON(name, text, &head); err != nil {
		return nil, err.WithHint(hint)
	}
	d := &Document{}
	into := map[string]any{mutant.Format("sweep"): &d.Sweep, mutant.Format("forge"): &d.Forge, mutant.Format("prove"): &d.Certificate}
	command, _, _ := strings.Cut(head.Format, "/")
	switch {
	case into[head.Format] != nil:
	case into[command+"/1"] != nil:
		return nil, usage.Errorf("%s has the format %.80q, which this version does not know", name, head.Format).WithHint("upgrade naysay")
	default:
		return nil, usage.Errorf("%s has the format %.80q, so it is not a result of sweep, forge or prove", name, head.Format).WithHint(hint)
	}
	if err := config.DecodeJSON(name, text, into[head.Format]); err != nil {
		return nil, err.WithHint(hint)
	}
	if d.Sweep != nil {
		var minimums mutant.Minimums
		_ = config.DecodeJSON(name, text, &minimums) // cannot fail: the same text was decoded above
		if err := cmp.Or(minimums.Check(), d.Sweep.Check()); err != nil {
			return nil, usage.Errorf("%s: %v", name, err).WithHint(hint)
		}
	}
	redact.Fields(d)
	return d, nil
}
