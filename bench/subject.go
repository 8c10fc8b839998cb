package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A subject is a project to measure, and the way to run its tests.
type subject struct {
	name   string
	module string // path@version, or
	dir    string // a local folder
	short  bool
	skip   string

	// part, if set, holds the patterns to sweep. The tests outside them are left
	// out of every copy, since --skip can neither name a package nor save its build.
	part []string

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
	// Its one HTTP test starts its own server.
	{name: "jose", module: "github.com/go-jose/go-jose/v4@v4.1.9", short: true},
	// Most of cue's test packages link os/exec, so any sweep would build and run
	// them, and some default to a public registry. Those of this part fetch no
	// module and open no connection. Read a package's tests before adding it.
	{name: "cue", module: "cuelang.org/go@v0.17.1", short: true, part: strings.Fields(`
		./cue/ast/... ./cue/build ./cue/errors ./cue/format ./cue/literal ./cue/parser ./cue/scanner ./cue/token
		./encoding/json ./encoding/openapi ./encoding/protobuf/... ./encoding/toml ./encoding/xml/... ./encoding/yaml
		./internal/encoding/yaml ./mod/modfile ./mod/module
		./pkg/list ./pkg/math/... ./pkg/net ./pkg/path ./pkg/strings ./pkg/time`)},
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

// patterns returns what naysay is to mutate.
func (s subject) patterns() []string {
	if s.part == nil {
		return []string{"./..."}
	}
	return s.part
}

// leavesOut reports whether a file is a test outside the subject's part.
func (s subject) leavesOut(file string) bool {
	folder := "./" + path.Dir(file)
	return s.part != nil && strings.HasSuffix(file, "_test.go") && !slices.ContainsFunc(s.part, func(pattern string) bool {
		top, below := strings.CutSuffix(pattern, "/...")
		return folder == top || below && strings.HasPrefix(folder, top+"/")
	})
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
