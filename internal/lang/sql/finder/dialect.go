package finder

import (
	"cmp"
	"regexp"
)

// A dialect holds the lexical rules on which the databases differ.
type dialect struct {
	// backslashes is set for MySQL, where they escape in every string, and # starts a comment anywhere.
	backslashes bool
	// nested is set if /* opens a comment within a comment.
	nested bool
}

var mysqlHint = regexp.MustCompile(`(?im)^(?:[^-\n]|-[^-\n])*?(\bENGINE\s*=|\bAUTO_INCREMENT\b|^DELIMITER\s|\bUNIQUE\s+KEY\b|/\*!\d)`)

// scanAnyDialect tries the likeliest dialect first, since a file does not say which is its own.
func scanAnyDialect(content []byte) (*scanner, *scanError) {
	mysql := mysqlHint.Match(content)
	dialects := []dialect{{nested: true}, {}, {backslashes: true}}
	if mysql {
		dialects = []dialect{{backslashes: true}, {nested: true}, {}}
	}
	var first *scanError
	for _, d := range dialects {
		s := &scanner{dialect: d, source: string(content), mysql: mysql, delimiter: ";"}
		bad := s.scan()
		if bad == nil {
			return s, nil
		}
		first = cmp.Or(first, bad)
	}
	return nil, first
}

// isNotSQLite reports whether a file uses syntax that shows it to be for another database.
func isNotSQLite(all tokens) bool {
	return all.has(": :", "CREATE EXTENSION", "CREATE TYPE", "CREATE DOMAIN", "CREATE SEQUENCE", "CREATE SCHEMA", "ALTER TABLE ONLY",
		"ADD CONSTRAINT _ FOREIGN KEY", "CREATE FUNCTION", "CREATE OR REPLACE", "AS IDENTITY", "SERIAL PRIMARY KEY", "BIGSERIAL", "DEFAULT NOW (", "DEFAULT GEN_RANDOM_UUID (")
}
