package finder

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
)

// A schema is what the statements of one file have declared so far.
type schema struct {
	content          []byte
	mysql, notSQLite bool
	tables           map[string]*table
	comments         []lang.Comment
	needs            Needs
	candidates       []*candidate
}

type table struct {
	// name is as it is written, and spelling as PostgreSQL stores it.
	name, spelling string
	// columns has those that the file has defined so far.
	columns []string
	// key is the primary key's columns, as keyOf writes them.
	key string
	// keyRefusesNull is set where that is known. SQLite's keys take NULL by default.
	keyRefusesNull bool
	// integers has the columns that SQLite fills in if they are the key, and generated those that are never null.
	integers, generated []string
}

// A candidate becomes a site, unless the rest of the file shows that removing it changes nothing, or breaks
// the schema.
type candidate struct {
	lang.Site
	table   *table
	columns string
	// implied is the name that PostgreSQL gives a constraint that has none.
	implied string
}

func (s *schema) text(t token) string { return string(s.content[t.start:t.end]) }

func (s *schema) table(name token) *table {
	if s.tables[name.key()] == nil {
		s.tables[name.key()] = &table{name: unquoted(s.text(name)), spelling: name.spelling()}
	}
	return s.tables[name.key()]
}

// add records a candidate. subject, such as a column's name, distinguishes it from others with the same
// clause.
func (s *schema) add(in *table, operator string, clause tokens, replacement, subject, columns string) *candidate {
	c := &candidate{table: in, columns: columns, Site: lang.Site{
		Operator: operator, Start: clause[0].start, End: clause[len(clause)-1].end, Check: clause[0].start,
		Replacement: replacement, Function: in.name, Fingerprint: strings.TrimSpace(subject + " " + clause.String()),
	}}
	if subject != "" {
		c.Context = subject + " " + strings.TrimPrefix(operator, mutant.RefusalFamily+".")
	}
	s.candidates = append(s.candidates, c)
	return c
}

// keyOf returns a group's columns in a fixed order, or "" if it holds more than names, such as a collation.
func keyOf(list token) string {
	var names []string
	for _, item := range list.inside.split() {
		if len(item) == 0 || len(item[1:].skip("ASC", "DESC", "AUTOINCREMENT")) > 0 || item[0].kind == group {
			return ""
		}
		names = append(names, item[0].key())
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

func (s *schema) sites() (sites []lang.Site) {
	for _, c := range s.candidates {
		if c.implied != "" && slices.Contains(s.needs.names, strings.ToUpper(c.implied)) {
			// Check is where the clause starts, and a comma before it must now stay.
			c.Start, c.Replacement = c.Check, `CONSTRAINT "`+c.implied+`" `+alwaysTrue
		}
		if !s.leavesOut(c) {
			sites = append(sites, c.Site)
		}
	}
	return sites
}

func (s *schema) leavesOut(c *candidate) bool {
	in := c.table
	switch {
	case c.columns == "":
		return false
	case c.Operator == opNotNull:
		inKey := slices.Contains(strings.Split(in.key, ","), c.columns)
		return inKey && (in.keyRefusesNull || s.mysql || s.notSQLite) ||
			c.columns == in.key && slices.Contains(in.integers, c.columns) || slices.Contains(in.generated, c.columns)
	case c.Operator == opUnique:
		// Without the key that a foreign key or an upsert points to, the schema is broken whatever the tests check.
		return c.columns == in.key || slices.Contains(s.needs.keys, [2]string{strings.ToUpper(in.name), c.columns})
	}
	return false
}
