package data

import (
	"crypto/tls"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/sites/jwt"
)

const maxPage = 50

func clamps(size int, text string, wait, maxWait time.Duration) (int, string, time.Duration) {
	if size > maxPage {
		size = maxPage // want constraint
	}
	if len(text) > 200 {
		text = text[:200] // want constraint
	}
	if wait > maxWait {
		wait = maxWait
	}
	return min(size, maxPage), text, wait // want constraint
}

func protections(w http.ResponseWriter) tls.Config {
	http.SetCookie(w, &http.Cookie{HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode}) // want constraint constraint constraint
	http.SetCookie(w, &http.Cookie{HttpOnly: true, MaxAge: -1})
	w.Header().Set("X-Frame-Options", "DENY") // want constraint
	w.Header().Set("Content-Type", "text/html")
	jwt.Parse("", jwt.WithLeeway(1), jwt.WithValidMethods(nil))   // want constraint unwoven
	return tls.Config{ClientAuth: tls.RequireAndVerifyClientCert} // want constraint
}

type login struct {
	Password string
	IsAdmin  bool
}

func hides(l *login, u *url.URL, redact func(string) string, quoteEscaper *strings.Replacer) string {
	log.Print(u.Redacted(), redact(l.Password)) // want sanitiser "(u).String()" sanitiser
	if u.Host == "" {
		l.Password = ""
		l.IsAdmin = false // want sanitiser
		u.User = nil      // want sanitiser
	}
	l.Password = ""                                                   // want sanitiser
	return quoteEscaper.Replace(strings.ReplaceAll(u.Path, "\n", "")) // want sanitiser sanitiser
}

type (
	findNotes  struct{ CreatorID *int }
	listParams struct{ UserID int }
	eq         map[string]int
	and        []eq
)

type finder interface {
	Where(any)
	Select(...any)
	Eq(string, int) any
}

func filters(db finder, id int) (findNotes, listParams) {
	db.Where(and{eq{"user_id": id}})                         // want scope
	db.Select(db.Eq("ID", 1), db.Eq("UserID", id))           // want scope unwoven
	return findNotes{CreatorID: &id}, listParams{UserID: id} // want scope
}
