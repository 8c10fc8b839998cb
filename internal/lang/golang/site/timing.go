package site

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
)

var fineReadings = catalog.Go("clock.fine_readers")

// FineClockReaders returns the names of the file's declarations that read a time to the microsecond or
// better. They are timing-sensitive: what they do can depend on how fast they run.
func (f *File) FineClockReaders() map[string]bool {
	readers := map[string]bool{}
	root := f.Package.Files[slices.IndexFunc(f.Package.Files, func(n Node) bool { return n.File == f })]
	for n := range root.All((*ast.CallExpr)(nil)) {
		if fn := f.Callee(n.Node().(*ast.CallExpr)); PackagePath(fn) == "time" && fineReadings.Has(FullName(fn)) {
			readers[n.Declaration()] = true
		}
	}
	return readers
}
