package sites

import (
	"context"
	"errors"
	"net/http"
)

func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { // want middleware "{ next.ServeHTTP(w, r); return;"
		if r.Header.Get("Token") == "" {
			http.Error(w, "no", 401)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.TODO()))
	})
}

type gate struct{ inner, other http.HandlerFunc }

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) { // want middleware "g.inner(w, r)"
	if r.TLS != nil {
		g.inner(w, r)
	}
}

func intercept(ctx context.Context, req any, handler func(context.Context, any) (any, error)) (any, error) { // want middleware "return handler(ctx, req)"
	if req == nil {
		return nil, errors.New("no")
	}
	return handler(ctx, req)
}

type Context struct{ ok bool }

func (*Context) Next() {}

func chained(c *Context) { // want middleware "c.Next(); return"
	if !c.ok {
		return
	}
	c.Next()
}

func (g gate) logged(w http.ResponseWriter, r *http.Request) {
	use(r.URL)
	g.inner(w, r)
}

func (g gate) routed(w http.ResponseWriter, r *http.Request) {
	if r.Method == "GET" {
		g.inner(w, r)
		return
	}
	g.other(w, r)
}

func (g gate) chosen(w http.ResponseWriter, r *http.Request) {
	if next := g.inner; next != nil {
		next(w, r)
	}
}
