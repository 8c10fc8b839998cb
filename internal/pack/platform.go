package main

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// A platform has its names in Go, in Node and in a wheel's tags.
type platform struct {
	goos, goarch string
	os, cpu      string
	// wheel has one tag, or several in order with dots between them.
	wheel string
}

// A static binary needs no C library, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
var platforms = []platform{
	{"linux", "amd64", "linux", "x64", "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "linux", "arm64", "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "darwin", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "win32", "x64", "win_amd64"},
	{"windows", "arm64", "win32", "arm64", "win_arm64"},
}

// platformOf asks the binary itself, so that no package can have the wrong label.
func platformOf(info *debug.BuildInfo) (platform, error) {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if settings["CGO_ENABLED"] != "0" {
		return platform{}, errors.New("it may need this machine's C library: build it with CGO_ENABLED=0")
	}
	for _, p := range platforms {
		if p.goos == settings["GOOS"] && p.goarch == settings["GOARCH"] {
			return p, nil
		}
	}
	return platform{}, fmt.Errorf("there are no packages for %s/%s", settings["GOOS"], settings["GOARCH"])
}

func (p platform) program() string {
	if p.goos == "windows" {
		return "naysay.exe"
	}
	return "naysay"
}
