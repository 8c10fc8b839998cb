package evidence

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/evidence/registry"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/overwrite"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/review"
)

// A record is a file that naysay has written about a project: a result, a report, a receipt, a registry, or the ledger.
// Records come after a sweep, so they are no part of the source that it measured.
//
// Any code or data can be made to start as a record does. So a record must also have a name that no tool runs or takes
// settings from, and must not lie among the source's files, where code might load all that it finds.

var (
	recordName  = regexp.MustCompile(`^[^.].*\.(json|sarif|xml|html|md|txt)$`)
	settingName = regexp.MustCompile(`(?i)^(package|composer|deno|pom|requirements|constraints|cmakelists|npm-shrinkwrap)\b|config(\.\w+)*\.json$`)
	amongTests  = regexp.MustCompile(`(?i)(^|/)(testdata|_*tests?_*|_*fixtures?_*|specs?)/`)
	bundleCopy  = regexp.MustCompile(`(^|/)files/[0-9a-f]{16}\.tar$`)
)

func isLedger(name string) bool {
	return path.Base(path.Dir(name)) == review.Folder && slices.Contains(review.Files, path.Base(name))
}

// looksLikeRecord goes by a file's name, from the top of the tree, and by its content.
func looksLikeRecord(name string, read func() []byte) bool {
	base := path.Base(name)
	if isLedger(name) || bundleCopy.MatchString(name) {
		return true
	}
	if !recordName.MatchString(base) || settingName.MatchString(base) || amongTests.MatchString(name) {
		return false
	}
	content := read()
	return overwrite.StartsAsOutput(content) || receipt.IsFile(base, content) || registry.IsFile(base, content)
}

// records has those of a checkout, by their names from its top.
type records struct {
	checkout git.Checkout
	names    []string
}

// findRecords looks among the names of all files. A record may lie in one of the folders of source, such as the one in
// which naysay ran, or below that in a folder that holds only records.
func findRecords(checkout git.Checkout, all []string, source receipt.Source) records {
	r, holdsSource := records{checkout: checkout}, map[string]bool{}
	for _, name := range all {
		whole := filepath.Join(checkout.Dir, name)
		info, err := os.Lstat(whole)
		if err == nil && info.Mode().IsRegular() && info.Mode()&0o111 == 0 && looksLikeRecord(name, func() []byte {
			content, _ := os.ReadFile(whole) // what cannot be read is no record
			return content
		}) {
			r.names = append(r.names, name)
		} else if !strings.HasPrefix(path.Base(name), ".git") && path.Base(path.Dir(name)) != review.Folder {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				holdsSource[dir] = true
			}
		}
	}
	r.names = slices.DeleteFunc(r.names, func(name string) bool {
		dir := path.Dir(name)
		for dir != "." && !holdsSource[dir] {
			dir = path.Dir(dir)
		}
		return !isLedger(name) && dir != "." && dir != source.Dir && dir != source.Config
	})
	return r
}

// was returns a file as a commit has it, or nil. ok is set if it is a record, and was one then if it was there.
func (r records) was(ctx context.Context, commit, name string) (old []byte, ok bool) {
	if !slices.Contains(r.names, name) {
		return nil, false
	}
	old = r.checkout.FileAt(ctx, commit, name)
	return old, old == nil || looksLikeRecord(name, func() []byte { return old })
}

// without returns a tree without the records that drop selects.
func (r records) without(tree receipt.Tree, drop func(name string) bool) receipt.Tree {
	tree = maps.Clone(tree)
	for _, name := range r.names {
		if drop(name) {
			delete(tree, name)
		}
	}
	return tree
}

// asOf returns a tree in which each record is as a commit has it, or is left out if the commit lacks it.
func (r records) asOf(ctx context.Context, commit string, tree receipt.Tree) receipt.Tree {
	tree = maps.Clone(tree)
	for _, name := range r.names {
		_, listed := tree[name]
		if old, ok := r.was(ctx, commit, name); listed && ok && old == nil {
			delete(tree, name)
		} else if listed && ok {
			tree.Put(name, old)
		}
	}
	return tree
}

// namesFrom returns absolute paths as names from top.
func namesFrom(top string, paths ...[]string) (names []string) {
	for _, whole := range slices.Concat(paths...) {
		names = append(names, fspath.Relative(top, whole))
	}
	return names
}
