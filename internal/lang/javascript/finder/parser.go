package finder

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

const (
	// PinnedParser is the version that naysay installs, and that its npm package depends on.
	PinnedParser = "7.29.21"
	// ParserVariable names the folder of that package's copy. The package's launcher sets it.
	ParserVariable = "NAYSAY_BABEL_PARSER"
	// Before 7.26, import attributes go by other options.
	oldestMinor = 26
)

// Parser returns the absolute path of @babel/parser. It prefers the subject's copy, in or above one of
// dirs, and then the one that came with naysay. Otherwise it installs one in cache, and tells the user
// through say.
func Parser(ctx context.Context, procs *proc.Family, node string, dirs []string, cache string, say func(string)) (string, error) {
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return "", err
		}
		for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
			if isUsable(parserIn(dir)) {
				return parserIn(dir), nil
			}
		}
	}
	// Under Yarn's Plug'n'Play that copy is inside a zip file, and is of no use.
	if own := os.Getenv(ParserVariable); filepath.IsAbs(own) && isUsable(own) {
		return own, nil
	}
	home, err := filepath.Abs(filepath.Join(cache, "babel-parser-"+PinnedParser))
	if err != nil {
		return "", err
	}
	if isUsable(parserIn(home)) {
		return parserIn(home), nil
	}
	say(fmt.Sprintf("installing @babel/parser %s into %s, once, to read JavaScript", PinnedParser, home))
	if err := install(ctx, procs, node, home); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", mutant.Invalidf(mutant.ToolFailed, "cannot install @babel/parser %s: %v", PinnedParser, err).
			WithHint("make npm work here, or add @babel/parser@7 to the project's devDependencies")
	}
	return parserIn(home), nil
}

func parserIn(dir string) string { return filepath.Join(dir, "node_modules", "@babel", "parser") }

func isUsable(parser string) bool {
	var manifest struct{ Version string }
	content, err := os.ReadFile(filepath.Join(parser, "package.json"))
	if err != nil || json.Unmarshal(content, &manifest) != nil {
		return false
	}
	var minor int
	_, err = fmt.Sscanf(manifest.Version, "7.%d.", &minor)
	return err == nil && minor >= oldestMinor
}

func install(ctx context.Context, procs *proc.Family, node, home string) error {
	npm, err := findNPM(node)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(home), "draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	manifest := fmt.Sprintf(`{"private": true, "dependencies": {"@babel/parser": %q}}`, PinnedParser)
	if err := os.WriteFile(filepath.Join(draft, "package.json"), []byte(manifest), 0o644); err != nil {
		return err
	}
	// Without --prefix, npm takes a workspace above the cache for the project.
	_, err = procs.Output(ctx, proc.Command{
		Args: []string{npm, "install", "--prefix", draft, "--global=false", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"},
		Dir:  draft,
		Env:  []string{"NODE_OPTIONS="},
	})
	if err != nil {
		return err
	}
	if !isUsable(parserIn(draft)) {
		return fmt.Errorf("%s succeeded, but installed no parser", npm)
	}
	// Of several processes the first to rename wins, and the others use its copy.
	if err := os.Rename(draft, home); err != nil && !isUsable(parserIn(home)) {
		return fmt.Errorf("%s is damaged, and must be deleted: %w", home, err)
	}
	return nil
}

// findNPM prefers the npm that came with node.
func findNPM(node string) (string, error) {
	if filepath.IsAbs(node) {
		if npm, err := exec.LookPath(filepath.Join(filepath.Dir(node), "npm")); err == nil {
			return npm, nil
		}
	}
	return exec.LookPath("npm")
}
