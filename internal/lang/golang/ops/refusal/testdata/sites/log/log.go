// Package log stands for any logging library.
package log

type Logger interface {
	Fatalw(string, ...any)
	Info(string)
}
