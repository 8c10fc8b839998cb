// Package jwt has the shape of a parser that takes its rules as options.
package jwt

type Option int

func Parse(string, ...Option)          {}
func WithValidMethods([]string) Option { return 0 }
func WithLeeway(int) Option            { return 0 }
