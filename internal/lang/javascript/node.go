package javascript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A node is the user's Node.
type node struct {
	path, version string

	find      sync.Once
	parser    string
	parserErr error
}

// findNode has Node describe itself. It runs in the project's folder, since a version manager may choose by
// that.
func findNode(ctx context.Context, o lang.Options, dir string) (*node, error) {
	const hint = "install Node 20.16 or later, and put it first on PATH; --lang leaves JavaScript out"
	program, err := detector.Resolve("node", o.WorkTree(dir), nil)
	if err != nil {
		return nil, mutant.Invalidf(mutant.ToolFailed, "node is not on PATH").WithHint(hint)
	}
	out, err := o.Procs.Output(ctx, proc.Command{
		Args: []string{program, "-p", "[process.versions.node, typeof process.getBuiltinModule, process.execPath].join()"}, Dir: dir, Env: []string{"NODE_OPTIONS="},
	})
	fields := strings.SplitN(strings.TrimSpace(string(out)), ",", 3)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil || len(fields) < 3:
		return nil, mutant.Invalidf(mutant.ToolFailed, "%s does not work as Node", program).WithHint(hint).WithOutput(fmt.Sprint(cmp.Or(err, errors.New(string(out)))))
	case fields[1] != "function":
		// Without it, an ES module in a child process could not reach the switch.
		return nil, mutant.Invalidf(mutant.ToolFailed, "%s is Node %s, which lacks process.getBuiltinModule", program, fields[0]).WithHint(hint)
	}
	return &node{path: fields[2], version: fields[0]}, nil
}

// newFinder returns the finder for the project in dir.
func (n *node) newFinder(ctx context.Context, o lang.Options, dir string) (hosted.Finder, error) {
	n.find.Do(func() {
		n.parser, n.parserErr = finder.Parser(ctx, o.Procs, n.path, []string{o.WorkTree(dir)}, cmp.Or(o.Cache, o.NewFolder()), o.Notice)
	})
	return finder.New(n.path, n.parser, o.NewFolder(), o.Procs), n.parserErr
}

// parses implements [lang.Language.Parses] for edits that the user wrote. The finder's own edits are always
// valid.
func parses(ctx context.Context, stage *lang.Stage, m int) (string, error) {
	path := stage.PathOf(m)
	if stage.Mutants[m].Language == name || !isJavaScript(path) && !isScript(path) {
		return "", nil
	}
	after, err := stage.Edited(m, trial.Plain)
	if err != nil {
		return "", err
	}
	n, err := findNode(ctx, stage.Options, filepath.Dir(path))
	if err != nil {
		return "", err
	}
	f, err := n.newFinder(ctx, stage.Options, filepath.Dir(path))
	if err != nil {
		return "", err
	}
	before, _ := os.ReadFile(path)
	checked, err := finder.Check(ctx, f, []finder.Text{{Path: path, Bytes: before}, {Path: path, Bytes: after}})
	switch {
	case err != nil, checked[0].Complaint != "": // it may be a template
		return "", err
	case checked[1].Complaint == "" && checked[0].Fingerprint == checked[1].Fingerprint:
		return "", mutant.Invalidf(mutant.DeclaredMismatch, "%s: the edit changes only layout or comments", stage.Mutants[m].Place()).
			WithHint("make its replacement do something else")
	}
	return checked[1].Complaint, nil
}
