// Package source parses and type-checks the subject.
//
// It does not use go/packages, which would have the toolchain compile the
// subject once more, unwoven, and would show us cgo's copies of files where we
// need the bytes on disk. Here the subject's packages are checked from source
// and only their dependencies come from export data.
package source

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// A Package is a type-checked package of the subject, less its tests.
type Package struct {
	*gotool.Package
	Fset  *token.FileSet
	Files []*File
	Types *types.Package
	Info  *types.Info
	// Import returns a package that this one lists among its Imports.
	Import func(path string) (*types.Package, error)
	// Unread is set if the package uses something of a newer Go than naysay's. Some of its types are then unknown.
	Unread error

	parsed bool
}

// A File is a source file as it is on disk.
type File struct {
	Path   string
	Bytes  []byte
	Syntax *ast.File
	// Token gives offsets. Never ask it for a line: //line comments fool it.
	Token *token.File
}

// Offset returns the byte offset of pos.
func (f *File) Offset(pos token.Pos) int { return f.Token.Offset(pos) }

// Position returns the physical line and byte column of an offset.
func (f *File) Position(offset int) (line, col int) {
	p := f.Token.PositionFor(f.Token.Pos(offset), false)
	return p.Line, p.Column
}
