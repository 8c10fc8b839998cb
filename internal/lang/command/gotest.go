package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

// verboseGoTest is a script for the go command's -exec flag. It runs a test binary with -test.v, and keeps
// a copy of the output in a file beside the script.
const verboseGoTest = `#!/bin/sh
case $1 in *.test) ;; *) exec "$@" ;; esac
binary=$1 log=$0.$$.log
shift
{ "$binary" -test.v "$@"; echo $? >"$0.$$.status"; } | tee -a "$log"
exit "$(cat "$0.$$.status")"
`

// watchGoTests makes any `go test` in a run list its tests, so that skipped ones can be seen. The function
// that it returns gives that output once the run is over.
func watchGoTests(run *lang.Run) (output func() []byte, err error) {
	flags := ""
	for _, variable := range run.Env {
		if value, ok := strings.CutPrefix(variable, "GOFLAGS="); ok {
			flags = value
		}
	}
	script := run.NewPath("v")
	// There are no flags if the project has no Go. The go command splits them at spaces.
	if flags == "" || strings.Contains(flags, "-exec") || strings.ContainsAny(script, " \t'\"") {
		return func() []byte { return nil }, nil
	}
	run.Env = append(run.Env, "GOFLAGS="+flags+" -exec="+script)
	return func() (all []byte) {
		entries, _ := os.ReadDir(filepath.Dir(script))
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, filepath.Base(script)+".") && strings.HasSuffix(name, ".log") {
				log, _ := os.ReadFile(filepath.Join(filepath.Dir(script), name))
				all = slices.Concat(all, log, []byte("\n"))
			}
		}
		return all
	}, os.WriteFile(script, []byte(verboseGoTest), 0o700)
}
