package chain

import (
	"errors"
	"fmt"
)

// Context runs its handlers in turn, until one aborts.
type Context struct {
	user    string
	aborted bool
}

func (c *Context) Next()         {}
func (c *Context) Abort()        { c.aborted = true }
func (c *Context) JSON(code int) { fmt.Println(c.user, code) }

func serve(user string, handlers ...func(*Context)) {
	c := &Context{user: user}
	for i := 0; i < len(handlers) && !c.aborted; i++ {
		handlers[i](c)
	}
}

func members(c *Context) {
	if c.user == "" {
		c.JSON(401)
		c.Abort() // want fallthrough
		return
	}
	if c.user == "robot" {
		c.Abort() // want statement
	}
}

func show(c *Context) {
	if c.user == "guest" {
		c.JSON(403)
		return // want fallthrough
	}
	c.JSON(200)
}

type handler func(*Context) error

func admins(next handler) handler {
	return func(c *Context) error {
		if c.user == "admin" {
			return next(c)
		}
		return errors.New("no") // want statement
	}
}

func route(h handler, wrappers ...func(handler) handler) handler {
	for _, wrap := range wrappers {
		h = wrap(h)
	}
	return h
}

func Main() {
	ok := handler(func(*Context) error { return nil })
	listed := route(ok, admins) // want attachment
	wrapped := admins(ok)       // want attachment
	for _, user := range []string{"", "robot", "guest", "admin"} {
		serve(user, members, show) // want attachment
		fmt.Println(listed(&Context{user: user}), wrapped(&Context{user: user}))
	}
}
