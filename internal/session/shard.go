package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/session/shard"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// describeShard records what a merge must compare, before any test can change the tree.
func (j *Session) describeShard(ctx context.Context) error {
	s, gate := j.Result.Shard, j.Gate()
	s.Naysay, s.Asked, s.Declared = j.Version, j.AskedFor(), j.declared()
	s.MinScore, s.Floors, s.FromRoot = gate.MinScore, gate.Floors, gate.FromRoot
	s.Method = fmt.Sprintf("timeout=%v max-memory=%d no-groups=%t each-detector=%t", j.Timeout, j.MaxMemory, j.NoGroups, j.EachDetector)
	w, err := git.Checkout{Dir: j.Dir, Procs: j.Procs}.WorkTree(ctx)
	if errors.Is(err, git.ErrNoWorkTree) {
		w = &git.WorkTree{Top: lang.RootOf(j.Config, j.Project.Subjects)}
		w.Untracked, err = fspath.FilesBelow(w.Top, func(dir string) bool {
			return slices.Contains([]string{"node_modules", "__pycache__"}, filepath.Base(dir)) || scratch.IsEnvironment(dir)
		})
	}
	if err != nil {
		return err
	}
	s.Dir = fspath.Relative(w.Top, j.Dir)
	if s.Tracked, err = MerkleRoot(w.Top, w.Tracked); err != nil {
		return err
	}
	s.Untracked, err = MerkleRoot(w.Top, slices.DeleteFunc(w.Untracked, func(path string) bool { return !j.isInput(w.Top, path) }))
	return err
}

var inputPath = regexp.MustCompile(`(^|/)((testdata|fixtures|tests?|__snapshots__)/|(naysay\.(toml|lock)|go\.(mod|sum|work)|package\.json|pyproject\.toml|setup\.cfg|(pytest|tox)\.ini|tsconfig\.json)$)`)

// isInput picks the untracked files that a sweep may depend on. Others may be the logs and results of other shards.
func (j *Session) isInput(top, path string) bool {
	return !cache.IsResult(path) && (j.Project.Role(path) != lang.Foreign || j.Config.IsFixture(path) || len(j.Config.Commands(path)) > 0 ||
		inputPath.MatchString(fspath.Relative(top, path)))
}

func MerkleRoot(top string, paths []string) (string, error) {
	tree, err := receipt.ReadTree(top, paths)
	if err != nil || len(tree) == 0 {
		return "", err
	}
	return tree.Root(), nil
}

// assignShard keeps only this shard's part of the result's mutants. It does nothing in a whole sweep.
func (j *Session) assignShard() {
	if r := j.Result; r.Shard != nil {
		r.Shard.Population = shard.Population(r.Mutants)
		r.Mutants, j.otherShards = shard.Share(r.Mutants, r.Shard)
	}
}

// withProbes adds the other shards' mutants, to be woven but not judged. Each shard then has the same build as
// a whole sweep, and sees the same refusals mask its survivors.
func (j *Session) withProbes(own []*mutant.Mutant) []*mutant.Mutant {
	all := slices.Clone(own)
	for _, m := range j.otherShards {
		all = append(all, asProbe(m))
	}
	slices.SortStableFunc(all, mutant.Compare)
	return all
}
