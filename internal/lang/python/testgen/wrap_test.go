package testgen

import "testing"

func TestWrapBreaksLinesAsBlackDoes(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"short", `f(a, b)`, `f(a, b)`},
		{"the arguments fit on a line", `result = decode(token, "secret")`, "result = decode(\n    token, \"secret\"\n)"},
		{"one argument a line", `decode(a_long_token, "a, b (c", leeway=10)`, "decode(\n    a_long_token,\n    \"a, b (c\",\n    leeway=10,\n)"},
		{"a literal's elements never share a line", `claims_of_user = {"a": 1, "b": 2}`, "claims_of_user = {\n    \"a\": 1,\n    \"b\": 2,\n}"},
		{"joined if it now fits", "f(\n    a, b\n)", "f(a, b)"},
		{"a last comma keeps the breaks", "f(\n    a,\n)", "f(\n    a,\n)"},
	} {
		if got := wrap(c.text, 30, "    "); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}
