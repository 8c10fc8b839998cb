package site

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"iter"
	"strconv"
	"strings"
)

// Span returns the offsets at which node starts and ends.
func (f *File) Span(node ast.Node) (start, end int) {
	return f.Offset(node.Pos()), f.Offset(node.End())
}

// Text returns node as it is written.
func (f *File) Text(node ast.Node) string {
	start, end := f.Span(node)
	return string(f.Bytes[start:end])
}

// Flat returns the code between two positions on one line.
func (f *File) Flat(from, to token.Pos) string {
	return Flatten(f.Bytes[f.Offset(from):f.Offset(to)])
}

// Flatten returns code on one line, without comments, and meaning the same.
func Flatten(code []byte) string {
	var flat strings.Builder
	end, semicolon := 0, false
	for t := range tokens(code) {
		if t.text == "\n" {
			semicolon = true
			continue
		}
		if semicolon && t.kind != token.RBRACE {
			flat.WriteByte(';')
		}
		if t.offset != end && flat.Len() > 0 {
			flat.WriteByte(' ')
		}
		end, semicolon = t.offset+len(t.text), false
		if t.kind == token.STRING && strings.Contains(t.text, "\n") {
			t.text = strconv.Quote(strings.Trim(t.text, "`"))
		}
		flat.WriteString(t.text)
	}
	return flat.String()
}

// Normalize returns the tokens of code, without comments, parentheses, commas and semicolons. Mutant
// ids are made from it, so that reformatting does not change them.
func Normalize(code string) string {
	var words []string
	for t := range tokens([]byte(code)) {
		if t.kind != token.SEMICOLON && t.kind != token.COMMA && t.kind != token.LPAREN && t.kind != token.RPAREN {
			words = append(words, t.text)
		}
	}
	return strings.Join(words, " ")
}

type lexeme struct {
	offset int
	kind   token.Token
	text   string
}

func tokens(code []byte) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		file := token.NewFileSet().AddFile("", -1, len(code))
		var s scanner.Scanner
		s.Init(file, code, nil, 0)
		for pos, kind, text := s.Scan(); kind != token.EOF; pos, kind, text = s.Scan() {
			if text == "" {
				text = kind.String()
			}
			if !yield(lexeme{file.Offset(pos), kind, text}) {
				return
			}
		}
	}
}

// LastName returns the last name in an expression, which is c for *a.b.c[i], or nil.
func LastName(expr ast.Expr) *ast.Ident {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return LastName(e.X)
	case *ast.IndexExpr:
		return LastName(e.X)
	case *ast.IndexListExpr:
		return LastName(e.X)
	}
	return nil
}
