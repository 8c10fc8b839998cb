package finder

import "slices"

func (s *schema) statement(t tokens) {
	switch {
	case t.starts("CREATE"):
		s.create(t[1:].skip("OR REPLACE", "GLOBAL", "LOCAL", "TEMP", "TEMPORARY", "UNLOGGED"))
	case t.starts("ALTER TABLE", "ALTER DOMAIN"):
		name, rest := t[2:].skip("IF EXISTS", "ONLY").qualified()
		for _, action := range rest.skip("*").split() {
			s.alter(s.table(name), action)
		}
	case t.starts("INSERT INTO _"):
		// An upsert is an error without the key that it names.
		name, rest := t[2:].qualified()
		for i := range rest {
			if rest[i:].starts("ON CONFLICT ()") {
				s.needs.keys = append(s.needs.keys, [2]string{name.key(), keyOf(rest[i+2])})
			}
		}
	}
}

func (s *schema) create(t tokens) {
	name, rest := t.from(1).skip("IF NOT EXISTS").qualified()
	switch {
	case t.starts("TABLE"):
		if rest.starts("PARTITION OF", "OF") {
			_, rest = rest.skip("PARTITION OF", "OF").qualified()
		}
		if rest.starts("()") {
			// A migration may drop a table and make it anew, with another key.
			delete(s.tables, name.key())
			made := s.table(name)
			made.keyRefusesNull = rest.has("WITHOUT ROWID", "STRICT")
			s.elements(made, rest[0].inside)
		}
	case t.starts("DOMAIN"):
		s.column(s.table(name), token{}, rest)
	case t.starts("UNIQUE _"):
		s.uniqueIndex(t)
	}
}

// elements reads the columns and constraints between a table's parentheses.
func (s *schema) elements(in *table, list tokens) {
	done := 0
	for _, element := range list.split() {
		if isTableConstraint(element) {
			s.tableConstraints(in, element, list.at(done-1))
		} else {
			s.column(in, element.at(0), element.from(1))
		}
		done += len(element) + 1
	}
}

func isTableConstraint(t tokens) bool {
	return t.starts("CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "CHECK")
}

func (s *schema) alter(in *table, action tokens) {
	rest := action.from(1).skip("COLUMN", "IF NOT EXISTS", "IF EXISTS")
	switch {
	case action.starts("ADD ()", "ADD COLUMN ()"):
		s.elements(in, rest[0].inside)
	case action.starts("ADD") && isTableConstraint(rest):
		// SQLite cannot add a key, and elsewhere every key refuses NULL.
		in.keyRefusesNull = in.keyRefusesNull || rest.has("PRIMARY KEY")
		s.tableConstraints(in, rest, token{})
	case action.starts("ADD", "MODIFY"):
		s.column(in, rest.at(0), rest.from(1))
	case action.starts("DROP CONSTRAINT _", "RENAME CONSTRAINT _", "VALIDATE CONSTRAINT _"):
		s.needs.names = append(s.needs.names, action[2:].skip("IF EXISTS").at(0).key())
	case action.starts("CHANGE"):
		s.column(in, rest.at(1), rest.from(2))
	case action.starts("ALTER") && rest.starts("_ SET NOT NULL"):
		s.add(in, opNotNull, rest[1:4], "DROP NOT NULL", rest[0].key(), "")
	case action.starts("SET NOT NULL"):
		s.add(in, opNotNull, action[:3], "DROP NOT NULL", "", "")
	}
}

func (s *schema) uniqueIndex(t tokens) {
	on := slices.IndexFunc(t, func(t token) bool { return t.value == "ON" })
	if on < 0 || !t[:on].has("INDEX") {
		return
	}
	name, rest := t[on+1:].skip("ONLY").qualified()
	columns := keyOf(rest.skip("USING _").at(0))
	if rest.has("WHERE") {
		columns = ""
	}
	site := s.add(s.table(name), opUnique, t[:1], "", t[1:].String(), columns)
	// The space goes too, unless a comment or a line break is in it.
	if t[1].start == site.End+1 && s.content[site.End] == ' ' {
		site.End++
	}
}
