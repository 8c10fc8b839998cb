package universe

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"
)

func instances(text string) (states []string, err error) {
	schema, err := ReadSchema("s.json", []byte(text))
	if err != nil || schema.Size() > 20_000 {
		return nil, err
	}
	for state := range schema.All() {
		if states = append(states, string(state)); len(state) > schema.longest || !json.Valid([]byte(state)) {
			panic(fmt.Sprintf("%s is not JSON of at most %d bytes", state, schema.longest))
		}
	}
	if uint64(len(states)) != schema.Size() {
		panic(fmt.Sprint(len(states), " states, and by formula ", schema.Size()))
	}
	return states, nil
}

const closed = `"type":"object","additionalProperties":false`

var listings = map[string]string{
	`{"type":["null","boolean","null"],"title":"t","x-own":1,"$id":"urn:a"}`:                          `null false true`,
	`{"enum":[1, 1.0, "1", {"a": 1, "b": 2}, {"b":2,"a":1}]}`:                                         `1 "1" {"a":1,"b":2}`,
	`{"enum":[9007199254740993, 9007199254740992]}`:                                                   `9007199254740993 9007199254740992`,
	`{"type":"integer","enum":[1,2.0,2.5,"3"]}`:                                                       `1 2.0`,
	`{"oneOf":[{"const":{}},{` + closed + `,"properties":{"a":{"const":1}},"required":["a"]}]}`:       `{} {"a":1}`,
	`{"enum":[9007199254740993.0,9007199254740992.0,1e400,2E400,10e399,-0.0,0,120,1.2e+2,0.12,-120]}`: `9007199254740993.0 9007199254740992.0 1e400 2E400 -0.0 120 0.12 -120`,
	`{"const":null}`: `null`,
	`{"type":"integer","minimum":-1.5,"exclusiveMaximum":2}`:                                           `-1 0 1`,
	`{"type":"integer","exclusiveMinimum":0,"minimum":-5,"maximum":2.5}`:                               `1 2`,
	`{"type":"array","maxItems":0}`:                                                                    `[]`,
	`{"type":"array","minItems":1,"maxItems":2,"items":{"enum":[0,1]}}`:                                `[0] [1] [0,0] [0,1] [1,0] [1,1]`,
	`{` + closed + `,"properties":{"b":{"const":1},"a":{"const":2},"c":false},"required":["a"]}`:       `{"a":2} {"b":1,"a":2}`,
	`{"$ref":"#/$defs/a~1b%20c/0","$defs":{"a/b c":[{"const":1}]}}`:                                    `1`,
	`{"type":"integer","oneOf":[{"minimum":0,"maximum":0},{"type":"number","minimum":1,"maximum":1}]}`: `0 1`,
}

func TestInstances(t *testing.T) {
	for schema, want := range listings {
		if got, err := instances(schema); strings.Join(got, " ") != want {
			t.Errorf("%s: got %v %v, want %s", schema, got, err, want)
		}
	}
}

var refusals = [][2]string{
	{``, "s.json:1:1: not valid JSON: the file is empty"},
	{"{\n\"enum\": [1,]}", "s.json:2:11: not valid JSON"},
	{`{"enum":[1`, "not valid JSON: unexpected EOF"},
	{`{"a":1,1}`, "s.json:1:8: not valid JSON: object member name must be a string"},
	{`{"enum":[1}`, "s.json:1:11: not valid JSON: invalid character '}'"},
	{`{"enum":[tru]}`, "s.json:1:13: not valid JSON: invalid character ']' in literal true"},
	{`{"const":1,"const":2}`, "s.json:1:12: not valid JSON: duplicate"},
	{`{"const":1} {}`, "something follows the schema"},
	{strings.Repeat("[", 300), "nested more than 200 deep"},
	{`true`, "# is infinite: true allows any value"},
	{`false`, "# has no instances"},
	{`[]`, "# must be a schema"},
	{`{}`, "# is infinite: it allows values of any type"},
	{`{"type":"string"}`, "is infinite: it allows any string"},
	{`{"type":"number","minimum":0,"maximum":1}`, "is infinite: it allows any number"},
	{`{"type":"int"}`, "#/type must be the name of a type"},
	{`{"type":[null]}`, "#/type/0 must be the name of a type"},
	{`{"type":[]}`, "has no instances"},
	{`{"type":"integer","maximum":1}`, "the integer has no minimum"},
	{"{" + closed + `,"properties":{` + "\n" + ` "a/b": {"type":"integer","minimum":1}}}`, "s.json:2:9: #/properties/a~1b is infinite: the integer has no maximum"},
	{`{"type":"integer","minimum":2,"maximum":1}`, "no integer is from 2 to 1"},
	{`{"type":"integer","minimum":"0","maximum":1}`, "#/minimum must be the limit itself"},
	{`{"type":"integer","minimum":0,"maximum":1e999}`, "#/maximum must be the limit itself"},
	{`{"type":"integer","exclusiveMinimum":9223372036854775807,"maximum":1}`, "leaves room within 64 bits"},
	{`{"type":"array","items":{"const":1}}`, "the array has no maxItems"},
	{`{"type":"array","maxItems":1}`, "the array may hold any value"},
	{`{"type":"array","maxItems":1,"items":[{"const":1}]}`, "#/items is not supported"},
	{`{"type":"array","maxItems":1e9,"items":false}`, "#/maxItems must be a whole number from 0 to 4096"},
	{`{"type":"array","minItems":2,"maxItems":1,"items":{"const":1}}`, "it cannot have 2 items"},
	{`{"type":"array","maxItems":1,"items":{"const":1},"uniqueItems":true}`, "#/uniqueItems is not supported"},
	{`{"type":"array","maxItems":4096,"items":{"type":"array","maxItems":4096,"items":{"const":1}}}`, "a state may have 64 KiB"},
	{`{"type":"object"}`, "the object may have any other properties"},
	{`{"type":"object","additionalProperties":{"const":1}}`, "#/additionalProperties is infinite"},
	{`{` + closed + `,"properties":[]}`, "#/properties must be an object"},
	{`{` + closed + `,"required":"a"}`, "#/required must be an array"},
	{`{` + closed + `,"required":["a"]}`, `#/required/0 requires "a"`},
	{`{` + closed + `,"properties":{"a":{"enum":[]}}}`, "#/properties/a has no instances"},
	{`{"enum":1}`, "#/enum must be an array"},
	{`{"enum":[1],"minimum":2}`, "#/minimum is not supported beside enum"},
	{`{"anyOf":[{"const":1}]}`, "#/anyOf is not supported"},
	{`{"oneOf":[{"$id":"urn:b","const":1}]}`, "#/oneOf/0/$id is not supported"},
	{`{"oneOf":[{"const":1.0},{"type":"integer","minimum":0,"maximum":1}]}`, "#/oneOf/1 overlaps alternative 0: both allow 1.0"},
	{`{"oneOf":[{` + closed + `,"properties":{"a":{"const":1}}},{` + closed + `,"properties":{"b":{"const":1}}}]}`, "both allow {}"},
	{`{"$ref":"other.json"}`, "it must point into this file"},
	{`{"$ref":"#/$defs/a"}`, `names "#/$defs/a", which is not in this file`},
	{`{"type":"array","maxItems":1,"items":{"$ref":"#"}}`, "it contains itself"},
	{doubling(40), "a schema may have 10000 parts"},
}

// doubling returns a short schema that has 2^levels parts.
func doubling(levels int) string {
	defs := `"0":false`
	for i := range levels {
		defs += fmt.Sprintf(`,"%d":{"type":"array","maxItems":0,"items":{%s,"properties":{"a":{"$ref":"#/$defs/%[3]d"},"b":{"$ref":"#/$defs/%[3]d"}}}}`, i+1, closed, i)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/%d","$defs":{%s}}`, levels, strings.Replace(defs, "false", `{"const":0}`, 1))
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		if _, err := instances(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.200s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzReadSchema(f *testing.F) {
	for schema := range listings {
		f.Add(schema)
	}
	for _, c := range refusals {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, schema string) {
		if _, err := instances(schema); err != nil && !strings.HasPrefix(err.Error(), "s.json:") {
			t.Errorf("no place: %v", err)
		}
	})
}

var leaves = []string{`null`, `true`, `false`, `0`, `1`, `2`, `"a"`, `[]`, `[0]`, `{}`, `{"a":0}`, `{"a":1,"b":null}`}

// drawSchema returns a random schema, and adds the alternatives of each oneOf in it to branches.
func drawSchema(t *rapid.T, depth int, branches *[][]string) string {
	small := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
	inner := func() string { return drawSchema(t, depth-1, branches) }
	switch least := small(1); small(2 + 4*min(depth, 1)) {
	case 0:
		return `{"enum":[` + strings.Join(rapid.SliceOfN(rapid.SampledFrom(leaves), 1, 3).Draw(t, "enum"), ",") + `]}`
	case 1:
		return fmt.Sprintf(`{"type":"integer","minimum":%d,"maximum":%d}`, least, least+small(1))
	case 2:
		return []string{`{"type":"null"}`, `{"type":["boolean"]}`}[least]
	case 3:
		return fmt.Sprintf(`{"type":"array","minItems":%d,"maxItems":%d,"items":%s}`, least, least+small(1), inner())
	case 4:
		return fmt.Sprintf(`{%s,"properties":{"a":%s,"b":%s},"required":%s}`, closed, inner(), inner(), []string{`[]`, `["a"]`, `["b"]`, `["a","b"]`}[small(3)])
	}
	pair := []string{inner(), inner()}
	*branches = append(*branches, pair)
	return `{"oneOf":[` + strings.Join(pair, ",") + `]}`
}

// validator is another implementation of JSON Schema.
func validator(t *rapid.T, schema string) func(string) bool {
	read := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:s", read(schema)); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("urn:s")
	return func(instance string) bool { return compiled.Validate(read(instance)) == nil }
}

func TestAgainstAValidator(t *testing.T) {
	canonical := func(text string) string {
		n, _ := parse("", []byte(text))
		return n.canonical()
	}
	rapid.Check(t, func(t *rapid.T) {
		var branches [][]string
		schema := drawSchema(t, 2, &branches)
		states, err := instances(schema)
		if err != nil {
			_, witness, _ := strings.Cut(err.Error(), "both allow ")
			if witness == "" || !slices.ContainsFunc(branches, func(pair []string) bool { return validator(t, pair[0])(witness) && validator(t, pair[1])(witness) }) {
				t.Fatalf("%s: %v", schema, err)
			}
			return
		}
		valid, listed := validator(t, schema), map[string]bool{}
		for _, state := range states {
			if !valid(state) || listed[canonical(state)] {
				t.Fatalf("%s: %s is no instance, or is listed twice", schema, state)
			}
			listed[canonical(state)] = true
		}
		others, _ := instances(drawSchema(t, 2, &branches))
		for _, other := range slices.Concat(others, leaves) {
			if states != nil && valid(other) != listed[canonical(other)] {
				t.Fatalf("%s: %s is left out", schema, other)
			}
		}
	})
}
