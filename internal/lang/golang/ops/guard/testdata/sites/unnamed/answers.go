package unnamed

import (
	"errors"
	"log"
	"net/http"
)

type (
	reply                  struct{ Code, Count int }
	GetNote403JSONResponse struct{}
	exchange               struct{}
)

var (
	gone       = reply{Code: http.StatusGone}
	errTooLong = errors.New("too long")
)

func answer(status int) reply { return reply{Code: status} }
func teapot() reply           { return answer(418) }
func Forbidden() interface{}  { return nil }

func show(id int) interface{} {
	switch id {
	case 1:
		return gone // want statement
	case 2:
		return teapot() // want statement
	case 3:
		return Forbidden() // want statement
	case 4:
		return GetNote403JSONResponse{} // want statement
	case 5:
		return reply{Count: 404}
	case 6:
		return answer(http.StatusBadGateway)
	}
	return answer(200)
}

func (e exchange) finish(err error) { e.note(err.Error()) }
func (exchange) note(string)        {}

func upload(_ http.ResponseWriter, r *http.Request, e exchange) {
	if r.ContentLength > 9 {
		e.finish(errTooLong) // want statement
		return
	}
	if r.ContentLength == 0 {
		e.note("empty")
		return
	}
	e.note("stored")
}

func home(w http.ResponseWriter, r *http.Request) {
	if _, err := r.Cookie("id"); err != nil {
		http.Redirect(w, r, "/start", http.StatusFound) // want statement
		return                                          // want fallthrough
	}
	w.WriteHeader(http.StatusOK)
}

func (exchange) Unwrap(key []byte) ([]byte, error) {
	if len(key) > 9 {
		return nil, errTooLong // want statement
	}
	return key, nil
}

type chain struct{}

func newChain(...func(http.Handler) http.Handler) chain         { return chain{} }
func (c chain) Append(...func(http.Handler) http.Handler) chain { return c }
func (chain) Then(h http.Handler) http.Handler                  { return h }

func timed(next http.Handler) http.Handler { return next }
func gated(next http.Handler) http.Handler { return gate(next, user{}) } // want attachment

func routes(mux *http.ServeMux, page http.Handler) {
	outer := newChain(timed)
	inner := outer.Append(gated) // want attachment
	mux.Handle("/", outer.Then(page))
	mux.Handle("/notes", inner.Then(page)) // want attachment
}

type redirector interface {
	Redirect(http.ResponseWriter, *http.Request, string) error
}

func frozen(u user) bool { return u.Role == "" } // want verdict "&& false"

func thawed(next http.Handler, to redirector, u user) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !frozen(u) {
			next.ServeHTTP(w, r)
			return
		}
		if err := to.Redirect(w, r, "/frozen"); err != nil { // want statement "next.ServeHTTP"
			log.Print(err)
		}
	})
}
