package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestVersions(t *testing.T) {
	for tag, want := range map[string]version{
		"v1.2.3":                  {"1.2.3", "1.2.3"},
		"v1.2.3-rc.1":             {"1.2.3-rc.1", "1.2.3rc1"},
		"v1.2.3-alpha2":           {"1.2.3-alpha2", "1.2.3a2"},
		"v1.2.3-beta.10":          {"1.2.3-beta.10", "1.2.3b10"},
		"v1.2.3+dirty":            {"1.2.3-dirty", "1.2.3.dev0+dirty"},
		"v1.2.3-rc.1+dirty":       {"1.2.3-rc.1-dirty", "1.2.3.dev0+rc.1.dirty"},
		"v1.2.3-SNAPSHOT-3ae70a5": {"1.2.3-SNAPSHOT-3ae70a5", "1.2.3.dev0+snapshot.3ae70a5"},
		"(devel)":                 {"0.0.0-devel", "0.0.0.dev0+devel"},
	} {
		if got, err := parseVersion(tag); got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", tag, got, err, want)
		}
	}
	for _, tag := range []string{"", "1.2.3", "v1.2", "v1.2.3-../x", "main"} {
		if _, err := parseVersion(tag); err == nil || !strings.Contains(err.Error(), "is not of the form") {
			t.Errorf("%q: got %v", tag, err)
		}
	}
}

func built(cgo, goos, goarch string) *debug.BuildInfo {
	return &debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "CGO_ENABLED", Value: cgo}, {Key: "GOOS", Value: goos}, {Key: "GOARCH", Value: goarch}}}
}

func TestWrongBinaries(t *testing.T) {
	for want, info := range map[string]*debug.BuildInfo{"CGO_ENABLED=0": built("1", "linux", "amd64"), "no packages for linux/386": built("0", "linux", "386")} {
		if _, err := platformOf(info); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := load("launcher.cjs", "v1.2.3"); err == nil || !strings.Contains(err.Error(), "launcher.cjs: unrecognized file format") {
		t.Errorf("got %v", err)
	}
}

// Otherwise the launcher would depend on a package that nobody publishes.
func TestAReleaseBuildsEveryPlatform(t *testing.T) {
	var config struct {
		Builds []struct{ Goos, Goarch []string }
	}
	check(yaml.Unmarshal(must(os.ReadFile("../../.goreleaser.yaml")), &config))
	names := map[string]bool{}
	for _, goos := range config.Builds[0].Goos {
		for _, goarch := range config.Builds[0].Goarch {
			p, err := platformOf(built("0", goos, goarch))
			if err != nil {
				t.Fatal(err)
			}
			r := release{platform: p}
			names[r.wheel().name], names[r.npmBinary().name] = true, true
		}
	}
	if len(names) != 2*len(platforms) {
		t.Errorf("for %d platforms, a release builds %v", len(platforms), names)
	}
}

// pip checks neither the record nor the zip's form, but PyPI does.
func TestWheel(t *testing.T) {
	content := release{version: version{python: "1.2.3"}, platform: platforms[0], binary: []byte("program")}.wheel().content
	archive := must(zip.NewReader(bytes.NewReader(content), int64(len(content))))
	const record = "naysay-1.2.3.dist-info/RECORD"
	var want string
	for _, f := range archive.File {
		if hasDescriptor := f.Flags&8 != 0; hasDescriptor || f.Modified.Year() != 2000 || (f.Mode() == 0o755) != (f.Name == "naysay-1.2.3.data/scripts/naysay") {
			t.Errorf("%s has the flags %b, the time %v and the mode %v", f.Name, f.Flags, f.Modified, f.Mode())
		}
		if data := must(fs.ReadFile(archive, f.Name)); f.Name != record {
			digest := sha256.Sum256(data)
			want += fmt.Sprintf("%s,sha256=%s,%d\n", f.Name, base64.RawURLEncoding.EncodeToString(digest[:]), len(data))
		}
	}
	if got := string(must(fs.ReadFile(archive, record))); got != want+record+",,\n" {
		t.Errorf("the record is\n%s\nfor\n%s", got, want)
	}
}
