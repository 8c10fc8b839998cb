package golang

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// compile builds the packages' test binaries below dir, and says where each is. If kept is set, it holds the
// latest binary of each package. The go command does not link again a binary that it finds up to date.
func (s *part) compile(ctx context.Context, overlay, dir string, packages []*gotool.Package, kept scratch.Dir) (map[*gotool.Package]string, error) {
	// One go command cannot write two binaries of one name.
	var rounds [][]string
	binaries, taken := map[*gotool.Package]string{}, map[string]int{}
	for _, p := range packages {
		name := binaryName(p.ImportPath)
		round := taken[name]
		if taken[name]++; round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], p.ImportPath)
		binaries[p] = filepath.Join(dir, strconv.Itoa(round), name)
	}
	if kept != "" {
		for p, binary := range binaries {
			// If a link cannot be made, the binary is only built anew.
			latest := filepath.Join(string(kept), fmt.Sprintf("%x", sha256.Sum256([]byte(p.ImportPath))))
			_, _ = s.Scratch.MkdirAll(filepath.Dir(binary)), os.Link(latest, binary)
			defer func() {
				if fspath.Exists(binary) {
					_, _ = kept.Remove(latest), os.Link(binary, latest)
				}
			}()
		}
	}
	for round, importPaths := range rounds {
		args := []string{"-c", "-vet=off", "-overlay=" + overlay, "-o", filepath.Join(dir, strconv.Itoa(round)) + string(filepath.Separator)}
		if !s.tool.Args.OwnLinkFlags {
			args = append(args, "-ldflags=-s -w") // as go test links a binary that it does not keep
		}
		if s.stage.Unoptimised {
			args = append(args, "-gcflags=-N -l")
		}
		if _, err := s.tool.Build(ctx, "test", append(args, importPaths...)...); err != nil {
			return nil, err
		}
	}
	return binaries, nil
}

var majorVersion = regexp.MustCompile(`^v([2-9]|[1-9][0-9]+)$`)

// binaryName is what go test calls a package's binary. Tests can see it.
func binaryName(importPath string) string {
	if dir := path.Dir(importPath); dir != "." && majorVersion.MatchString(path.Base(importPath)) {
		importPath = dir
	}
	return path.Base(importPath) + ".test"
}
