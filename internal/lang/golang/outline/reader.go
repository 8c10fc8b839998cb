package outline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

// A reader turns one file's declarations into nodes.
type reader struct {
	*File
	offset func(token.Pos) int
	// imports has the import paths by the names that the file gives them. own has the names of the subject's
	// packages, by import path.
	imports, own map[string]string
	// dotted has the subject's packages whose names the file uses without a qualifier.
	dotted []string
	// context is what the meaning of all of the file's code depends on, such as the version in its build constraint.
	context string
}

// actingDirective matches the comments with which a file acts on the whole program.
var actingDirective = regexp.MustCompile(`(?m)^//(go:(debug|linkname|cgo_\w+|wasm\w+)|export) .*`)

func newReader(f *File, syntax *ast.File, file *token.File, own map[string]string) *reader {
	r := &reader{File: f, offset: file.Offset, imports: map[string]string{}, own: own}
	f.ClauseEnd = r.offset(syntax.Name.End())
	qualifiers := map[string]bool{}
	ast.Inspect(syntax, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			qualifiers[identifier(selector.X)] = true
		}
		return true
	})
	context := []string{r.tokens(0, f.ClauseEnd, false)}
	for _, spec := range syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := cmp.Or(identifier(spec.Name), own[importPath], path.Base(importPath))
		switch {
		case importPath == "C":
			f.rest = append(f.rest, &node{own: string(f.Source)}) // its comments are code
		case qualifiers[name]:
			r.imports[name] = importPath
		case name == "." && own[importPath] != "":
			r.dotted = append(r.dotted, importPath)
			fallthrough
		default:
			context = append(context, name, importPath) // any name may be this package's
		}
	}
	r.context = fmt.Sprintf("%q", context)
	for _, directive := range actingDirective.FindAll(f.Source, -1) {
		f.rest = append(f.rest, &node{own: string(directive)})
	}
	return r
}

// identifier returns "" for any other expression.
func identifier(e ast.Expr) string {
	if ident, ok := e.(*ast.Ident); ok && ident != nil {
		return ident.Name
	}
	return ""
}

// tokens returns a hash of a range. It leaves out layout, and comments that are not directives unless comments is set.
func (r *reader) tokens(start, end int, comments bool) string {
	h, text := sha256.New(), r.Source[start:end]
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
		switch {
		case tok == token.SEMICOLON:
			literal = ""
		case tok == token.COMMENT && !comments && !strings.HasPrefix(literal, "//go:") && !strings.HasPrefix(literal[2:], "line "):
			continue
		}
		_, _ = io.WriteString(h, strconv.Itoa(int(tok))+" "+literal+"\x00")
	}
	return string(h.Sum(nil))
}

// node describes the code from start to end, whose syntax is in trees.
func (r *reader) node(start, end token.Pos, comments bool, trees ...ast.Node) *node {
	n, imported := &node{}, []string{}
	seen := map[[2]string]bool{}
	var visit func(ast.Node) bool
	visit = func(at ast.Node) bool {
		switch at := at.(type) {
		case *ast.SelectorExpr:
			use := [2]string{identifier(at.X), at.Sel.Name}
			if importPath := r.imports[use[0]]; importPath != "" && !seen[use] {
				seen[use], imported = true, append(imported, importPath)
				n.uses = append(n.uses, r.exported(importPath, at.Sel.Name)...)
			}
			ast.Inspect(at.X, visit)
			return false // a field or a method is part of its type's declaration
		case *ast.Ident:
			if use := [2]string{"", at.Name}; !seen[use] && at.Name != "_" {
				seen[use], n.uses = true, append(n.uses, r.scope.references(at.Name)...)
				for _, importPath := range r.dotted {
					n.uses = append(n.uses, r.exported(importPath, at.Name)...)
				}
			}
		}
		return true
	}
	for _, tree := range trees {
		ast.Inspect(tree, visit)
	}
	n.own = lang.Digest(r.scope.String(), r.context, imported, r.tokens(r.offset(start), r.offset(end), comments))
	return n
}

// exported returns where to look for another package's name.
func (r *reader) exported(importPath, name string) []reference {
	switch {
	case r.own[importPath] == "":
		return nil
	case r.scope.part == externalTests && importPath == r.scope.importPath:
		return scope{importPath, internalTests}.references(name)
	}
	return []reference{{scope{importPath, sources}, name}}
}

// startOf includes a declaration's comment, which may hold directives.
func startOf(doc *ast.CommentGroup, decl ast.Node) token.Pos {
	if doc != nil {
		return doc.Pos()
	}
	return decl.Pos()
}

// methodMark ends the name of a type under which a method is listed.
const methodMark = "."

func cutMethod(name string) (receiver string, isMethod bool) {
	return strings.CutSuffix(name, methodMark)
}

func (r *reader) function(decl *ast.FuncDecl) {
	start, name := startOf(decl.Doc, decl), decl.Name.Name
	listed, header := name, []ast.Node{decl.Type}
	if decl.Recv.NumFields() > 0 {
		ast.Inspect(decl.Recv.List[0].Type, func(n ast.Node) bool {
			if ident, ok := n.(*ast.Ident); ok && listed == decl.Name.Name {
				listed = ident.Name + methodMark
			}
			return true
		})
		name, header = listed+name, append(header, decl.Recv)
	}
	r.named[listed] = append(r.named[listed], r.node(start, decl.Type.End(), false, header...))
	if name == "init" || name == "TestMain" {
		r.rest = append(r.rest, &node{own: name})
	}
	if decl.Body != nil {
		// An example's comments have its expected output.
		whole := r.node(start, decl.End(), strings.HasPrefix(name, "Example"), append(header, decl.Body)...)
		r.Functions = append(r.Functions, &Unit{Name: name, Start: r.offset(decl.Pos()), End: r.offset(decl.End()), Body: r.offset(decl.Body.Lbrace) + 1, node: whole})
	}
}

func (r *reader) declaration(decl *ast.GenDecl) {
	// A constant's value may depend on its place in a group.
	if decl.Tok == token.CONST && (len(decl.Specs) == 1 || slices.ContainsFunc(decl.Specs, dependsOnPlace)) {
		var names []*ast.Ident
		for _, spec := range decl.Specs {
			names = append(names, spec.(*ast.ValueSpec).Names...)
		}
		r.declare(r.node(decl.Pos(), decl.End(), false, decl), decl, names...)
		return
	}
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if r.declare(r.specNode(decl, spec.Doc, spec), spec, spec.Name); spec.Assign.IsValid() {
				r.aliases = append(r.aliases, spec.Name.Name)
			}
		case *ast.ValueSpec:
			n := r.specNode(decl, spec.Doc, spec)
			if r.declare(n, spec, spec.Names...); decl.Tok == token.VAR && slices.ContainsFunc(spec.Values, r.acts) {
				r.rest = append(r.rest, n)
			}
		}
	}
}

func (r *reader) specNode(decl *ast.GenDecl, doc *ast.CommentGroup, spec ast.Spec) *node {
	if !decl.Lparen.IsValid() {
		return r.node(startOf(decl.Doc, decl), spec.End(), false, spec)
	}
	n := r.node(startOf(doc, spec), spec.End(), false, spec)
	n.own += decl.Tok.String()
	return n
}

func dependsOnPlace(spec ast.Spec) (depends bool) {
	ast.Inspect(spec, func(n ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		depends = depends || ok && ident.Name == "iota"
		return true
	})
	return depends || len(spec.(*ast.ValueSpec).Values) == 0
}

func (r *reader) declare(n *node, at ast.Node, names ...*ast.Ident) {
	for _, name := range names {
		r.named[name.Name] = append(r.named[name.Name], n)
	}
	if len(names) > 0 {
		r.Others = append(r.Others, &Unit{Name: names[0].Name, Start: r.offset(at.Pos()), End: r.offset(at.End()), node: n})
	}
}
