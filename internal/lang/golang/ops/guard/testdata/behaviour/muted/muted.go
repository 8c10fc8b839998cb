// Package muted has middleware that stores the user. With a mutant on, a request from a known user must still
// get its name, and any other must get a 200.
package muted

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

type printer struct{}

func (printer) Header() http.Header         { return http.Header{} }
func (printer) WriteHeader(status int)      { fmt.Println("status", status) }
func (printer) Write(b []byte) (int, error) { return fmt.Println(string(b)) }

type key struct{}

func signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "Cookie")
		if r.Host != "" {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key{}, r.Host)))
		} else {
			w.WriteHeader(401) // want statement
		}
	})
}

func withName(next func(http.ResponseWriter, *http.Request, string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "" {
			next(w, r, r.Host)
		} else {
			w.WriteHeader(401)
		}
	}
}

func greet(w http.ResponseWriter, r *http.Request) {
	_, own := w.(printer)
	fmt.Fprint(w, r.Context().Value(key{}), own)
}

func route(h http.Handler, wrap func(http.Handler) http.Handler) http.Handler { return wrap(h) }

// Context is like gin's.
type Context struct {
	Request *http.Request
	Writer  http.ResponseWriter
	Keys    map[string]string
	aborted bool
}

func (c *Context) Next()                 {}
func (c *Context) Set(key, value string) { c.Keys = map[string]string{key: value} }
func (c *Context) JSON(code int)         { c.Writer.WriteHeader(code) }
func (c *Context) AbortWithStatus(code int) {
	c.aborted = true
	c.JSON(code)
}
func (c *Context) Copy() *Context { return &Context{Request: c.Request, Keys: c.Keys} }

func member(c *Context) {
	c.Set("user", c.Request.Host)
	if c.Request.Host == "" {
		c.AbortWithStatus(401)
	}
}

func serve(r *http.Request, handlers ...func(*Context)) {
	c := &Context{Request: r, Writer: printer{}}
	for i := 0; i < len(handlers) && !c.aborted; i++ {
		handlers[i](c)
	}
}

type unary func(context.Context, string) (string, error)

func identify(ctx context.Context, user string, _ int, handler unary) (string, error) {
	if user == "" {
		return "", errors.New("no")
	}
	return handler(context.WithValue(ctx, key{}, user), user)
}

func call(user string, interceptor func(context.Context, string, int, unary) (string, error)) {
	fmt.Println(interceptor(context.Background(), user, 0, func(ctx context.Context, _ string) (string, error) {
		return fmt.Sprint(ctx.Value(key{})), nil
	}))
}

func Main() {
	handlers := []http.Handler{
		route(http.HandlerFunc(greet), signedIn), // want attachment "recover()"
		signedIn(http.HandlerFunc(greet)),        // want attachment "recover()"
		withName(func(w http.ResponseWriter, _ *http.Request, name string) { // want attachment "*new(string)"
			fmt.Fprint(w, "hello ", name)
		}),
	}
	for _, user := range []string{"ann", ""} {
		r := &http.Request{Host: user}
		for _, h := range handlers {
			h.ServeHTTP(printer{}, r)
		}
		serve(r, member, func(c *Context) { fmt.Println(c.Keys) }) // want attachment "Copy()"
		call(user, identify)                                       // want attachment "recover()"
	}
}
