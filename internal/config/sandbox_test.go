package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestSandbox(t *testing.T) {
	got, err := load(t, "[sandbox]\nwrite = ['~', '~/a', '../b']\nconnect = ['db:5432', '[::1]:*', '/run/a.sock', '@a']")
	if want := (Sandbox{[]string{"~", "~/a", "../b"}, []string{"db:5432", "[::1]:*", "/run/a.sock", "@a"}}); err != nil || !reflect.DeepEqual(got.Sandbox, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesInSandbox(t *testing.T) {
	for text, want := range map[string]string{
		"[sandbox]\nwrite = ['$HOME/a']":            `2:10: "$HOME/a" is not a plain path`,
		"[sandbox]\nwrite = ['out/*']":              "is not a plain path",
		"[sandbox]\nwrite = ['~me/a']":              "is not a plain path",
		"[sandbox]\nwrite = 'a'":                    "must be a list of strings",
		"[sandbox]\nconnect = ['/run/*.sock']":      "is not a plain path",
		"[sandbox]\nconnect = ['5432']":             `2:12: "5432" cannot be connected to`,
		"[sandbox]\nconnect = ['*:5432']":           "cannot be connected to",
		"[sandbox]\nconnect = ['postgres://db:80']": "cannot be connected to",
		"connect = ['db:1']":                        `unknown key "connect" outside a table`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
