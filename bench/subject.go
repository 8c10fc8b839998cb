package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A subject is a project to measure, and the way to run its tests.
type subject struct {
	name   string
	module string // path@version, or
	dir    string // a local folder
	short  bool
	skip   string

	// cacheable allows go test to reuse a green result for a test binary that
	// an edit left unchanged. That is sound unless a test builds code which its
	// own binary does not contain, so it is set only after reading the tests.
	cacheable bool
}

var published = []subject{
	{name: "jwt", module: "github.com/golang-jwt/jwt/v5@v5.3.1", cacheable: true},
	{name: "uuid", module: "github.com/google/uuid@v1.6.0", cacheable: true},
	// The skipped test fails as root. Another runs go build, but only on its own package.
	{name: "cobra", module: "github.com/spf13/cobra@v1.10.2", skip: "TestFailGenFishCompletionFile", cacheable: true},
	// Without -short, a test contacts outside hosts.
	{name: "mod", module: "golang.org/x/mod@v0.43.0", short: true, cacheable: true},
}

func subjectChoices() string {
	var names []string
	for _, s := range published {
		names = append(names, s.name)
	}
	return strings.Join(names, ", ") + " or a folder"
}

func findSubject(arg string) (subject, error) {
	for _, s := range published {
		if s.name == arg {
			return s, nil
		}
	}
	dir, err := realPath(arg)
	if err != nil || !exists(filepath.Join(dir, "go.mod")) && !exists(filepath.Join(dir, "go.work")) {
		return subject{}, fmt.Errorf("%w: %q is not %s with a go.mod or go.work", errUsage, arg, subjectChoices())
	}
	sum := sha256.Sum256([]byte(dir))
	return subject{name: fmt.Sprintf("%s-%x", filepath.Base(dir), sum[:3]), dir: dir}, nil
}

// fetch returns the folder that holds the subject's source. Nothing may write there.
func (s subject) fetch(ctx context.Context, b *bench) (string, error) {
	if s.dir != "" {
		return s.dir, nil
	}
	// Outside any module, so that no go.sum is touched.
	out, err := goOutput(ctx, b.temp, []string{"GOWORK=off"}, "mod", "download", "-json", s.module)
	if err != nil {
		return "", err
	}
	var module struct{ Dir string }
	err = json.Unmarshal([]byte(out), &module)
	return module.Dir, err
}

// goTest returns the command that runs the subject's tests the ordinary way.
func (s subject) goTest(extra ...string) []string {
	args := append([]string{"go", "test", "-vet=off"}, extra...)
	if s.short {
		args = append(args, "-short")
	}
	if s.skip != "" {
		args = append(args, "-skip", s.skip)
	}
	return append(args, "./...")
}

// sweepArgs returns the end of a sweep's command line that runs the same tests.
func (s subject) sweepArgs() []string {
	var args []string
	if s.skip != "" {
		args = append(args, "--skip", s.skip)
	}
	if s.short {
		args = append(args, "--", "-short")
	}
	return args
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
