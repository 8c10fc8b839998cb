package finder

import (
	"bytes"
	"path/filepath"
	"regexp"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
)

var rollbackName = regexp.MustCompile(`(?i:(^|[._])down\.sql|\.rollback\.sql)$|^U\d[\d._]*__.*\.(?i:sql)$`)

// IsRollback reports whether a file's name says that it undoes a migration.
func IsRollback(path string) bool { return rollbackName.MatchString(filepath.Base(path)) }

// Needs lists the constraints that other statements depend on. Removing one would break the migrations, so
// any test would fail, whatever it checks.
type Needs struct {
	// keys has the table and the columns that each foreign key points to.
	keys [][2]string
	// names has the constraints that are dropped, renamed or validated.
	names []string
}

// Add notes a file's needs. One that cannot be read has none.
func (n *Needs) Add(content []byte) {
	if s, err := load("", content); err == nil {
		n.keys, n.names = append(n.keys, s.needs.keys...), append(n.names, s.needs.names...)
	}
}

// Find returns the constraints of one file, given the needs of the others.
// Statements that it does not understand hold none.
func Find(path string, content []byte, others Needs) (lang.Source, error) {
	s, err := load(path, content)
	if err != nil {
		return lang.Source{}, err
	}
	s.needs.keys, s.needs.names = append(s.needs.keys, others.keys...), append(s.needs.names, others.names...)
	return lang.Source{Path: path, Bytes: content, Sites: s.sites(), Comments: s.comments}, nil
}

func load(path string, content []byte) (*schema, error) {
	text, bad := scanAnyDialect(content)
	if at := bytes.IndexByte(content, 0); at >= 0 {
		bad = &scanError{at, textfile.HasNUL + "; save it as UTF-8"}
	}
	if bad != nil {
		line, col := lang.LinesOf(content).Position(bad.offset)
		return nil, &lang.SyntaxError{Path: path, Line: line, Col: col, Message: bad.message}
	}
	s := &schema{content: content, comments: text.comments, mysql: text.mysql, notSQLite: isNotSQLite(text.tokens), tables: map[string]*table{}}
	for _, statement := range statements(text.tokens) {
		s.statement(statement)
	}
	return s, nil
}
