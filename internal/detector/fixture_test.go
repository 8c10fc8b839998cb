package detector

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestFixtures(t *testing.T) {
	root := testtree.Write(t, map[string]string{
		"-a.json": "", "-a.json.reason": "\ufeffone \r\n\r\ntwo", "b.json": "", "b.REASON": "three",
		"c/x": "", "c.reason.txt": "four", "d.json": "", "._d.json.reason": "\x00",
	})
	got, err := Fixtures(root, []string{"b*", "*"})
	want := []Fixture{{"./-a.json", []string{"one", "two"}}, {"b.json", []string{"three"}}, {"c", []string{"four"}}, {"d.json", nil}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFixtureErrors(t *testing.T) {
	for _, test := range []struct {
		glob, file, text string
		kind             error
		words            string
	}{
		{"z*", "b", "", ErrNoMatch, `"z*" matches nothing`},
		{"A*", "b", "", ErrNoMatch, "there is a.json"},
		{"*.reason", "a.reason", "x", ErrNoMatch, "nothing but reason files"},
		{"[", "b", "", ErrUnreadable, "cannot be searched"},
		{"*", "b", "-> absent", ErrUnreadable, "the fixture b cannot be read"},
		{"*.json", "a.reason", "x\x00", ErrUnreadable, "UTF-16"},
		{"*.json", "a.reason", "\ufeff \r\n", ErrEmptyReason, "a.reason is empty"},
		{"**/*.json", "d/b.json.reason", "x", ErrOrphanReason, "d/b.json, which does not exist"},
		{"*", "a.reason", "x", ErrAmbiguousReason, "a.json or a.sig"},
		{"*", "a.json.reason", "a.json", ErrAmbiguousReason, "own name"},
	} {
		_, err := Fixtures(testtree.Write(t, map[string]string{"a.json": "", "a.sig": "", test.file: test.text}), []string{test.glob})
		if got, ok := errors.AsType[*FixtureError](err); !ok || !errors.Is(err, test.kind) || !strings.Contains(got.Detail+got.Hint, test.words) {
			t.Errorf("%+v: got %#v", test, err)
		}
	}
}

func TestHasCRLF(t *testing.T) {
	root := testtree.Write(t, map[string]string{
		"lf": "a\n", "-crlf": "a\r\n", "d/binary": "\r\n\x00", "d/long": strings.Repeat("a", 32<<10-1) + "\r\n", "link": "-> d",
	})
	for fixture, want := range map[string]string{"lf": "", "./-crlf": "-crlf", "d": "d/long", "link": "link/long", "absent": ""} {
		if got, yes := HasCRLF(root, Fixture{Path: fixture}); got != want || yes != (want != "") {
			t.Errorf("%s: got %q, %v", fixture, got, yes)
		}
	}
}
