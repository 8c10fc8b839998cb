package catalog

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/naysay/naysay/internal/mutant"
)

// readers returns the languages whose finders name each list in their source.
func readers(t *testing.T) map[string][]string {
	use := regexp.MustCompile(`(?:CATALOG\[|catalog\.(?:Go|Shell)\()"([^"]*)"`)
	found := map[string][]string{"frameworks.unread": {"go", "python", "javascript"}} // package lang reads it for them
	for language, dir := range map[string]string{"go": "golang", "python": "python", "javascript": "javascript", "shell": "shell"} {
		err := filepath.WalkDir(filepath.Join("..", dir), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			source, err := os.ReadFile(path)
			for _, match := range use.FindAllStringSubmatch(string(source), -1) {
				found[match[1]] = append(found[match[1]], language)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestListsAndFindersAgree(t *testing.T) {
	read := readers(t)
	for name, languages := range read {
		if tables()[name] == nil {
			t.Errorf("the %s finder reads %s, which does not exist", languages[0], name)
		}
	}
	for name, table := range tables() {
		if read[name] == nil {
			t.Errorf("no finder reads %s", name)
		}
		for key, value := range table {
			if key != "all" && !slices.Contains(read[name], key) {
				t.Errorf("%s has entries for %q, but no finder of that name reads it", name, key)
			}
			values, ok := value.(map[string]any)
			if !ok {
				values = map[string]any{"": value}
			}
			for _, v := range values {
				if text, _ := v.(string); strings.TrimSpace(text) == "" {
					t.Errorf("%s.%s: want a string of entries, got %v", name, key, v)
				}
			}
		}
	}
}

func TestEntriesAreWellFormed(t *testing.T) {
	names, _ := fs.Glob(files, "*.toml")
	owners := map[string]string{}
	for _, file := range names {
		form := `^([^/,"]([^,"]*)|/.+/)$`
		if file == "words.toml" {
			form = `^[a-z][a-z0-9]*$`
		}
		data, _ := files.ReadFile(file)
		valid := regexp.MustCompile(form)
		for name, table := range read(file) {
			for key := range table {
				if other := owners[name+" "+key]; other != "" {
					t.Errorf("both %s and %s give %s for %s", other, file, name, key)
				}
				owners[name+" "+key] = file
			}
			if !regexp.MustCompile(`(?m)^# .*\r?\n\[` + name + `\]`).Match(data) {
				t.Errorf("%s: %s has no comment", file, name)
			}
			for language := range table {
				entries := table.entries(language)
				newList(func() []string { return entries }).parse() // It panics at a bad pattern.
				for i, entry := range entries {
					if !valid.MatchString(entry) {
						t.Errorf("%s: %s has %q, which is not of the form %s", file, name, entry, form)
					}
					if language != "all" && i > 0 && entry == entries[i-1] {
						t.Errorf("%s: %s has %q twice for %s", file, name, entry, language)
					}
				}
			}
		}
	}
}

func TestList(t *testing.T) {
	l := newList(func() []string { return []string{"can", "/^send[A-Z]/"} })
	for name, want := range map[string][4]bool{
		"can": {true, true, true, true}, "CanEdit": {false, true, true, false}, "user_can": {false, true, false, true},
		"ifCanEdit": {false, true, false, false}, "sendError": {true, false, false, false}, "scan": {}, "": {},
	} {
		if got := [4]bool{l.Has(name), l.In(name), l.Starts(name), l.Ends(name)}; got != want {
			t.Errorf("%q: Has, In, Starts and Ends are %v, want %v", name, got, want)
		}
	}
}

func TestOperators(t *testing.T) {
	script := "import a\n# Operator a.b, revision 2.\n# One,\n# two.\n#\n# Operator a.c, revision 1.\n# Three.\ndef f(): pass\n# Not help.\n"
	want := []mutant.Operator{{Name: "a.b", Revision: 2, Doc: "One,\ntwo."}, {Name: "a.c", Revision: 1, Doc: "Three."}}
	if got := Operators(fstest.MapFS{"s/a.py": {Data: []byte(script)}}, "#"); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"":               "",
		"_":              "",
		"isValid":        "is valid",
		"VerifyJWTClaim": "verify jwt claim",
		"parseURL":       "parse url",
		"_snake__Case":   "snake case",
		"sha256Sum":      "sha256 sum",
		"éteÉté":         "éte été",
	} {
		if got := Words(name); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}
