package jsondoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"
)

var roomy = Limits{Depth: 4, Values: 30}

func parse(t *testing.T, text string) Value {
	t.Helper()
	v, err := Parse([]byte(text), roomy)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{}":                            "byte-order mark",
		"\xff\xfe{\x00}\x00":                  "UTF-16",
		"":                                    "line 1, column 1: the text ends",
		"[1,\n":                               "line 2, column 1: the text ends",
		"{\"a\": 1,\n \"\\u0061\": 2}":        `line 2, column 2: the key "a" is repeated`,
		"[NaN]":                               "NaN and Infinity",
		"[-Infinity]":                         "NaN and Infinity",
		"[1e999]":                             "column 2: the number is too large",
		"-" + strings.Repeat("9", 310):        "too large",
		"{} {}":                               "column 4: more text follows",
		"1,":                                  "more text follows",
		`"\ud800"`:                            "surrogate",
		"\"\xff\"":                            "invalid UTF-8",
		"[1,]":                                "column 3",
		"[[[[[]]]]]":                          ErrTooDeep.Error(),
		`[x, "]]\"", [[[[`:                    ErrTooDeep.Error(),
		`[x, "[[[[[", [], [], [], []`:         "column 2",
		"[" + strings.Repeat("0,", 29) + "0]": ErrTooMany.Error(),
	} {
		if _, err := Parse([]byte(text), roomy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
	parse(t, " [[[[]]]]\r\n")
	parse(t, "["+strings.Repeat("0,", 28)+"1e308]")
}

func TestLines(t *testing.T) {
	records, err := ParseLines([]byte("{\"a\": [0]}\r\n \x1f\n1\r2\v3\f4\x1c5\u00856\u20287\u2029\"é\""), roomy)
	var got []string
	for record := range records.All() {
		got = append(got, record.Get("a").Place()+"="+record.String())
	}
	if want := `line 1 /a=an object|line 3 /a=1`; err != nil || records.Len() != 9 || strings.Join(got[:2], "|") != want || got[8] != `line 3 /a="é"` {
		t.Errorf("%q, %v", got, err)
	}
	for text, want := range map[string]string{
		"{}\n{\n}":        "line 2, column 2: the text ends",
		"\"a\u2028b\"":    "the text ends",
		"x\n[[[[[]]]]]\n": ErrTooDeep.Error(),
		"\ufeff{}":        "byte-order mark",
	} {
		if _, err := ParseLines([]byte(text), roomy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestIs(t *testing.T) {
	for _, c := range []struct {
		text      string
		is, isNot any
	}{
		{"8.0", 8, "8"}, {"1", 1.0, true}, {"true", true, 1}, {"false", false, nil}, {"null", nil, false}, {"0", 0, false}, {`""`, "", nil},
		{`"\u0061"`, "a", "b"}, {"-0.0", 0, 1e-300}, {"9007199254740992", 9007199254740992.0, struct{}{}},
		{"[1, 2]", []any{1, 2}, []any{2, 1}}, {"[1]", []any{1}, []any{1, 1}}, {"[]", []any{}, map[string]any{}}, {"{}", map[string]any{}, []any{}},
		{`{"a": null}`, map[string]any{"a": nil}, map[string]any{"b": nil}}, {`{"a": 1}`, map[string]any{"a": 1}, map[string]any{"a": 1, "b": 1}},
	} {
		if v := parse(t, c.text); !v.Is(c.is) || v.Is(c.isNot) {
			t.Errorf("%s: is %v: %v; is %v: %v", c.text, c.is, v.Is(c.is), c.isNot, v.Is(c.isNot))
		}
	}
	if parse(t, "9007199254740993").Is(9007199254740992.0) || parse(t, "{}").Get("a").Is(nil) {
		t.Error("an integer equals its neighbour, or an absent value null")
	}
}

func TestCanonical(t *testing.T) {
	seen := map[string]string{}
	for _, alike := range [][]string{{"1"}, {"1.0", "10e-1"}, {"true"}, {"0.0"}, {"-0.0"}, {"0", "-0"}, {`"1"`, `"\u0031"`}, {"null"}, {"[1,2]"}, {"[12]"}, {"[2,1]"},
		{`{"a":1,"b":[]}`, `{"b": [], "a": 1}`}, {`{"a":1,"c":[]}`}, {"12345678901234567890"}, {"12345678901234567891"}} {
		form := string(parse(t, alike[0]).Canonical(nil))
		if other := string(parse(t, alike[len(alike)-1]).Canonical(nil)); other != form || seen[form] != "" {
			t.Errorf("%q: %s and %s; also of %q", alike, form, other, seen[form])
		}
		seen[form] = alike[0]
	}
}

func TestDescriptions(t *testing.T) {
	v := parse(t, `{"a/~": [0, {"b": []}], "s": "`+strings.Repeat("é", 50)+`", "o": {}}`)
	var got []string
	for _, element := range v.Get("a/~").Elements() {
		got = append(got, element.Get("b").Get("c").Place(), element.Get("b").String())
	}
	got = append(got, v.Place(), v.Get("a/~").String(), v.Get("o").String(), v.Get("s").String())
	if want := `/a~1~0/0/b/c|missing|/a~1~0/1/b/c|an empty array|the top level|an array of 2|an empty object|"` + strings.Repeat("é", 40) + `…"`; strings.Join(got, "|") != want {
		t.Errorf("%q", got)
	}
}

// agrees compares a value with what encoding/json made of the same text.
func agrees(v Value, want any, pointer string) error {
	ok := v.Pointer() == pointer
	switch want := want.(type) {
	case map[string]any:
		ok = ok && v.Kind() == Object && v.Len() == len(want)
		for key, member := range v.Members() {
			if err := agrees(member, want[key], pointer+"/"+escape(key)); err != nil || v.Get(key) != member {
				return fmt.Errorf("%q: %v", key, err)
			}
		}
	case []any:
		ok = ok && v.Kind() == Array && v.Len() == len(want)
		for i, element := range v.Elements() {
			if err := agrees(element, want[i], fmt.Sprint(pointer, "/", i)); err != nil {
				return err
			}
		}
	case json.Number:
		float, _ := want.Float64()
		integer, integral := new(big.Int).SetString(string(want), 10)
		ok = ok && v.Float() == float && v.Integral() == integral && (!integral || v.Integer(new(big.Int)).Cmp(integer) == 0)
	default:
		ok = ok && v.Is(want)
	}
	if !ok {
		return fmt.Errorf("%s is %s at %s, want %v", pointer, v, v.Pointer(), want)
	}
	return nil
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,{"b\n":null}],"c":"\ud83d\ude00","d":true}`, "[[],{}, 123456789012345678901]", "{}\n[1]\r\n", `{"a":1,"a":2}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		limits := Limits{Depth: 20, Values: 10_000}
		if records, err := ParseLines(text, limits); err == nil {
			for record := range records.All() {
				if !json.Valid(bytes.TrimSpace(record.literal(Number))) && record.Kind() == Number || record.Pointer() != "" {
					t.Fatalf("the record at %s", record.Place())
				}
			}
		}
		v, err := Parse(text, limits)
		if err != nil {
			stricter := strings.Contains(err.Error(), "is repeated") || strings.Contains(err.Error(), "too") || strings.Contains(err.Error(), "surrogate") || !utf8.Valid(text)
			if json.Valid(text) && !stricter {
				t.Fatalf("refused: %v", err)
			}
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !json.Valid(text) {
			t.Fatalf("accepted, but: %v", err)
		}
		if err := agrees(v, want, ""); err != nil {
			t.Fatal(err)
		}
	})
}

func TestThePointerOfAMissingMemberIsEscaped(t *testing.T) {
	v, err := Parse([]byte(`{}`), roomy)
	if got := v.Get("a/~b").Pointer(); err != nil || got != "/a~1~0b" {
		t.Error(got, err)
	}
}
