package document

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func jwt(header, payload string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(header)) + "." + base64.RawURLEncoding.EncodeToString([]byte(payload)) + ".c2ln\n"
}

var samples = map[string]string{
	"a.JSON":  "{ \"a\" : [1, {\"b/~\": null}, []],\n\t\"é\": \"x\\n\", \"t\": true }\n",
	"a.jsonl": "{\"a\": 1}\n\n{\"a\": [2.5]}\n",
	"a.csv":   "id,note,ok\n1,\"a, \"\"b\"\"\nc\",true\n2,,false\n",
	"a.tsv":   "id\tnote\né\tx",
	"token":   jwt(`{"alg":"HS256"}`, `{"exp": 5, "aud": ["a"]}`),
	"a.yaml": `# a comment
name: é plain  # another
quoted: "a # b"
single: 'it''s'
empty:
base: &base
  n: 0x10
level:
- 1
- k: v
  j: [1, "two", {x: y}, ]
- - inner
text: |
  one

  two
long: over
  two lines
last: {}
`,
	"b.yml": "---\na: 1\n---\n- x\n-\n",
}

// tree prints a node's content with one node replaced, or left out if the replacement is "".
func tree(n, edited *Node, literal string) string {
	if n == edited {
		return literal
	}
	if n.Kind < Array {
		return n.Literal()
	}
	var parts []string
	for _, child := range n.Children {
		if part := tree(child, edited, literal); part != "" && n.Kind == Object {
			parts = append(parts, Quote(child.Key)+":"+part)
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	return map[Kind]string{Array: "[", Object: "{"}[n.Kind] + strings.Join(parts, ",") + map[Kind]string{Array: "]", Object: "}"}[n.Kind]
}

func TestTrees(t *testing.T) {
	for name, want := range map[string]string{
		"a.JSON":  `json {"a":[1,{"b/~":null},[]],"é":"x\n","t":true}`,
		"a.jsonl": `jsonl [{"a":1},{"a":[2.5]}]`,
		"a.csv":   `csv [{"id":1,"note":"a, \"b\"\nc","ok":true},{"id":2,"note":"","ok":false}]`,
		"a.tsv":   `csv [{"id":"é","note":"x"}]`,
		"token":   `jwt {"header":{"alg":"HS256"},"payload":{"exp":5,"aud":["a"]},"signature":"c2ln"}`,
		"a.yaml":  `yaml {"name":"é plain","quoted":"a # b","single":"it's","empty":null,"base":{"n":16},"level":[1,{"k":"v","j":[1,"two",{"x":"y"}]},["inner"]],"text":"one\n\ntwo\n","long":"over two lines","last":{}}`,
		"b.yml":   `yaml [{"a":1},["x",null]]`,
	} {
		d, err := Read(name, []byte(samples[name]))
		if err != nil {
			t.Fatal(name, err)
		}
		if got := string(d.Format) + " " + tree(d.Root, nil, ""); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	d, _ := Read("a.json", []byte(samples["a.JSON"]))
	if n := d.At(strings.Index(samples["a.JSON"], "null")); n.Pointer() != "/a/1/b~1~0" || n.Shape() != "/a/*/b~1~0" || n.Parent.Name() != "a" || n.In(d) != n || d.At(len(d.Text)-1) != nil {
		t.Errorf("%s %s", n.Pointer(), n.Shape())
	}
	if text, _ := unwrap([]byte(samples["token"])); string(wrap(text)) != samples["token"] {
		t.Error("a token does not come back")
	}
}

// For each kind of file, however an editor saved it, each edit changes one node and no other.
func TestAnEditChangesOneNode(t *testing.T) {
	for name, plain := range samples {
		for _, text := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
			d, err := Read(name, []byte(text))
			if name == "token" && text != plain {
				continue // with a byte-order mark it is not a valid JWT
			}
			if err != nil {
				t.Fatal(name, err)
			}
			check := func(s Splice, want string) {
				t.Helper()
				after, err := Parse(d.Format, Apply(d.Text, s))
				if err != nil || tree(after.Root, nil, "") != want {
					t.Errorf("%s: %v: %v\n%s\nwant %s", name, s, err, Apply(d.Text, s), want)
				}
			}
			for _, s := range d.Reformats() {
				check(s, tree(d.Root, nil, ""))
			}
			for n := range d.Root.All() {
				for _, literal := range []string{`"word"`, `"a, \"b\": #"`, "7"} {
					if !n.Fixed && !(d.Format == JWT && n.bare && literal == "7") {
						check(d.Set(n, literal), tree(d.Root, n, literal))
					}
				}
				if !d.Removable(n) || n.Parent.Fixed && len(n.Parent.Children) < 3 && d.Format != Lines && name != "a.csv" {
					continue
				}
				check(d.Remove(n), tree(d.Root, n, ""))
				if twice := tree(n, nil, ""); n.Parent.Kind == Array {
					check(d.Before(n, d.Entry(n)), tree(d.Root, n, twice+","+twice))
					check(d.After(n, d.Entry(n)), tree(d.Root, n, twice+","+twice))
				}
			}
		}
	}
}

func TestWhatIsNotItsFormatIsOpaque(t *testing.T) {
	for name, c := range map[string][2]string{
		"a.json": {"{\n,", "line 2"}, "t.jwt": {"\ufeffe30.e30.AA", "byte-order mark"}, "b.json": {"{} x", "more text follows"}, "c.json": {"\xff\xfe{\x00", "UTF-16"}, "d.json": {strings.Repeat("[", 600), "more than 500 levels"},
		"a.jsonl": {"\n", "it is empty"}, "a.csv": {"a\n\"open", "quote"}, "a.yaml": {"a: [", "yaml: "}, "b.yaml": {"{a, b}", "line 1: its layout"},
		"e.json": {"[1}", "invalid character '}'"}, "f.json": {"{1:2}", "member name must be a string"}, "d.yaml": {"a:\n  b: !!str\n", "line 3: its layout"},
		"e.yaml": {"? a\n", "its layout"}, "f.yaml": {"[a: b]", "line 1: its layout"},
		"c.yaml": {strings.Repeat("[", 600) + strings.Repeat("]", 600), "more than 500 levels"}, "notes": {"12\n", "<nil>"},
	} {
		if d, err := Read(name, []byte(c[0])); d.Format != Opaque || !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%s: %s, %v", name, d.Format, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for format, valid := range map[Format]func([]byte) bool{
			JSON: json.Valid, Lines: nil, CSV: nil, JWT: nil,
			YAML: func(text []byte) bool { return yaml.Unmarshal(text, new(yaml.Node)) == nil },
		} {
			d, err := Parse(format, []byte(text))
			if err != nil {
				continue
			}
			if valid != nil && !valid([]byte(strings.TrimPrefix(text, "\ufeff"))) {
				t.Fatalf("%s: accepted what is not", format)
			}
			for n := range d.Root.All() {
				if n.Outer > n.Start || n.Start > n.End || n.End > len(text) || n.Index > 0 && n.Parent.Children[n.Index-1].End > n.Outer {
					t.Fatalf("%s: %s spans %d %d %d", format, n.Pointer(), n.Outer, n.Start, n.End)
				}
				if Apply(d.Text, d.Set(n, "1")); d.Removable(n) {
					Apply(d.Text, d.Remove(n))
				}
			}
		}
	})
}

func TestParseNamesTheFirstFault(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON, "x", "invalid character 'x'"},
		{JSON, strings.Repeat("[", maxDepth) + "{1:2}", "member name must be a string"},
		{Lines, "1\n[\n2\n", "unexpected EOF"},
		{YAML, "[a:\n  b]", "line 1: its layout"},
		{YAML, "[a\n  b, c]\n", "line 3: its layout"},
		{YAML, "a: |\r  x\rb: 1\r", "line 1: its layout"},
		{JWT, "{}" + partition + "{}", "a JWT has three parts"},
		{JWT, "{} x" + partition + "{}" + partition, "more text follows"},
	} {
		if d, err := Parse(c.format, []byte(c.text)); d != nil || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Fatalf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}
