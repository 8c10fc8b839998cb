package web

import (
	"net/http"
	"strings"

	"example.com/sites/gin"
)

type (
	person  struct{ Admin bool }
	state   struct{ user *person }
	action  func(w http.ResponseWriter, r *http.Request, s *state) (int, error)
	service struct{ gatekeeper gin.HandlerFunc }
)

func staffOnly(fn action) action {
	return func(w http.ResponseWriter, r *http.Request, s *state) (int, error) {
		if !s.user.Admin {
			return http.StatusForbidden, nil // want http
		}
		return fn(w, r, s) // want retired
	}
}

func known(fn action) action {
	return func(w http.ResponseWriter, r *http.Request, s *state) (int, error) {
		if r.Host == "" {
			return http.StatusUnauthorized, nil // want http
		}
		s.user = new(person)
		return fn(w, r, s) // want retired
	}
}

func idle(http.ResponseWriter, *http.Request, *state) (int, error) { return 0, nil }

var (
	_ = staffOnly(idle) // want attachment "_ = staffOnly(v"
	_ = known(idle)     // want attachment "recover()"
)

func overTLS(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.TLS == nil {
			http.Redirect(w, r, "https://"+r.Host, http.StatusFound) // want statement
			return                                                   // want fallthrough
		}
		next.ServeHTTP(w, r)
	})
}

func tidy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path[1:] == "/" {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func profile(w http.ResponseWriter, r *http.Request, session string) {
	if session == "" {
		http.Redirect(w, r, "/", http.StatusFound) // want statement
		return                                     // want fallthrough
	}
	w.WriteHeader(http.StatusOK)
}

func build() (gin.HandlerFunc, error) { return Chain, nil }

func generic[T any]() gin.HandlerFunc { return Chain }

func Held(g *gin.Router, r chi) {
	made, _ := build()
	s := service{gatekeeper: made}
	g.Use(s.gatekeeper)   // want attachment
	g.Use(generic[int]()) // want attachment
	r.With(tidy, overTLS) // want attachment
	mount(g, made)
}

func mount(g *gin.Router, first gin.HandlerFunc) {
	g.Use(first) // want attachment
}

func tokenFrom(r *http.Request) string {
	if header := r.Header.Get("Authorization"); header != "" && strings.HasPrefix(header, "Bearer ") { // want skip "HasPrefix"
		return header[7:]
	}
	return ""
}

func bearer(r *http.Request) string {
	if r.Method == http.MethodGet { // want skip
		return r.URL.RawQuery
	}
	return ""
}

func credential(r *http.Request) string {
	if r.ProtoAtLeast(2, 0) { // want skip
		return r.URL.RawQuery
	}
	return ""
}

func page(http.ResponseWriter, string) {}

func authFailure() string { return "" }

func politely(next http.Handler, user *person, ownerID, id int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "" {
			page(w, authFailure()) // want statement
			return                 // want fallthrough
		}
		if !user.Admin {
			page(w, "ask for access") // want statement
			return                    // want fallthrough
		}
		if ownerID == id { // want verdict
			page(w, "yours")
		}
		next.ServeHTTP(w, r)
	}
}
