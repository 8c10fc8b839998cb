package notes

import (
	"crypto/hmac"
	"html"
	"io"
	"net/http"
)

type Note struct {
	Title string `validate:"required"` // want:caught
	Body  string `validate:"max=100"`  // want:survived
}

const listQuery = "SELECT title FROM notes WHERE user_id = ?" // want:survived

func validKey(key string) bool {
	return hmac.Equal([]byte(key), []byte("right")) // want:caught
}

func members(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if validKey(r.Header.Get("Key")) {
			next.ServeHTTP(w, r) // want:none
		} else {
			http.Redirect(w, r, "/login", http.StatusFound) // want:caught
		}
	})
}

func greet(w http.ResponseWriter, r *http.Request) {
	io.WriteString(w, html.EscapeString(r.FormValue("name"))) // want:unfired
}

func Routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/tested", members(http.HandlerFunc(greet)))    // want:caught
	mux.Handle("/happy", members(http.HandlerFunc(greet)))     // want:survived
	mux.Handle("/forgotten", members(http.HandlerFunc(greet))) // want:unfired
	return mux
}
