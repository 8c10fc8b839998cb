// Package gin has the shape of a framework whose handlers form a chain that runs until one aborts.
package gin

type Context struct{}

type HandlerFunc func(*Context)

func (*Context) Next()                        {}
func (*Context) Abort()                       {}
func (*Context) AbortWithStatus(code int)     {}
func (*Context) JSON(code int, body any)      {}
func (*Context) Redirect(code int, to string) {}
func (*Context) Header(name string) string    { return name }
func (*Context) BindJSON(into any) error      { return nil }
func (*Context) IsAborted() bool              { return Aborted }

func (*Context) AbortWithError(code int, err error) error { return err }

var Aborted bool

type Router struct{}

func (*Router) Use(...HandlerFunc)                   {}
func (*Router) GET(string, ...HandlerFunc)           {}
func (*Router) Group(string, ...HandlerFunc) *Router { return nil }
