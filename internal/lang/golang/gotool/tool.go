// Package gotool runs the go command with the user's own toolchain and flags.
package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
)

// A Tool runs the go command in one folder, with the user's build flags.
type Tool struct {
	Dir   string
	Env   Env
	Args  Args
	Procs *proc.Family
	// temp is where the go command makes its work folders, which it leaves behind if killed.
	temp string
	// program is the go command's path, and Environ has extra variables for it.
	program string
	Environ []string
}

// Env is the part of "go env" that naysay reads.
type Env struct {
	GOOS, GOARCH, GOROOT, GOVERSION, GOFLAGS, GOMOD, GOWORK, GOMODCACHE, GOENV, GOCACHE, GOPATH string
}

// New finds the toolchain and the module, and reads the user's test arguments.
func New(ctx context.Context, procs *proc.Family, dir, temp string, testArgs []string, environ ...string) (*Tool, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, mutant.Invalidf(mutant.ToolFailed, "the go command is not on PATH").WithHint("install Go 1.21 or later from https://go.dev/dl/")
	}
	t := &Tool{Dir: dir, Procs: procs, temp: temp, program: "go", Environ: environ}
	out, err := t.Run(ctx, "env", "-json", "GOOS", "GOARCH", "GOROOT", "GOVERSION", "GOFLAGS", "GOMOD", "GOWORK", "GOMODCACHE", "GOENV", "GOCACHE", "GOPATH")
	if err != nil {
		return nil, Failure(err, "the go command does not work here")
	}
	if err := json.Unmarshal(out, &t.Env); err != nil {
		return nil, fmt.Errorf("reading go env: %w", err)
	}
	if t.Root() == "" {
		return nil, usage.Errorf("%s is not in a Go module or workspace", dir).WithHint("run naysay beside a go.mod, or name that folder with -C; if the project has none, `go mod init` makes one")
	}
	t.Args, err = ParseArgs(t.Env.GOFLAGS, testArgs)
	return t, err
}

// Root is the folder of the workspace, or else of the module.
func (t *Tool) Root() string {
	for _, file := range []string{t.Env.GOWORK, t.Env.GOMOD} {
		if file != "" && file != "off" && file != os.DevNull {
			return filepath.Dir(file)
		}
	}
	return ""
}

// Run runs the go command. If it fails, the error is a *proc.ExitError.
func (t *Tool) Run(ctx context.Context, args ...string) ([]byte, error) {
	return t.Procs.Output(ctx, proc.Command{
		Args: append([]string{t.program}, args...),
		Dir:  t.Dir,
		Env:  append([]string{"TMPDIR=" + t.temp, "GOTMPDIR=" + t.temp}, t.Environ...),
	})
}

// Build runs a subcommand that takes build flags.
func (t *Tool) Build(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	// Coverage is off because it would instrument the source and not the overlay.
	return t.Run(ctx, slices.Concat([]string{subcommand}, t.Args.Build, []string{"-cover=false"}, args)...)
}

// Complaint returns what a failed go command said, and whether err is such a failure.
func Complaint(err error) (string, bool) {
	exit, ok := errors.AsType[*proc.ExitError](err)
	if !ok {
		return "", false
	}
	if exit.Stderr == "" {
		return exit.State, true
	}
	return exit.Stderr, true
}

// Failure turns a failed go command into build-failed. Other errors pass through.
func Failure(err error, detail string) error {
	complaint, ok := Complaint(err)
	if !ok {
		return err
	}
	return BuildFailed(detail, complaint)
}

// BuildFailed is the invalid result for a subject that the toolchain rejects.
func BuildFailed(detail, complaint string) error {
	return mutant.Invalidf(mutant.BuildFailed, "%s", detail).
		WithHint("make `go build ./...` and `go test ./...` work first; build tags go after --").
		WithOutput(proc.Clip(complaint, 4<<10))
}

func decodeAll[T any](out []byte) ([]*T, error) {
	var all []*T
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		value := new(T)
		if err := decoder.Decode(value); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		all = append(all, value)
	}
}
