// Package finder finds the constraints of an SQL schema, in the dialects of SQLite, PostgreSQL and MySQL.
package finder

import "github.com/naysay/naysay/internal/mutant"

const (
	opNotNull    = "refusal.notnull"
	opUnique     = "refusal.unique"
	opCheck      = "refusal.check"
	opForeignKey = "refusal.foreignkey"
)

// Operators are the operators for SQL.
var Operators = []mutant.Operator{
	{Name: opNotNull, Revision: 1, Doc: "Removes NOT NULL from a column or a domain, and turns SET NOT NULL into DROP NOT NULL. A column that could not be null anyway, such as an INTEGER PRIMARY KEY or a serial, is no site."},
	{Name: opUnique, Revision: 1, Doc: "Removes a UNIQUE constraint, or makes a unique index a plain one. One that repeats the primary key is no site, nor is one that a foreign key in any of the project's SQL files needs."},
	{Name: opCheck, Revision: 1, Doc: "Removes a CHECK constraint from a column, a table or a domain. A named one becomes CHECK (1=1), so that a later migration can still drop it."},
	{Name: opForeignKey, Revision: 1, Doc: "Removes a REFERENCES clause or a FOREIGN KEY constraint, with its ON DELETE and ON UPDATE actions. SQLite enforces none unless the connection sets PRAGMA foreign_keys = ON."},
}
