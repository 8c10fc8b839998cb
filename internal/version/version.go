// Package version says which build of naysay is running.
package version

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"

	"github.com/naysay/naysay/internal/mutant"
)

// stamp is set with -ldflags -X, by a release and by the GitHub Action.
var stamp string

// A Build is the result of `naysay version`.
type Build struct {
	Format  string `json:"format"`
	Version string `json:"version"`
	// Commit and its Date are empty where the build does not record them.
	Commit string `json:"commit,omitempty"`
	Date   string `json:"date,omitempty"`
	// Modified is set if the checkout differed from that commit.
	Modified bool   `json:"modified,omitempty"`
	Go       string `json:"go"`
	OS       string `json:"os"`
	Arch     string `json:"arch"`
}

// Running describes this program.
func Running() Build {
	info, _ := debug.ReadBuildInfo()
	return describe(stamp, cmp.Or(info, &debug.BuildInfo{}))
}

func describe(stamp string, info *debug.BuildInfo) Build {
	b := Build{
		Format: mutant.Format("version"), Version: cmp.Or(stamp, info.Main.Version, "(devel)"),
		Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
	}
	// A build by `go install …@main` has no VCS settings, but its pseudo-version names the commit.
	b.Commit, _ = module.PseudoVersionRev(info.Main.Version)
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.Commit = setting.Value
		case "vcs.time":
			b.Date = setting.Value
		case "vcs.modified":
			b.Modified = setting.Value == "true"
		}
	}
	return b
}

func (b Build) String() string {
	var facts []string
	if b.Commit != "" {
		facts = append(facts, fmt.Sprintf("commit %.12s", b.Commit))
	}
	if day, _, _ := strings.Cut(b.Date, "T"); day != "" {
		facts = append(facts, day)
	}
	if b.Modified {
		facts = append(facts, "modified")
	}
	return fmt.Sprintf("naysay %s (%s)", b.Version, strings.Join(append(facts, b.Go, b.OS+"/"+b.Arch), ", "))
}
