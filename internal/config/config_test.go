package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

const sample = `version = 1

[sweep]
ops = ["refusal", "-refusal.pass"]
min_score = 0.99
helpers = ["validator.fail"]
skip = "TestSlow|TestNetwork"
timeout = "30s"
max_memory = "2GiB"
test_args = ["-race", "-run", ""]

[[floor]]
path = "auth"
min_score = 1

[[exclude]]
file = "auth/verify.go"
fragment = """unreadable
artifact"""
matches = 2
reason = "größe was checked"
operator = "compare"

[[mutant]]
invariant = "only admins approve"
file = 'auth\verify.go'
find = """ && a
b"""
replace = ""
`

// checkout returns a folder with the given files and a .git, which stops the search for the root there.
func checkout(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, map[string]string{".git/HEAD": ""})
	write(t, dir, files)
	return dir
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	return Load(checkout(t, map[string]string{FileName: text, "auth/verify.go": ""}))
}

func wantMistake(t *testing.T, err error, start, hint string) {
	t.Helper()
	mistake, ok := errors.AsType[*usage.Error](err)
	if !ok || !strings.HasPrefix(mistake.Message, start) || !strings.Contains(mistake.Hint, hint) {
		t.Errorf("got %#v\nwant a usage error that starts with %q and hints at %q", err, start, hint)
	}
}

func TestEveryKey(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            sample,
		"BOM":              "\ufeff" + sample,
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(sample),
		"no version":       strings.Replace(sample, "version = 1", "", 1),
		"Windows paths":    strings.NewReplacer(`"auth/verify.go"`, `'.\auth\verify.go'`, `"auth"`, `"./auth/"`).Replace(sample),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := load(t, text)
			if err != nil {
				t.Fatal(err)
			}
			want := &Config{
				Root: got.Root,
				Sweep: Sweep{
					Ops: []string{"refusal", "-refusal.pass"}, OpsPlace: "naysay.toml:4:1", MinScore: new(0.99),
					Helpers: []string{"validator.fail"}, HelpersPlace: "naysay.toml:6:1", Skip: "TestSlow|TestNetwork",
					Timeout: 30 * time.Second, MaxMemory: 2 << 30, TestArgs: []string{"-race", "-run", ""},
				},
				Floors:   []Floor{{"auth", 1, "naysay.toml:12:1"}},
				Excludes: []Exclude{{"", "auth/verify.go", "unreadable\nartifact", 2, "größe was checked", "naysay.toml:16:1", "compare"}},
				Mutants:  []Declared{{"only admins approve", "auth/verify.go", " && a\nb", "", "naysay.toml:24:1"}},
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestDottedKeysAndInlineTables(t *testing.T) {
	got, err := load(t, "sweep.min_score = 0\nfloor = [\n  {path = '.', min_score = 0.5},\n  {path = 'auth', min_score = 1},\n]\n")
	if err != nil {
		t.Fatal(err)
	}
	want := &Config{
		Root: got.Root, Sweep: Sweep{MinScore: new(0.0)},
		Floors: []Floor{{".", 0.5, "naysay.toml:3:3"}, {"auth", 1, "naysay.toml:4:3"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestNothingIsRequired(t *testing.T) {
	for _, files := range []map[string]string{nil, {FileName: ""}, {FileName: "# later\n[sweep]\n"}} {
		dir := checkout(t, files)
		if got, err := Load(dir); err != nil || !reflect.DeepEqual(got, &Config{Root: dir}) {
			t.Errorf("%q: got %+v, %v", files, got, err)
		}
	}
}

const exclude = "[[exclude]]\nfile = 'a.go'\nfragment = 'x'\nmatches = 1\nreason = 'why'\n"

const declared = "[[mutant]]\ninvariant = 'i'\nfile = 'a.go'\nfind = 'x'\nreplace = 'y'\n"

// mistakes lists bad configs with their error messages, less the file's name.
var mistakes = []struct{ text, message, hint string }{
	{"[sweep\n", "1:7: not valid TOML", ""},
	{"[sweep]\nskip = 'a'\nskip = 'b'", "3:1: not valid TOML", ""},
	{"[sweep]\nskip = \"\\d\"", "2:9: not valid TOML", "single quotes"},
	{"version =\u00a01", "1:10: not valid TOML: unexpected character U+00A0", "no-break spaces"},
	{"[sweep]\nskip = “a”", "2:8: not valid TOML: unexpected character U+201C", "curly quotes"},
	{"v\x00e\x00", "1:2: the file has NUL bytes, so it is UTF-16", "UTF-8"},
	{"\n# gr\xf6\xdfe", "2:5: the byte 0xf6 is not UTF-8", "UTF-8"},
	{"# a\rversion = 1", "1:4: a carriage return", "CRLF"},

	{"shiny = true\nversion = 2", "2:1: version 2 needs a newer naysay", "upgrade"},
	{"version = 0", "1:1: there is no version 0", "version = 1"},
	{"version = '1'", `1:1: version must be a whole number, not the string "1"`, ""},
	{"version = 1.0", "1:1: version must be a whole number, not the decimal number 1", ""},

	{"[sweep]\n  timout = '1s'\nzzz = 1\naaa = 1", `2:3: unknown key "timout"`, `did you mean "timeout"?`},
	{"[sweep]\nmin_score = 1\nMin_Score = 0", `3:1: unknown key "Min_Score"`, `did you mean "min_score"?`},
	{"[sweep]\nmin-score = 1", `2:1: unknown key "min-score"`, `did you mean "min_score"?`},
	{"[ Sweep ]", `1:1: unknown key "Sweep"`, `did you mean "sweep"?`},
	{"[sweep.colour]", `1:1: unknown key "colour"`, "choose from helpers"},
	{"min_score = 1", `1:1: unknown key "min_score" outside a table`, "[sweep]"},
	{exclude + "[[exclude]]\nreson = 'x'", `7:1: unknown key "reson"`, `"reason"`},
	{exclude + exclude + "[exclude.more]", `11:1: unknown key "more"`, ""},
	{"floor = [{pth = 'a'}]", `1:11: unknown key "pth"`, `"path"`},

	{"[[sweep]]", "1:3: sweep must be a table, not a list", ""},
	{"[exclude]", "1:1: exclude must be a list of tables, each headed [[exclude]], not a table", ""},
	{"floor = [1]", "1:10: each entry of floor must be a table, not the number 1", ""},
	{"[sweep]\nops = 'refusal'", "2:1: ops must be a list of strings, not the string", ""},
	{"[sweep]\nops = ['a', true]", "2:13: each entry of ops must be a string, not true", ""},
	{"[sweep]\nops = []", "2:1: ops is empty", "default"},
	{"[sweep]\nhelpers = [' ']", "2:12: each entry of helpers must not be blank", ""},
	{"[sweep]\ntest_args = [['-race']]", "2:1: each entry of test_args must be a string, not a list", ""},
	{"[sweep]\nmin_score = 99", "2:1: min_score must be from 0 to 1, not 99", "0.9 for 90%"},
	{"[sweep]\nmin_score = -0.1", "2:1: min_score must be from 0 to 1, not -0.1", ""},
	{"[sweep]\nmin_score = nan", "2:1: min_score must be from 0 to 1, not NaN", ""},
	{"[sweep]\nmin_score = '90%'", "2:1: min_score must be a number", ""},
	{"[sweep]\nskip = 'a('", "2:1: skip is not a regular expression: missing closing )", ""},
	{"[sweep]\nskip = 1", "2:1: skip must be a string", ""},
	{"[sweep]\ntimeout = 00:00:30", `2:1: timeout must be a string such as "30s", not a date or a time`, ""},
	{"[sweep]\ntimeout = '30'", `2:1: timeout must be a positive duration, not "30"`, "30s"},
	{"[sweep]\ntimeout = '0s'", `2:1: timeout must be a positive duration`, ""},
	{"[sweep]\nmax_memory = 512", `2:1: max_memory must be a string such as "2GiB"`, ""},
	{"[sweep]\nmax_memory = 'lots'", `2:1: max_memory: "lots" is not a size`, "512MiB"},

	{"[[floor]]\npath = 'auth'", `1:1: [[floor]] lacks the key "min_score"`, ""},
	{"[[floor]]\nmin_score = 1", `1:1: [[floor]] lacks the key "path"`, ""},
	{"[[floor]]\npath = 'auth'\nmin_score = 2", "3:1: min_score must be from 0 to 1", ""},
	{"[[floor]]\npath = 'auth/...'\nmin_score = 1", `1:1: the floor's path "auth/..." does not exist`, "wildcards"},
	{"[[floor]]\npath = 'auth/Verify.go'\nmin_score = 1", `1:1: the floor's path has "Verify.go" where the disk has "verify.go"`, "case"},
	{"[[floor]]\npath = 'auth'\nmin_score = 1\n[[floor]]\npath = './auth'\nmin_score = 0", `4:1: "auth" already has a floor, at naysay.toml:1:1`, ""},

	{strings.Replace(exclude, "file", "#", 1), `1:1: [[exclude]] lacks the key "file"`, "file, fragment, matches, reason"},
	{strings.Replace(exclude, "fragment", "#", 1), `1:1: [[exclude]] lacks the key "fragment"`, ""},
	{strings.Replace(exclude, "matches", "#", 1), `1:1: [[exclude]] lacks the key "matches"`, ""},
	{exclude + strings.Replace(exclude, "reason", "#", 1), `6:1: [[exclude]] lacks the key "reason"`, ""},
	{"[[exclude]]\nreason = \" \\t\"", "2:1: reason must not be blank", ""},
	{"[[exclude]]\nfragment = ''", "2:1: fragment must not be blank", ""},
	{"[[exclude]]\nfile = ''", "2:1: file must not be blank", ""},
	{"[[exclude]]\nmatches = 0", "2:1: matches must be at least 1, not 0", ""},
	{"[[exclude]]\nmatches = 1.5", "2:1: matches must be a whole number", ""},
	{"[[exclude]]\nfile = '/src/a.go'", "2:1: file must be relative", "naysay.toml"},
	{"[[exclude]]\nfile = 'C:\\src\\a.go'", "2:1: file must be relative", ""},
	{"[[exclude]]\nfile = '~/a.go'", "2:1: file must be relative", ""},
	{"[[exclude]]\nfile = 'a/../../a.go'", `2:1: file "a/../../a.go" leaves the folder`, ""},
	{"[[floor]]\npath = '..'", `2:1: path ".." leaves the folder`, ""},
	{"[[exclude]]\nfile = \"auth\\token.go\"", `2:1: file "auth\token.go" holds a control character`, "forward slashes"},
	{"[[exclude]]\noperator = ' '", "2:1: operator must not be blank", ""},
	{"[[exclude]]\noperator = ['compare']", "2:1: operator must be a string, not a list", ""},

	{strings.Replace(declared, "invariant", "#", 1), `1:1: [[mutant]] lacks the key "invariant"`, "file, find, invariant, replace"},
	{strings.Replace(declared, "file", "#", 1), `1:1: [[mutant]] lacks the key "file"`, ""},
	{strings.Replace(declared, "find", "#", 1), `1:1: [[mutant]] lacks the key "find"`, ""},
	{declared + strings.Replace(declared, "replace", "#", 1), `6:1: [[mutant]] lacks the key "replace"`, ""},
	{"[mutant]", "1:1: mutant must be a list of tables, each headed [[mutant]], not a table", ""},
	{"[[mutant]]\ninvariant = ''", "2:1: invariant must not be blank", ""},
	{"[[mutant]]\nfind = ''", "2:1: find must not be blank", ""},
	{"[[mutant]]\nreplace = true", "2:1: replace must be a string, not true", ""},
	{"[[mutant]]\nfile = '../a.go'", `2:1: file "../a.go" leaves the folder`, ""},
}

func TestMistakes(t *testing.T) {
	for _, test := range mistakes {
		t.Run(test.message, func(t *testing.T) {
			_, err := load(t, test.text)
			wantMistake(t, err, "naysay.toml:"+test.message, test.hint)
		})
	}
}

func TestFloorCovers(t *testing.T) {
	for _, test := range []struct {
		path, file string
		want       bool
	}{
		{"auth", "auth/a.go", true},
		{"auth", "auth/deep/a.go", true},
		{"auth", "author/a.go", false},
		{"auth/a.go", "auth/a.go", true},
		{"auth/a.go", "auth/b.go", false},
		{".", "auth/a.go", true},
		{".", "../other/a.go", false},
	} {
		if got := (Floor{Path: test.path}).Covers(test.file); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for _, test := range mistakes {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var config *Config
		text, err := textfile.Clean(FileName, []byte(input))
		if err == nil {
			config, err = parse(FileName, text)
		}
		if err != nil {
			wantMistake(t, err, FileName+":", "")
			return
		}
		if score := config.Sweep.MinScore; score != nil && (*score < 0 || *score > 1) {
			t.Errorf("accepted the score %v", *score)
		}
		for _, e := range config.Excludes {
			if e.Matches < 1 || strings.TrimSpace(e.Reason) == "" || e.File == "" || e.File[0] == '/' || strings.HasPrefix(e.File, "../") {
				t.Errorf("accepted %+v", e)
			}
		}
	})
}
