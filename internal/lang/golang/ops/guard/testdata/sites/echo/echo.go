// Package echo has the shape of a framework whose handlers return errors, and whose middleware wraps them.
package echo

import "errors"

type Context interface {
	Param(name string) string
	Bind(into any) error
	JSON(code int, body any) error
	Redirect(code int, to string) error
}

type (
	HandlerFunc    func(Context) error
	MiddlewareFunc func(HandlerFunc) HandlerFunc
)

var ErrUnauthorized = errors.New("unauthorized")

type Router struct{}

func (*Router) Pre(...MiddlewareFunc)                      {}
func (*Router) GET(string, HandlerFunc, ...MiddlewareFunc) {}
