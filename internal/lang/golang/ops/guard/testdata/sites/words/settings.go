package words

import (
	std "context"
	"net/http"

	"example.com/sites/gin"
)

func browserRules(h http.Header) {
	h.Set("Content-Security-Policy", "x")   // want constraint
	h.Set("X-Content-Type-Options", "x")    // want constraint
	h.Set("Strict-Transport-Security", "x") // want constraint
}

func cookies() {
	type Cookie struct{ HTTPOnly bool }
	type Options struct{ HttpOnly, Secure, SameSite bool }
	_ = Cookie{HTTPOnly: true}                                // want constraint
	_ = Options{HttpOnly: true, Secure: true, SameSite: true} // want constraint constraint constraint
}

type locals interface {
	Locals(any)
	SetUserContext(any)
	SetRequest(any)
}

type endpoint func(std.Context, any) (any, error)

func byLocals(next endpoint) endpoint {
	return func(ctx std.Context, request any) (any, error) {
		if request == 0 {
			return nil, std.Canceled // want return
		}
		request.(locals).Locals(1)
		return next(ctx, request) // want retired
	}
}

func bySetUserContext(next endpoint) endpoint {
	return func(ctx std.Context, request any) (any, error) {
		if request == 0 {
			return nil, std.Canceled // want return
		}
		request.(locals).SetUserContext(1)
		return next(ctx, request) // want retired
	}
}

func bySetRequest(next endpoint) endpoint {
	return func(ctx std.Context, request any) (any, error) {
		if request == 0 {
			return nil, std.Canceled // want return
		}
		request.(locals).SetRequest(1)
		return next(ctx, request) // want retired
	}
}

func storing(use func(...func(endpoint) endpoint)) {
	use(byLocals)         // want attachment "recover()"
	use(bySetUserContext) // want attachment "recover()"
	use(bySetRequest)     // want attachment "recover()"
}

func refusingNothing(r *gin.Router, auth struct{ Verifier, Optional, MaybeUser gin.HandlerFunc }) {
	r.Use(auth.Verifier, auth.Optional, auth.MaybeUser)
}
