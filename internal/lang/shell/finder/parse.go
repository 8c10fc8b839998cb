package finder

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
)

const (
	crlfMessage = "the file has CRLF line endings, and a shell takes the CR for part of a word"
	bomMessage  = "the file starts with a byte order mark (BOM), which a shell takes for part of a command"
)

// parse reads a script as a shell would.
func parse(file File) (*syntax.File, error) {
	refuse := func(offset int, message string) error {
		line, col := lang.LinesOf(file.Bytes).Position(min(offset, len(file.Bytes)))
		return &lang.SyntaxError{Path: file.Path, Line: line, Col: col, Message: message}
	}
	// A file with CRLF endings may parse, but "exit 1\r" would not be seen as a site. Refuse it, so
	// that no site is missed silently.
	firstCRLF := bytes.Index(file.Bytes, []byte("\r\n"))
	if firstCRLF >= 0 && bytes.Count(file.Bytes, []byte("\r\n")) == bytes.Count(file.Bytes, []byte("\n")) {
		return nil, refuse(firstCRLF, crlfMessage)
	}
	if nul := bytes.IndexByte(file.Bytes, 0); nul >= 0 {
		return nil, refuse(nul, textfile.HasNUL)
	}
	tree, err := parseAnyDialect(file.Bytes)
	switch {
	case err == nil:
		return tree, nil
	case bytes.HasPrefix(file.Bytes, []byte(textfile.BOM)) && parses(file.Bytes[len(textfile.BOM):]):
		return nil, refuse(0, bomMessage)
	case firstCRLF >= 0 && parses(bytes.ReplaceAll(file.Bytes, []byte("\r\n"), []byte("\n"))):
		return nil, refuse(firstCRLF, crlfMessage)
	}
	if known, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, refuse(int(known.Pos.Offset()), known.Text)
	}
	if known, ok := errors.AsType[syntax.LangError](err); ok {
		return nil, refuse(int(known.Pos.Offset()), known.Feature+": not in sh, bash or ksh")
	}
	return nil, refuse(0, err.Error())
}

func parses(content []byte) bool {
	_, err := parseAnyDialect(content)
	return err == nil
}

// parseAnyDialect tries bash, POSIX sh and mksh in turn. It ignores the #! line: sourced files have
// none, and many /bin/sh scripts use features of bash.
func parseAnyDialect(content []byte) (*syntax.File, error) {
	var first error
	content = masked(content)
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangPOSIX, syntax.LangMirBSDKorn} {
		tree, err := parseAs(dialect, content)
		if err == nil {
			return tree, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

var commentedLet = regexp.MustCompile(`\blet[ \t][^#;\n]*[ \t]#\z`)

// parseAs works round the parser's refusal of "let n++ # why", by putting a semicolon before the comment.
func parseAs(dialect syntax.LangVariant, content []byte) (*syntax.File, error) {
	for {
		tree, err := syntax.NewParser(syntax.Variant(dialect), syntax.KeepComments(true)).Parse(bytes.NewReader(content), "")
		known, _ := errors.AsType[syntax.ParseError](err)
		at := int(known.Pos.Offset())
		if err == nil || !commentedLet.Match(content[:min(at+1, len(content))]) {
			return tree, err
		}
		content = slices.Concat(content[:at-1], []byte(";"), content[at:])
	}
}

// masked replaces each CR, and each byte that is not UTF-8, by a harmless byte. A shell takes them for
// parts of a word, but the parser takes CR for a space and refuses invalid UTF-8.
func masked(content []byte) []byte {
	content = slices.Clone(content)
	for at := 0; at < len(content); {
		r, size := utf8.DecodeRune(content[at:])
		if r == '\r' || r == utf8.RuneError && size == 1 {
			content[at] = '%'
		}
		at += size
	}
	return content
}

var ignoreComment = regexp.MustCompile(`(?i)^#\s*naysay:ignore\b([^\r\n]*)`)

// takeComments returns the naysay:ignore comments. It removes all comments from the tree, so that none
// ends up in the text of a guard or in a mutant's id.
func takeComments(tree *syntax.File, content []byte) (ignores []lang.Comment) {
	var holders []*[]syntax.Comment
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.File:
			holders = append(holders, &n.Last)
		case *syntax.Stmt:
			holders = append(holders, &n.Comments)
		case *syntax.Subshell:
			holders = append(holders, &n.Last)
		case *syntax.Block:
			holders = append(holders, &n.Last)
		case *syntax.IfClause:
			holders = append(holders, &n.CondLast, &n.ThenLast, &n.Last)
		case *syntax.WhileClause:
			holders = append(holders, &n.CondLast, &n.DoLast)
		case *syntax.ForClause:
			holders = append(holders, &n.DoLast)
		case *syntax.CaseClause:
			holders = append(holders, &n.Last)
		case *syntax.CaseItem:
			holders = append(holders, &n.Comments, &n.Last)
		case *syntax.CmdSubst:
			holders = append(holders, &n.Last)
		case *syntax.ProcSubst:
			holders = append(holders, &n.Last)
		case *syntax.ArrayExpr:
			holders = append(holders, &n.Last)
		case *syntax.ArrayElem:
			holders = append(holders, &n.Comments)
		}
		return true
	})
	for _, holder := range holders {
		for _, comment := range *holder {
			if match := ignoreComment.FindSubmatch(content[start(&comment):]); match != nil {
				ignores = append(ignores, lang.Comment{Start: start(&comment), Text: string(match[1])})
			}
		}
		*holder = nil
	}
	slices.SortFunc(ignores, func(a, b lang.Comment) int { return a.Start - b.Start })
	return slices.Compact(ignores)
}
