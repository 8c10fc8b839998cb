package config

import (
	"reflect"
	"strings"
	"testing"
)

const (
	tests   = "[[detector]]\nname = 'unit'\nkind = 'tests'\n"
	refuses = "[[detector]]\nname = 'corpus'\nkind = 'refuses'\ncommand = ['v', '--in={}']\ninputs = 'bad/*'\n"
	rule    = "[[rule]]\nname = 'deny'\nfiles = '*.conf'\nmatch = '^deny (?P<who>.*)$'\n"
)

func TestDetectorsRulesAndPython(t *testing.T) {
	got, err := load(t, tests+refuses+`valid = ['./a', 'b\**']
refuse_codes = [2, 3]
[[detector]]
name = 'e2e'
kind = 'tests'
build = './cmd/v'
command = ['{bin}']
[sweep]
include = 'ci'
[python]
interpreter = './python'
runner = 'unittest'
test_args = ['-b']
`+rule+"replace = '$$x ${who} $1 $0'")
	if err != nil {
		t.Fatal(err)
	}
	want := &Config{
		Root:   got.Root,
		Sweep:  Sweep{Include: []string{"ci"}, IncludePlace: "naysay.toml:17:1"},
		Python: Python{"./python", "naysay.toml:19:1", "unittest", []string{"-b"}},
		Detectors: []Detector{
			{Name: "unit", Kind: Tests, Place: "naysay.toml:1:1"},
			{"corpus", Refuses, []string{"v", "--in={}"}, []string{"bad/*"}, []string{"a", "b/**"}, "", "", "", "", []int{0}, []int{2, 3}, "naysay.toml:4:1"},
			{Name: "e2e", Kind: Tests, Command: []string{"{bin}"}, Build: "./cmd/v", Place: "naysay.toml:11:1"},
		},
		Rules: []Rule{{"deny", []string{"*.conf"}, got.Rules[0].Match, "$$x ${who} $1 $0", "naysay.toml:22:1"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if !got.Rules[0].Match.MatchString("a\ndeny all\nb") {
		t.Error("match is not in multi-line mode")
	}
}

func TestMistakesInDetectorsRulesAndPython(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(refuses, old, new, 1) }
	for _, test := range []struct{ text, message, hint string }{
		{"detector = []", "1:1: detector is empty", "default"},
		{edit("name", "#"), `1:1: [[detector]] lacks the key "name"`, "kind, name"},
		{edit("kind", "#"), `1:1: [[detector]] lacks the key "kind"`, ""},
		{edit("command", "#"), `1:1: [[detector]] lacks the key "command"`, "needs command and inputs"},
		{edit("inputs", "#"), `1:1: [[detector]] lacks the key "inputs"`, ""},
		{edit("refuses", "refuse"), `3:1: unknown kind "refuse"`, `"refuses"`},
		{edit("{}", "x"), "4:1: command has no {}", "path"},
		{edit("['v', '--in={}']", "'v {}'"), "4:1: command must be a list of arguments", "write a list"},
		{edit("'v'", "''"), "4:1: command names no program", ""},
		{edit("'v'", "'{bin}'"), "4:1: command has {bin}, but nothing is built", "build ="},
		{edit("bad/*", "bad/["), `5:1: inputs "bad/[" is not a glob`, "[[]"},
		{edit("bad/*", "../*"), `5:1: inputs "../*" leaves the folder`, ""},
		{edit("'bad/*'", "[]"), "5:1: inputs is empty", ""},
		{edit("'bad/*'", "1"), "5:1: inputs must be a string or a list of strings", ""},
		{edit("refuses", "accepts") + "valid = 'a'", `6:1: valid does not apply to the kind "accepts"`, "inputs"},
		{refuses + refuses, `6:1: the name "corpus" is taken, at naysay.toml:1:1`, ""},
		{refuses + "build = './v'", "6:1: command has no {bin}", "{bin}"},
		{refuses + "build = './...'", "6:1: build must be one Go package", "./cmd/verify"},
		{refuses + "accept_codes = [1]", "6:1: exit status 1 would both accept and refuse", "unless set"},
		{refuses + "refuse_codes = [0]", "6:1: exit status 0 would both", ""},
		{refuses + "refuse_codes = [126]", "6:17: exit status 126 is how a shell", "crash"},
		{refuses + "accept_codes = [127]", "6:17: exit status 127 is how a shell", ""},
		{refuses + "refuse_codes = [256]", "6:17: each entry of refuse_codes must be from 0 to 255", ""},
		{refuses + "refuse_codes = []", "6:1: refuse_codes is empty", "default"},
		{tests + "inputs = 'a'", `4:1: inputs does not apply to the kind "tests"`, "refuses"},
		{tests + "command = ['t', '{}']", `4:1: command has {}, but the kind "tests" has no inputs`, ""},
		{tests + strings.Replace(tests, "unit", "more", 1), "4:1: the project's own tests are already a detector, at naysay.toml:1:1", "command"},

		{rule, `1:1: [[rule]] lacks the key "replace"`, "files, match, name, replace"},
		{rule + "replace = ''\n" + rule + "replace = ''", `6:1: the name "deny" is taken`, ""},
		{rule + "replace = '$2'", "5:1: replace has $2, but match has no such group", "$$"},
		{rule + "replace = '$1x'", "5:1: replace has $1x,", "${1}x"},
		{rule + "replace = '${HOME}'", "5:1: replace has ${HOME},", ""},
		{"[[rule]]\nmatch = 'a('", "2:1: match is not a regular expression", ""},
		{"[[rule]]\nmatch = ''", "2:1: match must not be blank", ""},
		{"[[rule]]\nmatch = \"\\bx\"", "2:1: match holds a backspace", "single quotes"},

		{"runner = 'pytest'", `1:1: unknown key "runner" outside a table`, "[python]"},
		{"[python]\nrunner = 'nose'", `2:1: unknown runner "nose"`, "pytest, unittest"},
		{"[python]\ninterpreter = '~/python'", `2:1: interpreter "~/python" starts with ~`, "whole path"},
		{"[python]\ninterpreter = \"env\\bin\"", `2:1: interpreter "env\bin" holds a control character`, ""},
	} {
		_, err := load(t, test.text)
		wantMistake(t, err, "naysay.toml:"+test.message, test.hint)
	}
}

func TestAFolderIsExcludedWithAReason(t *testing.T) {
	got, err := load(t, "[[exclude]]\nfolder = 'examples/'\nreason = 'demos'")
	if err != nil || !got.Excludes[0].HoldsFile("examples/a/b.go") || got.Excludes[0].HoldsFile("examples.go") {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"folder = 'a'": `lacks the key "reason"`, "folder = '.'\nreason = 'r'": "folder is the whole project", "folder = 'a'\nreason = 'r'\nmatches = 1": `unknown key "matches"`,
	} {
		if _, err := load(t, "[[exclude]]\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
