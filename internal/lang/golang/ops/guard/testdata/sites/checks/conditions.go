package checks

import (
	"errors"
	"path/filepath"
	"strings"
)

type client struct {
	Token, Role       string
	IsAdmin, Verified bool
	CreateAdmin       bool
}

func visible(c client, all, own []string) (list []string) {
	if c.IsAdmin { // want verdict "c.IsAdmin || true"
		list = all
	}
	if c.Role == "admin" { // want verdict
		list = append(list, "settings")
	}
	if c.CreateAdmin {
		list = own
	}
	return list
}

func enter(c *client, name string) error {
	if c == nil || !c.Verified || !filepath.IsLocal(name) { // want verdict "!c.Verified && false" verdict "IsLocal"
		return errors.New("no") // want return
	}
	return nil
}

func byToken(found *client, token string) *client {
	if found.Token == token { // want verdict
		return found
	}
	return nil
}

type authenticate func(token string) (known, ok bool, id int)

func with(authenticate) {}

func judges(c client) {
	with(func(token string) (bool, bool, int) {
		if token != "" {
			return true, c.IsAdmin, 1 // want verdict
		}
		return false, false, 0 // want verdict "return false, true, 0"
	})
}

func splitPair(text string) ([]string, bool) {
	key, value, found := strings.Cut(text, "=")
	if !found {
		return nil, false // want verdict
	}
	return []string{key, value}, true
}

func third(fields []string, depth int) string {
	if len(fields) != 3 {
		return "" // want verdict
	}
	if depth > 100 {
		return "" // want verdict
	}
	return fields[2]
}

func unquoted(text string) string {
	if len(text) >= 2 && text[0] == '"' { // want verdict "len(text) >= 2"
		text = text[1 : len(text)-1]
	}
	return text
}
