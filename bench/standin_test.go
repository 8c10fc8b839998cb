//go:build linux || darwin

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// standIn makes the module's tests trivial, and writes a script to stand in for
// a tool. The script logs its arguments, and whatever else it prints to $log.
func (f fixture) standIn(name, body string) string {
	f.write("tiny/tiny_test.go", "package tiny\n\nimport \"testing\"\n\nfunc Test(*testing.T) {}\n")
	return f.write(name, fmt.Sprintf("#!/bin/sh\nlog=%q\necho \"$*\" >>\"$log\"\n%s\n", filepath.Join(f.root, "calls"), body))
}

func (f fixture) calls() string {
	f.Helper()
	log, err := os.ReadFile(filepath.Join(f.root, "calls"))
	if err != nil {
		f.Fatal(err)
	}
	return string(log)
}

// answer is a line of a stand-in for naysay that writes a valid sweep, with more fields.
func (f fixture) answer(fields string, mutants ...mutant) string {
	f.Helper()
	list, err := json.Marshal(mutants)
	if err != nil {
		f.Fatal(err)
	}
	fields = strings.TrimSuffix(`"mutants": `+string(list)+", "+fields, ", ")
	return fmt.Sprintf(`printf %%s '{"format": "naysay.sweep/1", "valid": true, %s}' >"$4"`, fields)
}
