package proc

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// PassOverToolEnvironment moves the folder of naysay's own program to the end of PATH, if [IsToolEnvironment] holds
// for the folder above. uvx puts it first, where its Python would hide the user's from naysay, from
// detectors and from tests. At the end it still serves a machine that has no other Python.
func PassOverToolEnvironment() {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if bin := filepath.Dir(program); err == nil && IsToolEnvironment(filepath.Dir(bin)) {
		_ = os.Setenv("PATH", withLast(os.Getenv("PATH"), bin)) // only a NUL could fail, and PATH had none
	}
}

// withLast moves a folder to the end of a search path, under each name that it has there.
func withLast(path, dir string) string {
	wanted, _ := os.Stat(dir)
	var others, moved []string
	for _, entry := range filepath.SplitList(path) {
		if info, err := os.Stat(entry); err == nil && os.SameFile(info, wanted) {
			moved = append(moved, entry)
		} else {
			others = append(others, entry)
		}
	}
	return strings.Join(append(others, moved...), string(os.PathListSeparator))
}

var (
	// uvBucket matches the folders of uv's cache that hold environments.
	uvBucket = regexp.MustCompile(`^(archive|builds)-v\d+$`)
	// bare matches what an environment holds when naysay alone was asked for.
	bare = regexp.MustCompile(`^(naysay|pip|setuptools|wheel)-`)
)

// IsToolEnvironment reports whether a folder is a virtual environment that uvx, `uv tool` or pipx made only to
// hold naysay. One to which the user added packages, as with `uvx --with pytest`, is meant for the tests too.
func IsToolEnvironment(prefix string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(prefix, name))
		return err == nil
	}
	cached := uvBucket.MatchString(filepath.Base(filepath.Dir(prefix))) && has("../../CACHEDIR.TAG")
	if !has("pyvenv.cfg") || !cached && !has("uv-receipt.toml") && !has("pipx_metadata.json") {
		return false
	}
	packages, _ := fs.Glob(os.DirFS(prefix), "lib/*/site-packages/*.dist-info")
	return !slices.ContainsFunc(packages, func(path string) bool { return !bare.MatchString(filepath.Base(path)) })
}
