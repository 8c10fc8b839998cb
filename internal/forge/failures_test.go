package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
)

func TestAFailureOfTheUsersOwnPartsIsNamed(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"gone.json: ":              func(o *Options) { o.Inputs = []string{"gone.json"} },
		`cannot start "./missing"`: func(o *Options) { o.Resealer = []string{"./missing", "{}"} },
		"no such file":             func(o *Options) { o.Resealer = []string{"rm", "{}"} },
		"not a directory":          func(o *Options) { o.Out = "p.json/findings" },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			o := options(t, "json", "p.json", map[string]string{"p.json": policyJSON})
			change(&o)
			if _, err := try(t, o); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestARunThatFailsKeepsEarlierFindings(t *testing.T) {
	earlier := "findings/abc/" + findingFile
	o := options(t, "no", "p.json", map[string]string{"p.json": policyJSON, earlier: fmt.Sprintf(`{"format": %q, "id": "abc"}`, findingFormat)})
	_, err := try(t, o)
	if _, gone := os.Stat(filepath.Join(o.Dir, earlier)); gone != nil || !strings.HasPrefix(fmt.Sprint(err), "baseline-red") {
		t.Errorf("got %v, and %v", err, gone)
	}
}

func TestOnlyASignatureThatIsCheckedIsASeal(t *testing.T) {
	s := &fileset.FileSet{Name: "s.json"}
	s.Add(s.Name, fmt.Appendf(nil, `{"signature": %q}`, sum("a")))
	c := &inputCase{original: tamper.Read(s)}
	f := &field{file: c.original.Files[0], node: c.original.Files[0].Root.Child("signature")}
	for _, f.refused = range [][]*tamper.Tamper{nil, f.file.Lies(f.node)} {
		if got := c.isUnknownSeal(f); got != (f.refused != nil) {
			t.Errorf("with %d lies refused: got %v", len(f.refused), got)
		}
	}
}
