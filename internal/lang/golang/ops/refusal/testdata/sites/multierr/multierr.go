// Package multierr stands for any library that joins errors.
package multierr

func Append(a, _ error) error { return a }
