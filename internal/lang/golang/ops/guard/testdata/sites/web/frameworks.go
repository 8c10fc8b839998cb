package web

import (
	"io"

	"example.com/sites/echo"
	"example.com/sites/gin"
)

func Chain(c *gin.Context) {
	if c.Header("a") == "" {
		c.AbortWithStatus(401) // want http
		return
	}
	if c.Header("b") == "" {
		c.JSON(401, nil) // want http
		c.Abort()        // want fallthrough "return }"
		return
	}
	if c.Header("c") == "" {
		c.Abort() // want statement
		return
	}
	if c.Header("d") == "" {
		_ = c.AbortWithError(401, io.EOF) // want statement
		return
	}
	if c.Header("e") == "" {
		c.JSON(401, nil) // want retired statement "c.Abort()"
		c.Abort()        // want fallthrough
	}
	if c.Header("f") == "" {
		c.AbortWithStatus(204)
		return
	}
	if c.Header("g") == "" {
		c.JSON(200, "cached")
		c.Abort()
		return
	}
	c.Next()
}

func Endpoint(c *gin.Context) {
	if err := c.BindJSON(nil); err != nil {
		return // want skip
	}
	if c.IsAborted() {
		return // want skip
	}
	if c.Header("a") == "" {
		c.AbortWithStatus(403) // want http
		return                 // want fallthrough
	}
	c.JSON(200, "secret")
}

func finish(c *gin.Context, n int) { c.AbortWithStatus(n) }

func Finishes(c *gin.Context) {
	if c.Header("a") == "" {
		finish(c, 204)
		return
	}
	if c.Header("b") == "" {
		finish(c, 403) // want statement
		return
	}
	if err := c.BindJSON(nil); err != nil {
		c.JSON(200, err) // want statement
		return           // want fallthrough
	}
	c.Next()
}

func Wrapper(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Param("open") != "" {
			return next(c) // want retired shortcut
		}
		if c.Param("a") == "" {
			return c.Redirect(302, "/login") // want retired statement
		}
		if c.Param("b") == "" {
			return c.JSON(200, "fine") // want retired
		}
		if c.Param("c") == "" {
			return c.Bind(nil) // want delegate
		}
		return next(c) // want retired
	}
}

func Last(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Param("key") == "right" {
			return next(c) // want retired
		}
		return echo.ErrUnauthorized // want retired statement "else { return next(c) }"
	}
}
