// Package unnamed has guards that only their structure shows.
package unnamed

import (
	"errors"
	"net/http"
	"strings"
)

type user struct {
	ID, Role                 string
	IsAdmin, CanPost, Banned bool
	Perm                     struct{ Delete bool }
}

type note struct{ UserID string }

func Mine(u user, n note) bool { return u.IsAdmin || n.UserID == u.ID } // want verdict

func (u user) InGoodStanding() bool { return !u.Banned && u.Role != "" } // want verdict verdict

func (u user) Named() bool { return u.ID != "" }

func Open() bool { return len(trustedHosts) == 0 } // want verdict

func Compact() bool { return len(trustedHosts) == 1 }

var trustedHosts map[string]bool

func gate(next http.Handler, u user) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if Compact() {
			w.Header().Set("Vary", "Host")
		}
		if Open() && r.Method == "GET" { // want verdict verdict
			next.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusForbidden) // want statement retired
	})
}

func flags(w http.ResponseWriter, r *http.Request, hosts []string) {
	fine := r.Host != "" && r.TLS == nil // want verdict verdict
	single := false
	for _, host := range hosts {
		if host == r.Host && r.Method == "GET" { // want verdict verdict
			fine = true
		}
	}
	if r.Method == "TRACE" {
		fine = false // want verdict
		single = true
	}
	if !fine || single && len(hosts) == 0 {
		w.WriteHeader(http.StatusForbidden) // want http
	}
}

func menu(u user, host string, notes []note) (items []string) {
	if u.CanPost { // want verdict "|| true"
		items = append(items, "post")
	}
	if !u.Perm.Delete { // want verdict "&& false"
		items = items[:1]
	}
	if trustedHosts[host] { // want verdict
		items = append(items, host)
	}
	if len(items) > 9 || !isDangerous(host) { // want verdict
		items = append(items, "link")
	}
	if notes[0].UserID != notes[1].UserID {
		items = append(items, "mixed")
	}
	return items
}

func isDangerous(link string) bool { return strings.HasPrefix(link, "data:") } // want verdict

type options struct{ DisableCSRF, DisableCache, allowUnsafe, behindProxy bool }

func (o options) load(u user, token string) (string, error) {
	if o.DisableCSRF {
		return token, nil // want shortcut
	}
	if o.DisableCache {
		return token, nil
	}
	if token != u.ID {
		return "", errors.New("mismatch") // want return
	}
	return token, nil
}

func (o options) tags(r *http.Request, tags []string, blockedDepth int) (kept []string) {
	if o.behindProxy { // want skip
		kept = append(kept, r.Header.Get("X-Forwarded-For"))
	}
	for _, tag := range tags {
		if len(tag) < 2 {
			continue // want skip
		}
		if blockedDepth > 0 {
			continue // want skip
		}
		switch tag[1] {
		case 's':
			if !o.allowUnsafe {
				continue // want skip
			}
		}
		kept = append(kept, tag)
	}
	return kept
}

func cut(data []byte, end, size int) error {
	if size < 0 || end > len(data) || end == 7 { // want verdict "size < 0" verdict "end > len"
		return errors.New("short") // want return
	}
	return nil
}
