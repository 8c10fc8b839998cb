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
	"github.com/naysay/naysay/internal/files/overwrite"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/review"
)

// A record is a file that naysay has written about a project: a result, a report, a receipt, or the ledger. Records come
// after a sweep, so they are no part of the source that it measured.

// Any code or setting can be made to start as a result does. So the name must be one that no tool runs or obeys.
var (
	resultName  = regexp.MustCompile(`^[^.].*\.(json|sarif|xml|html|md|txt)$`)
	codeName    = regexp.MustCompile(`\.(go|py|pth|[cm]?[jt]sx?|sh|sql|toml)$`)
	settingName = regexp.MustCompile(`(?i)^(package|composer|deno|pom|requirements|constraints|cmakelists)\b|config|lock|shrinkwrap`)
)

func inLedgerFolder(name string) bool {
	return strings.Contains("/"+filepath.ToSlash(name), "/"+review.Folder+"/")
}

// isRecord reports whether a file is one. name is its path from the top of the tree.
func isRecord(name string, content func() []byte) bool {
	base := path.Base(name)
	if inLedgerFolder(name) {
		return !codeName.MatchString(base)
	}
	return resultName.MatchString(base) && !settingName.MatchString(base) &&
		(overwrite.StartsAsOutput(content()) || slices.Contains(receipt.Files, base) && receipt.IsFile(base, content()))
}

// isRecordIn is isRecord for a file on disk. A link is none.
func isRecordIn(top, name string) bool {
	whole := filepath.Join(top, name)
	info, err := os.Lstat(whole)
	return err == nil && info.Mode().IsRegular() && isRecord(name, func() []byte {
		content, _ := os.ReadFile(whole) // what cannot be read is no record
		return content
	})
}

// withoutRecords returns a tree without those of its records that drop selects.
func withoutRecords(tree receipt.Tree, top string, drop func(name string) bool) receipt.Tree {
	tree = maps.Clone(tree)
	for name := range tree {
		if drop(name) && isRecordIn(top, name) {
			delete(tree, name)
		}
	}
	return tree
}

// withRecordsOf returns a tree in which each record is as a commit has it, or is left out if the commit lacks it.
func withRecordsOf(ctx context.Context, tree receipt.Tree, checkout git.Checkout, commit string) receipt.Tree {
	tree = maps.Clone(tree)
	for name := range tree {
		if !isRecordIn(checkout.Dir, name) {
			continue
		}
		if old := checkout.FileAt(ctx, commit, name); old == nil {
			delete(tree, name)
		} else if isRecord(name, func() []byte { return old }) {
			tree.Put(name, old)
		}
	}
	return tree
}

// staysARecord reports whether a file is a record, and was one in a commit if that has it.
func staysARecord(ctx context.Context, checkout git.Checkout, commit, name string) bool {
	if !isRecordIn(checkout.Dir, name) {
		return false
	}
	old := checkout.FileAt(ctx, commit, name)
	return old == nil || isRecord(name, func() []byte { return old })
}
