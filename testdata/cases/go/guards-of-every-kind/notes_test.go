package notes

import (
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
)

// The routes are built once, so a mutant that asked the switch only then would be charged to no test.
var routes = Routes()

func get(path, key string) string {
	r, w := httptest.NewRequest("GET", path+"?name=ann", nil), httptest.NewRecorder()
	r.Header.Set("Key", key)
	routes.ServeHTTP(w, r)
	return w.Body.String()
}

func TestStrangerIsNotGreeted(t *testing.T) {
	if get("/tested", "wrong") == "ann" {
		t.Error("greeted")
	}
}

func TestMemberIsGreeted(t *testing.T) {
	if got := get("/happy", "right"); got != "ann" {
		t.Errorf("got %q", got)
	}
}

func TestTitleIsRequired(t *testing.T) {
	if tag := reflect.TypeFor[Note]().Field(0).Tag; tag.Get("validate") != "required" {
		t.Errorf("got %q", tag)
	}
}

func TestListsTitles(t *testing.T) {
	if !strings.HasPrefix(listQuery, "SELECT title") {
		t.Error(listQuery)
	}
}
