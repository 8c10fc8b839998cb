package web

import (
	"context"
	"io"
	"net/http"

	"example.com/sites/echo"
	"example.com/sites/gin"
)

func counts(*gin.Context) {}

func logs(next http.Handler) http.Handler { return next }

func role(name string) gin.HandlerFunc { return Chain }

func Routes(g *gin.Router, e *echo.Router, show echo.HandlerFunc) {
	g.Use(Chain) // want attachment "if false {"
	g.Use(counts)
	g.GET("/a", counts, role("admin"), Endpoint) // want attachment
	g.GET("/b", Endpoint)
	only := role("owner")
	g.Group("/c", only).GET("/d", Endpoint) // want attachment "{only, func(p0 *gin.Context) {"
	e.Pre(Wrapper)                          // want attachment
	e.GET("/e", show, Last)                 // want attachment
	e.GET("/f", Last(show))                 // want attachment "show"
}

type gate struct{ next http.Handler }

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) { Silent(g.next)(w, r) } // want attachment

func newGate(next http.Handler) http.Handler { return &gate{next} }

type chi interface {
	With(...func(http.Handler) http.Handler) chi
}

func Mux(mux *http.ServeMux, r chi, h http.Handler) http.Handler {
	mux.Handle("/a", logs(Otherwise(h))) // want attachment "h"
	mux.Handle("/b", logs(h))
	r.With(logs, newGate) // want attachment
	h = newGate(h)        // want attachment "_ = newGate(v"
	return h
}

func ownType(next http.Handler) *gate { return &gate{next} }

func Lists(h http.Handler) (http.Handler, []gin.HandlerFunc) {
	list := []gin.HandlerFunc{Chain, counts, Endpoint} // want attachment
	return ownType(h), list                            // want attachment
}

// explain answers with a failure only when the handlers have run.
func explain(c *gin.Context) {
	c.Next()
	if c.IsAborted() {
		c.JSON(400, nil) // want http
	}
}

func Explained(g *gin.Router) { g.Use(explain) }

type (
	unary       func(context.Context, any) (any, error)
	interceptor func(context.Context, any, *string, unary) (any, error)
)

func signedIn(ctx context.Context, req any, _ *string, handler unary) (any, error) {
	if req == 0 {
		return nil, io.EOF // want return
	}
	return handler(ctx, req) // want retired
}

func timed(ctx context.Context, req any, _ *string, handler unary) (any, error) {
	reply, err := handler(ctx, req)
	if err != nil {
		return nil, err // want pass
	}
	return reply, nil
}

func Server(option func(interceptor)) {
	option(signedIn) // want attachment "return p3(p0, p1)"
	option(timed)
}
