package forge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
