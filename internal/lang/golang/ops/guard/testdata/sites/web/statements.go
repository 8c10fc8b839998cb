package web

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
)

type builder struct{ status int }

func (b *builder) with(status int)            { b.status = status }
func (b *builder) send(w http.ResponseWriter) { w.WriteHeader(b.status) }

// The names of these helpers say nothing. Their code does.
func one(w http.ResponseWriter) {
	b := &builder{}
	b.with(http.StatusForbidden)
	b.send(w)
}

func two(w http.ResponseWriter) {
	b := &builder{}
	b.with(http.StatusBadGateway)
	b.send(w)
}

func report(w http.ResponseWriter, err error) { io.WriteString(w, err.Error()) }

func Handler(w http.ResponseWriter, r *http.Request) {
	if r.Host == "" {
		one(w) // want statement "return }"
		return // want fallthrough
	}
	if r.Host == "a" {
		two(w) // want statement
		return
	}
	if err := r.ParseForm(); err != nil {
		report(w, err) // want statement
		return         // want fallthrough
	}
	if r.Host == "b" {
		http.Redirect(w, r, "/sign-in", http.StatusFound) // want statement
		return                                            // want fallthrough
	}
	if r.Host == "c" {
		http.Redirect(w, r, "/new", http.StatusFound)
		return
	}
	if r.URL == nil {
		http.Error(w, "no", 400) // want http
		return
	}
	if _, err := io.WriteString(w, r.URL.Path); err != nil {
		return
	}
	io.WriteString(w, "done")
	if r.Host == "d" {
		http.Error(w, "no", 400) // want http
		return
	}
	log.Print("nothing is left to do")
}

func find(w http.ResponseWriter, r *http.Request) (string, bool) {
	if r.Host == "" {
		one(w)           // want statement
		return "", false // want fallthrough
	}
	return r.Host, true
}

func Show(w http.ResponseWriter, r *http.Request) {
	host, ok := find(w, r)
	if !ok {
		return // want skip
	}
	io.WriteString(w, host)
}

func Otherwise(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "a" {
			next.ServeHTTP(w, r)
		} else {
			http.Error(w, "no", 401) // want retired statement "else { next.ServeHTTP(w, r) }"
		}
	}
}

func Afterwards(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		if r.Host == "a" {
			http.Error(w, "no", 401) // want http
		}
	}
}

func Silent(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodOptions {
			return
		}
		if r.URL.Path == "/health" {
			next.ServeHTTP(w, r) // want shortcut "return }"
			return
		}
		if r.Host == "a" {
			one(w) // want statement
			return // want fallthrough
		}
		if r.Host == "" {
			return // want skip
		}
		next.ServeHTTP(w, r)
	}
}

func Cancels(cancel context.CancelCauseFunc, w *io.PipeWriter, r *io.PipeReader, size int) {
	if size > 1 {
		cancel(errors.New("large")) // want statement
	}
	if size > 2 {
		w.CloseWithError(io.ErrShortWrite) // want statement
	}
	if size > 3 {
		r.CloseWithError(io.ErrShortWrite) // want statement
	}
	if size > 4 {
		cancel(nil)
	}
}

func Panics(kind int) int {
	switch kind {
	case 1:
		panic("unreachable") // want retired
	case 2:
		panic("web: this cannot happen") // want retired
	case 3:
		panic("not implemented") // want retired
	case 4:
		panic("the host is unreachable from here") // want abort
	}
	return kind
}
