package gotool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/usage"
)

var words = strings.Fields

var argCases = []struct {
	goflags, args string
	want          Args
}{
	{"", "", Args{}},
	{"", "-race --short -v=false -count 2", Args{Build: words("-race=true"), Test: words("-test.short=true -test.v=false -test.count=2")}},
	{"", "-run A -test.run=B -skip -C -timeout 1s", Args{Run: "B", Skip: "-C", Timeout: "1s"}},
	{"", "-tags x -tags b,a", Args{Build: words("-tags=x -tags=b,a"), Tags: words("a b")}},
	{"", "-p 1 -ldflags=-s", Args{Build: words("-p=1 -ldflags=-s"), Serial: true, OwnLinkFlags: true}},
	{"", "-cover -coverprofile c.out -json -vet=off", Args{}},
	{"", "-update -golden dir -size=1 -short -last", Args{Test: words("-update -golden dir -size=1 -test.short=true -last")}},
	{"", "-test.race", Args{Test: words("-test.race")}},
	{"", "-v -args -c word", Args{Test: words("-test.v=true"), Rest: words("-c word")}},
	{"", "-update -- -c word", Args{Test: words("-update"), Rest: words("-- -c word")}},
	{"-mod=mod -overlay=o.json -tags=a -short -p=1", "", Args{Test: words("-test.short=true"), Tags: words("a"), Serial: true}},
	{"-tags=a -run=A -p=1", "-tags= -run B -p 2", Args{Build: words("-tags= -p=2"), Run: "B"}},
	{`'-exec=env "A=b c"' "-tags=b a"`, "", Args{Exec: []string{"env", "A=b c"}, Tags: words("a b")}},
}

func TestParseArgs(t *testing.T) {
	for _, c := range argCases {
		c.want.Timeout = cmp.Or(c.want.Timeout, "10m0s")
		got, err := ParseArgs(c.goflags, words(c.args))
		if err != nil || fmt.Sprintf("%q", got.fields()) != fmt.Sprintf("%q", c.want.fields()) {
			t.Errorf("%q, %q:\n got %+v, %v\nwant %+v", c.goflags, c.args, got, err, c.want)
		}
	}
}

// fields lets a nil list compare equal to an empty one.
func (a Args) fields() [][]string {
	return [][]string{a.Build, a.Test, a.Rest, a.Exec, a.Tags, {a.Run, a.Skip, a.Timeout, fmt.Sprint(a.Serial, a.OwnLinkFlags)}}
}

func TestParseArgsRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"./...":         `"./..." is not a flag`,
		"-short true":   `"true" is not a flag`,
		"-own=1 word":   `"word" is not a flag`,
		"-":             `"-" is not a flag`,
		"---race":       `"---race" is not a flag`,
		"-=x":           `"-=x" is not a flag`,
		"-c":            "-c cannot be used",
		"-test.list .":  "-list cannot be used",
		"--overlay=o":   "-overlay cannot be used",
		"-v -run":       "-run needs a value",
		"-tags":         "-tags needs a value",
		"-coverprofile": "-coverprofile needs a value",
	} {
		_, err := ParseArgs("", words(args))
		if _, ok := errors.AsType[*usage.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func FuzzParseArgs(f *testing.F) {
	for _, c := range argCases {
		f.Add(c.goflags, c.args)
	}
	f.Fuzz(func(t *testing.T, goflags, args string) {
		a, err := ParseArgs(goflags, words(args))
		if _, ok := errors.AsType[*usage.Error](err); err != nil && !ok {
			t.Fatalf("%v is no usage error", err)
		}
		again, err := ParseArgs("", a.Build)
		if err != nil || !slices.Equal(again.Build, a.Build) || again.Test != nil {
			t.Errorf("the build flags %q read back as %+v, %v", a.Build, again, err)
		}
		if slices.Contains(a.Test, "--") || slices.Contains(a.Test, "-") {
			t.Errorf("%q would hide the flags that naysay adds", a.Test)
		}
	})
}

var splitCases = map[string][]string{
	" \t\r\n":         nil,
	" a\tb\n":         {"a", "b"},
	`"a b" 'c "d' ""`: {"a b", `c "d`, ""},
	`a"b c"`:          {`a"b`, `c"`},
	`"a\" b`:          {`a\`, "b"},
	`'open end`:       {"open end"},
}

func TestSplitQuoted(t *testing.T) {
	for s, want := range splitCases {
		if got := SplitQuoted(s); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func FuzzSplitQuoted(f *testing.F) {
	for s := range splitCases {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		split, joined := SplitQuoted(s), ""
		for _, word := range split {
			switch {
			case !strings.Contains(word, `"`):
				word = `"` + word + `"`
			case !strings.Contains(word, `'`):
				word = `'` + word + `'`
			}
			joined += word + " "
		}
		if again := SplitQuoted(joined); !slices.Equal(again, split) {
			t.Errorf("%q, quoted again, splits into %q", split, again)
		}
	})
}
