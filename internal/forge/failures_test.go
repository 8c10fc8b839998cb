package forge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/forge/specimen"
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

func TestEarlierFindingsThatCannotBeListedAreAnError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := clearOut(file); err == nil || !strings.Contains(err.Error(), "not a directory") {
		t.Errorf("got %v", err)
	}
}

func TestEarlierFindingsThatCannotBeRemovedAreAnError(t *testing.T) {
	dir := testtree.Write(t, map[string]string{"abc/" + findingFile: fmt.Sprintf(`{"format": %q, "id": "abc"}`, findingFormat)})
	// One open file is enough to read a finding, but not to remove it. Permissions would not stop root.
	var limit syscall.Rlimit
	free, err := syscall.Open(dir, syscall.O_RDONLY, 0)
	if err := errors.Join(err, syscall.Close(free), syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)); err != nil {
		t.Fatal(err)
	}
	lowered := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: uint64(free) + 1, Max: limit.Max})
	err = clearOut(dir)
	if err := errors.Join(lowered, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(err, syscall.EMFILE) {
		t.Errorf("got %v", err)
	}
}

func TestAFindingThatCannotBeSavedIsAnError(t *testing.T) {
	s := &specimen.Specimen{Name: "a", Entries: []specimen.Entry{{Name: "a"}}}
	c := &examination{lab: &lab{}, subject: tamper.Read(s)}
	for inTheWay, want := range map[string]string{"abc": "mkdir", "abc/" + findingFile + "/a": "open", "abc/" + diffFile + "/a": "open"} {
		err := c.save(Finding{Path: c.savedAt(testtree.Write(t, map[string]string{inTheWay: ""}), "abc", s)}, s)
		if failure, ok := errors.AsType[*fs.PathError](err); !ok || failure.Op != want {
			t.Errorf("%s: got %v, want a failure to %s", inTheWay, err, want)
		}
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
	s := &specimen.Specimen{Name: "s.json"}
	s.Add(s.Name, fmt.Appendf(nil, `{"signature": %q}`, sum("a")))
	c := &examination{subject: tamper.Read(s)}
	f := &field{file: c.subject.Files[0], node: c.subject.Files[0].Root.Child("signature")}
	for _, f.refused = range [][]*tamper.Tamper{nil, f.file.Lies(f.node)} {
		if got := c.isUnknownSeal(f); got != (f.refused != nil) {
			t.Errorf("with %d lies refused: got %v", len(f.refused), got)
		}
	}
}
