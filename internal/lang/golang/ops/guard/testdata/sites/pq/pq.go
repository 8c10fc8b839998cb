// Package pq has the name of a function that quotes for SQL.
package pq

func QuoteIdentifier(name string) string { return name }
