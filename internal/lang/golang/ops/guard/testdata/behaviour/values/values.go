package values

import (
	"fmt"
	"html"
	"io"
	"io/ioutil"
	"net/http"
	"net/url"
	"strings"
)

func validCode(code string) bool {
	if code == "master" {
		return true // want shortcut
	}
	return len(code) == 2 && code[0] == 'a' // want verdict verdict
}

func allowed(code string) bool {
	if code == "ab" {
		return true
	}
	return false // want verdict
}

type note struct{ UserID int }

type db struct{}

func (db) Where(filter interface{}) { fmt.Println(filter) }

func Main() {
	revoked := map[string]bool{"old": true}
	for _, code := range []string{"master", "ab", "abc", "bb", "old"} {
		if revoked[code] {
			continue // want skip
		}
		fmt.Println(validCode(code), allowed(code))
	}
	db{}.Where("user_id = ? AND org_id = ?")          // want scope scope
	db{}.Where(note{UserID: 7})                       // want scope
	db{}.Where(map[string]int{"user_id": 7, "id": 1}) // want scope

	address := &url.URL{Host: "a", User: url.UserPassword("ann", "secret")}
	fmt.Println(address.Redacted())                      // want sanitiser
	fmt.Println(&http.Cookie{Name: "a", HttpOnly: true}) // want constraint

	text, maxSize := "<b>", int64(2)
	fmt.Println(html.EscapeString(text))                                          // want sanitiser
	fmt.Println(ioutil.ReadAll(io.LimitReader(strings.NewReader(text), maxSize))) // want constraint
}
