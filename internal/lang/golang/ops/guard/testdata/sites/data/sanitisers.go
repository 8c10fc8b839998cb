package data

import (
	"html"
	"html/template"
	"log"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/sites/pq"
)

func sanitize(base, raw string) string { return base + raw }

func Texts(s string) []string {
	log.Print(url.QueryEscape(s))
	return []string{
		html.EscapeString(s),       // want sanitiser "_ = html.EscapeString(v"
		template.JSEscapeString(s), // want sanitiser
		url.QueryEscape(s),         // want sanitiser
		url.PathEscape(s),          // want sanitiser
		url.PathEscape("fixed"),
		pq.QuoteIdentifier(s),            // want sanitiser
		sanitize("/", s+"!"),             // want sanitiser `(s+"!")`
		strings.ReplaceAll(s, "../", ""), // want sanitiser
		strings.ReplaceAll(s, "a", ""),
	}
}

func Tidy(s string) (string, string) {
	return filepath.Base(s), path.Clean("/" + s) // want sanitiser
}

func Upload(r *http.Request, hops []string) []string {
	r.Header.Del("Authorization") // want sanitiser
	r.Header.Del("X-User")        // want sanitiser
	r.Header.Del("Content-Length")
	for _, name := range hops {
		r.Header.Del(name) // want sanitiser
	}
	return []string{
		filepath.Base(r.URL.Path),  // want sanitiser
		filepath.Clean(r.URL.Path), // want sanitiser
		path.Base(r.URL.Path),      // want sanitiser
		regexp.QuoteMeta(r.Host),   // want sanitiser
	}
}
