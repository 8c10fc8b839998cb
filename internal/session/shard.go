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
func (s *Session) describeShard(ctx context.Context) error {
	record, gate := s.Result.Shard, s.Gate()
	record.Naysay, record.Asked, record.Declared = s.Version, s.AskedFor(), s.declared()
	record.MinScore, record.Floors, record.FromRoot = gate.MinScore, gate.Floors, gate.FromRoot
	record.Method = fmt.Sprintf("timeout=%v max-memory=%d no-groups=%t each-detector=%t", s.Timeout, s.MaxMemory, s.NoGroups, s.EachDetector)
	w, err := git.Checkout{Dir: s.Dir, Procs: s.Procs}.WorkTree(ctx)
	if errors.Is(err, git.ErrNoWorkTree) {
		w = &git.WorkTree{Top: lang.RootOf(s.Config, s.Project.Subjects)}
		w.Untracked, err = fspath.FilesBelow(w.Top, func(dir string) bool {
			return slices.Contains([]string{"node_modules", "__pycache__"}, filepath.Base(dir)) || scratch.IsEnvironment(dir)
		})
	}
	if err != nil {
		return err
	}
	record.Dir = fspath.Relative(w.Top, s.Dir)
	if record.Tracked, err = MerkleRoot(w.Top, w.Tracked); err != nil {
		return err
	}
	record.Untracked, err = MerkleRoot(w.Top, slices.DeleteFunc(w.Untracked, func(path string) bool { return !s.isInput(w.Top, path) }))
	return err
}

var inputPath = regexp.MustCompile(`(^|/)((testdata|fixtures|tests?|__snapshots__)/|(naysay\.(toml|lock)|go\.(mod|sum|work)|package\.json|pyproject\.toml|setup\.cfg|(pytest|tox)\.ini|tsconfig\.json)$)`)

// isInput picks the untracked files that a sweep may depend on. Others may be the logs and results of other shards.
func (s *Session) isInput(top, path string) bool {
	return !cache.IsResult(path) && (s.Project.Role(path) != lang.Foreign || s.Config.IsFixture(path) || len(s.Config.Commands(path)) > 0 ||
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
func (s *Session) assignShard() {
	if r := s.Result; r.Shard != nil {
		r.Shard.Population = shard.Population(r.Mutants)
		r.Mutants, s.otherShards = shard.Share(r.Mutants, r.Shard)
	}
}

// withProbes adds the other shards' mutants, to be woven but not judged. Each shard then has the same build as
// a whole sweep, and sees the same refusals mask its survivors.
func (s *Session) withProbes(own []*mutant.Mutant) []*mutant.Mutant {
	all := slices.Clone(own)
	for _, m := range s.otherShards {
		all = append(all, asProbe(m))
	}
	slices.SortStableFunc(all, mutant.Compare)
	return all
}
