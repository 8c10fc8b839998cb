package finder

import (
	"bytes"
	"path/filepath"
	"regexp"

	"github.com/naysay/naysay/internal/lang"
)

var rollbackName = regexp.MustCompile(`(?i:(^|[._])down\.sql|\.rollback\.sql)$|^U\d[\d._]*__.*\.(?i:sql)$`)

// IsRollback reports whether a file's name says that it undoes a migration.
func IsRollback(path string) bool { return rollbackName.MatchString(filepath.Base(path)) }

// Find returns the constraints of one file. Statements that it does not understand hold none.
func Find(path string, content []byte) (lang.Source, error) {
	text, bad := scanAnyDialect(content)
	if isUTF16(content) {
		bad = &flaw{0, "the file is UTF-16; save it as UTF-8"}
	}
	if bad != nil {
		line, col := lang.LinesOf(content).Position(bad.offset)
		return lang.Source{}, &lang.SyntaxError{Path: path, Line: line, Col: col, Message: bad.message}
	}
	s := &schema{content: content, mysql: text.mysql, notSQLite: isNotSQLite(text.tokens), tables: map[string]*table{}}
	for _, statement := range statements(text.tokens) {
		s.statement(statement)
	}
	return lang.Source{Path: path, Bytes: content, Sites: s.sites(), Comments: text.comments}, nil
}

// isUTF16 goes by the byte order mark, or by the zero that is half of a first ASCII letter.
func isUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) ||
		len(content) >= 2 && (content[0] == 0) != (content[1] == 0)
}
