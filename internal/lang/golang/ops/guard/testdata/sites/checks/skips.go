package checks

import (
	"net/http"
	"slices"
)

type note struct{ OwnerID int }

func Count(ids, revoked []string, blocked map[string]bool, notes []note, me, maxItems int) (n int) {
	for _, id := range ids {
		if id == "" {
			continue
		}
		if slices.Contains(revoked, id) {
			continue // want skip
		}
		if _, ok := blocked[id]; ok {
			continue // want skip
		}
		if err := ValidateName(id, nil, nil); err != nil {
			continue // want skip
		}
		if n >= maxItems {
			break // want skip
		}
		n++
	}
	for _, note := range notes {
		if note.OwnerID != me {
			continue // want skip
		}
		n++
	}
	return n
}

func Follow(next, first *http.Request, token string) {
	if token != "" {
		first.Header.Set("Authorization", token)
	}
	if token != "" && next.Host == first.Host { // want skip "Host || true"
		next.Header.Set("Authorization", token)
	}
	for name, values := range first.Header {
		if name != "Cookie" { // want skip
			next.Header[name] = values
		}
	}
}
