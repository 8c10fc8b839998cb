package finder

import (
	"bytes"
	"slices"
	"strings"
)

// alwaysTrue replaces a constraint where the syntax requires one: after a name, a comma or ADD.
const alwaysTrue = "CHECK (1=1)"

// trailers may follow a constraint, and mean nothing without it.
var trailers = []string{
	"ON CONFLICT _", "NOT DEFERRABLE", "DEFERRABLE", "INITIALLY _", "NOT VALID", "NO INHERIT", "NOT ENFORCED", "ENFORCED",
	"MATCH _", "NULLS NOT DISTINCT", "NULLS DISTINCT", "INCLUDE ()", "WITH ()", "USING INDEX TABLESPACE _",
}

// afterTrailers returns what follows a constraint, given what follows its main part.
func afterTrailers(t tokens) tokens {
	for {
		t = t.skip(trailers...)
		// MySQL's ON UPDATE CURRENT_TIMESTAMP belongs to the column.
		action := t.from(2).match("SET NULL ()", "SET DEFAULT ()", "SET NULL", "SET DEFAULT", "NO ACTION", "CASCADE", "RESTRICT")
		if !t.starts("ON DELETE", "ON UPDATE") || action == 0 {
			return t
		}
		t = t[2+action:]
	}
}

// A constraint is one clause of a column or a table.
type constraint struct {
	operator string
	// all is the whole clause. name is its "CONSTRAINT x" part, which may be empty, and body is the rest.
	all, name, body tokens
}

// named splits off "CONSTRAINT name". MySQL lets the name be left out.
func named(t tokens) (name, rest tokens) {
	n := t.match("CONSTRAINT _")
	if n > 0 && isTableConstraint(t[1:]) {
		n = 1
	}
	return t[:n], t[n:]
}

// constraint reads the clause that t starts with, if it is one to mutate.
func (s *schema) constraint(t tokens, ofTable bool) (c constraint, ok bool) {
	name, body := named(t)
	var rest tokens
	switch {
	case body.starts("NOT NULL") && !ofTable:
		c.operator, rest = opNotNull, body[2:]
	case body.starts("CHECK ()"):
		c.operator, rest = opCheck, body[2:]
	case body.starts("UNIQUE") && !ofTable:
		c.operator, rest = opUnique, body[1:].skip("KEY")
	case body.starts("UNIQUE") && body.has("()"):
		c.operator, rest = opUnique, fromGroup(body)[1:].skip("USING BTREE", "USING HASH", "COMMENT _", "KEY_BLOCK_SIZE = _", "VISIBLE", "INVISIBLE")
	case body.starts("REFERENCES _") && !ofTable:
		c.operator, rest = opForeignKey, s.reference(body)
	case body.starts("FOREIGN KEY") && fromGroup(body).starts("() REFERENCES _"):
		c.operator, rest = opForeignKey, s.reference(fromGroup(body)[1:])
	default:
		return c, false
	}
	c.all = t[:len(t)-len(afterTrailers(rest))]
	c.name, c.body = name, c.all[len(name):]
	return c, true
}

func fromGroup(t tokens) tokens {
	for len(t) > 0 && t[0].kind != group {
		t = t[1:]
	}
	return t
}

// reference notes the key that a REFERENCES needs, and returns what follows it.
func (s *schema) reference(t tokens) tokens {
	target, rest := t[1:].qualified()
	if !rest.starts("()") {
		return rest
	}
	s.needs.keys = append(s.needs.keys, [2]string{target.key(), keyOf(rest[0])})
	return rest[1:]
}

// refusesNothing reports whether removing the constraint could change nothing.
func (c constraint) refusesNothing() bool {
	return c.body.has("NOT ENFORCED") || c.operator == opCheck && slices.Contains([]string{"1 = 1", "1", "TRUE"}, c.body[1].inside.String())
}

// neutral returns a replacement that refuses nothing. It keeps the constraint's name, since a later
// statement may drop it by that name.
func (s *schema) neutral(c constraint) string {
	if len(c.name) < 2 {
		return alwaysTrue
	}
	return s.text(c.name[0]) + " " + s.text(c.name[1]) + " " + alwaysTrue
}

// impliedName returns what PostgreSQL calls a constraint with no name, given the tokens that hold its columns.
func (s *schema) impliedName(in *table, c constraint, columns tokens) string {
	suffix := map[string]string{opUnique: "key", opForeignKey: "fkey", opCheck: "check"}[c.operator]
	if suffix == "" || len(c.name) > 0 || s.mysql {
		return ""
	}
	if c.operator == opCheck {
		// A check is named for a column only if it mentions no other.
		columns = c.body[1].inside
	}
	var names []string
	for _, name := range columns.spellings() {
		if !slices.Contains(names, name) && (c.operator != opCheck || slices.Contains(in.columns, strings.ToUpper(name))) {
			names = append(names, name)
		}
	}
	if c.operator == opCheck && len(names) > 1 {
		names = nil
	}
	return strings.Join(slices.Concat([]string{in.spelling}, names, []string{suffix}), "_")
}

// column reads a column's definition, or a domain's.
func (s *schema) column(in *table, name token, definition tokens) {
	key := name.key()
	in.columns = append(in.columns, key)
	if definition.starts("INTEGER") && !definition.starts("INTEGER ()") && !definition.has("PRIMARY KEY DESC") {
		in.integers = append(in.integers, key)
	}
	if definition.starts("SERIAL", "BIGSERIAL", "SMALLSERIAL", "SERIAL2", "SERIAL4", "SERIAL8") || definition.has("AS IDENTITY", "AUTO_INCREMENT") {
		in.generated = append(in.generated, key)
	}
	if definition.has("PRIMARY KEY") {
		in.key = key
	}
	for t := definition; len(t) > 0; {
		c, ok := s.constraint(t, false)
		if !ok {
			t = t[max(1, t.match("IS NOT NULL", "CONSTRAINT _")):]
			continue
		}
		t = t[len(c.all):]
		replacement := ""
		if len(c.name) == 2 {
			replacement = s.neutral(c)
		}
		if !c.refusesNothing() {
			s.add(in, c.operator, c.all, replacement, key, key).implied = s.impliedName(in, c, tokens{name})
		}
	}
}

// tableConstraints reads one element of a table. SQLite lets it hold several constraints.
func (s *schema) tableConstraints(in *table, element tokens, comma token) {
	for t := element; len(t) > 0; {
		if t.starts("PRIMARY KEY") {
			in.key = keyOf(fromGroup(t).at(0))
		}
		c, ok := s.constraint(t, true)
		if !ok {
			t = t[max(1, t.match("CONSTRAINT _")-1):]
			continue
		}
		t = t[len(c.all):]
		if c.refusesNothing() {
			continue
		}
		site := s.add(in, c.operator, c.all, s.neutral(c), "", keyOf(fromGroup(c.body).at(0)))
		site.implied = s.impliedName(in, c, fromGroup(c.body).at(0).inside)
		switch {
		case c.operator == opUnique && (s.mysql || c.body.starts("UNIQUE KEY", "UNIQUE INDEX")):
			site.Replacement = s.plainKey(c)
		case len(c.name) == 0 && len(c.all) == len(element) && comma.kind != none && len(bytes.Trim(s.content[comma.end:site.Start], " \t")) == 0:
			site.Start, site.Replacement = comma.start, ""
		}
	}
}

// plainKey turns MySQL's unique key into an ordinary one. The index must stay, since a later statement may
// drop it, or a foreign key may need it.
func (s *schema) plainKey(c constraint) string {
	rest := c.body[1:].skip("KEY", "INDEX")
	words := []string{"KEY"}
	if len(c.name) == 2 && rest.starts("()") {
		words = append(words, s.text(c.name[1]))
	}
	return strings.Join(append(words, string(s.content[rest[0].start:rest[len(rest)-1].end])), " ")
}
