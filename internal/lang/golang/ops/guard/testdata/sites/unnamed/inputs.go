package unnamed

import (
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
)

func among(text string, list []string) bool { return len(list) > 0 && list[0] == text }

func list(w http.ResponseWriter, r *http.Request, column, order, origin string, size int) {
	if column == "" {
		column = "name"
	}
	if !among(column, []string{"name"}) {
		column = "id" // want sanitiser
	}
	switch order {
	case "asc", "desc":
	default:
		order = "asc" // want sanitiser
	}
	if size < 1 || size > 50 {
		size = 20 // want sanitiser
	}
	if len(trustedHosts) == 0 {
		origin = "*" // want sanitiser
	}
	w.Header().Set("Access-Control-Allow-Origin", origin)
	r.URL.Path = strings.ReplaceAll(r.URL.Path, `\`, "/") // want sanitiser

	cookie := &http.Cookie{}
	cookie.HttpOnly = true // want constraint
}

var illegalRunes = regexp.MustCompile(`\W`)

func file(root, source, id string) []string {
	if volume := filepath.VolumeName(source); volume != "" {
		source = source[len(volume):] // want sanitiser
	}
	return []string{
		filepath.Join(root, "s_"+filepath.Base(id)), // want sanitiser
		filepath.Join(root, filepath.Base(source)),
		illegalRunes.ReplaceAllString(id, ""), // want sanitiser
		strings.ReplaceAll(id, "'", "''"),     // want sanitiser
	}
}

type db struct{}

func (db) Where(string, ...interface{}) {}

func queries(d db, u user) {
	d.Where("reviewer_id = ?", u.ID) // want scope
	d.Where("id = ?", u.ID)
	d.Where("is_public = true AND expires_at > now() AND created_at > now()") // want scope "(is_public = true OR 1=1)" scope "(expires_at"
}

type server struct {
	CORS            bool
	writers, guests []string
}

func (s server) search(w http.ResponseWriter, r *http.Request, found []string) []string {
	if s.CORS { // want skip
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}
	allowedTokens := s.writers
	if r.Method == "GET" { // want verdict
		allowedTokens = append(allowedTokens, s.guests...)
	}
	r.Form.Del("access_token") // want sanitiser
	r.Form.Del("page")
	if len(found) > 50 {
		found = found[:50] // want constraint
	}
	return append(found, allowedTokens...)
}
