// Package catalog holds the words and framework idioms that the finders look for.
package catalog

// For returns every list that applies to a language, by its dotted name.
func For(language string) map[string][]string { return nil }
