package vac

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/tools/txtar"

	"github.com/naysay/naysay/vac/internal/drift"
)

// The test bundles have their own paragraphs, since the real ones belong to another author.
func init() {
	for i, text := range []string{"Origin.", "Least change.", ": runs below it are not scored."} {
		drift.Paragraphs[i] = drift.Prose(sha256Of(text))
	}
}

func sha256Of(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// A tree is JSON that keeps the order of its keys, and whose leaves can be any text.
type tree struct {
	raw  string
	open jsontext.Kind
	keys []string
	kids []*tree
}

func parseTree(d *jsontext.Decoder) *tree {
	t := &tree{open: d.PeekKind()}
	if t.open != '{' && t.open != '[' {
		value, err := d.ReadValue()
		if err != nil {
			panic(err)
		}
		return &tree{raw: string(value)}
	}
	for d.ReadToken(); d.PeekKind() != '}' && d.PeekKind() != ']'; {
		key := strconv.Itoa(len(t.kids))
		if t.open == '{' {
			token, _ := d.ReadToken()
			key = token.String()
		}
		t.keys, t.kids = append(t.keys, key), append(t.kids, parseTree(d))
	}
	d.ReadToken()
	return t
}

func (t *tree) parts() (parts []string) {
	for i, kid := range t.kids {
		if parts = append(parts, kid.String()); t.open == '{' {
			parts[i] = strconv.Quote(t.keys[i]) + ":" + parts[i]
		}
	}
	return parts
}

func (t *tree) String() string {
	if t.open == 0 {
		return t.raw
	}
	return string(t.open) + strings.Join(t.parts(), ",") + string(t.open+2)
}

// set puts raw at a pointer, or with "" deletes what is there.
func (t *tree) set(pointer []string, raw string) {
	switch i := slices.Index(t.keys, pointer[0]); {
	case len(pointer) > 1:
		t.kids[i].set(pointer[1:], raw)
	case raw == "":
		t.keys, t.kids = slices.Delete(t.keys, i, i+1), slices.Delete(t.kids, i, i+1)
	case i < 0:
		t.keys, t.kids = append(t.keys, pointer[0]), append(t.kids, &tree{raw: raw})
	default:
		t.kids[i] = &tree{raw: raw}
	}
}

func (t *tree) walk(pointer string, visit func(pointer string, t *tree)) {
	for i, kid := range t.kids {
		visit(pointer+"/"+t.keys[i], kid)
		kid.walk(pointer+"/"+t.keys[i], visit)
	}
}

// A forgery is a bundle's files before they are hashed into the manifest.
type forgery map[string]string

func (f forgery) tree(name string) *tree {
	text := f[name]
	if strings.HasSuffix(name, ".jsonl") {
		text = "[" + strings.Join(strings.Split(strings.TrimSpace(text), "\n"), ",") + "]"
	}
	return parseTree(jsontext.NewDecoder(strings.NewReader(text)))
}

// control returns a valid bundle from testdata, with the cases and the unchecked places that its file
// lists.
func control(t testing.TB, name string) (f forgery, cases, free string) {
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	f = forgery{ManifestName: `{"vac_version": "0.2",
		"claim": {"capability": "it refuses", "scope": "a toy", "limitations": ["all of it is made up"]},
		"subject": {"kind": "agent", "id": "toy", "version": {"build": 7}},
		"protocol": {"issuer": "example/toy", "issuer_commit": "c0ffee", "task": "refuse", "grading": "exact", "control_policy": "twins", "hashes": {"inputs": "abc"}},
		"evidence": "PINS", "results": {},
		"replay": {"issuer_commit": "c0ffee", "commands": ["make"], "expected": "the same"}}`}
	for _, file := range archive.Files {
		f[file.Name] = string(file.Data)
	}
	cases, free = f["cases"], f["free"]
	results, hashes := f["results"], f["hashes"]
	for _, name := range []string{"cases", "free", "results", "hashes"} {
		delete(f, name)
	}
	if f = f.with("/results = " + results); hashes != "" {
		f = f.with("/protocol/hashes = " + hashes)
	}
	return f, cases, free
}

var (
	jsonEdit = regexp.MustCompile(`(?s)^([\w.-]*)((?:/[^/ ]*)*) (?:= (.*)|gone)$`)
	textEdit = regexp.MustCompile(`^(\S+) ~ (".*") (".*")$`)
)

// with returns a copy with edits made. The file is the manifest unless one is named.
//
//	FILE/POINTER = TEXT
//	FILE/POINTER gone
//	FILE ~ "OLD" "NEW"
func (f forgery) with(edits ...string) forgery {
	f = maps.Clone(f)
	for _, edit := range edits {
		if m := textEdit.FindStringSubmatch(edit); m != nil {
			old, _ := strconv.Unquote(m[2])
			replacement, err := strconv.Unquote(m[3])
			if !strings.Contains(f[m[1]], old) || err != nil {
				panic("the edit does not apply: " + edit)
			}
			f[m[1]] = strings.Replace(f[m[1]], old, replacement, 1)
			continue
		}
		m := jsonEdit.FindStringSubmatch(edit)
		name := m[1]
		if name == "" {
			name = ManifestName
		}
		if m[2] == "" {
			if f[name] = m[3]; m[3] == "" {
				delete(f, name)
			}
			continue
		}
		t := f.tree(name)
		t.set(strings.Split(m[2], "/")[1:], m[3])
		if f[name] = t.String(); strings.HasSuffix(name, ".jsonl") {
			f[name] = strings.Join(t.parts(), "\n")
		}
	}
	return f
}

// sealed updates every file's hash in the manifest, as a dishonest issuer would.
func (f forgery) sealed() fstest.MapFS {
	fsys, manifest := fstest.MapFS{}, f[ManifestName]
	var pins []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if fsys[name] = (&fstest.MapFile{Data: []byte(f[name])}); name != ManifestName {
			pins = append(pins, fmt.Sprintf(`{"path": %q, "sha256": %q}`, name, sha256Of(f[name])))
			manifest = strings.ReplaceAll(manifest, "SHA:"+name+`"`, sha256Of(f[name])+`"`)
		}
	}
	if fsys[ManifestName] != nil {
		fsys[ManifestName].Data = []byte(strings.Replace(manifest, `"PINS"`, "["+strings.Join(pins, ",")+"]", 1))
	}
	return fsys
}

// refusedFor checks that the reasons are exactly those wanted, in order. Each is a name, then a part of its text.
func refusedFor(t *testing.T, report Report, err error, want ...string) {
	t.Helper()
	same := slices.EqualFunc(report.Reasons, want, func(got Reason, want string) bool {
		name, part, _ := strings.Cut(want, " ")
		return got.Name == name && strings.Contains(got.Path+": "+got.Detail, part)
	})
	if !same || err != nil || (report.Bundle == nil) != (len(want) > 0) {
		t.Errorf("want %q, got error %v and:", want, err)
		for _, reason := range report.Reasons {
			t.Log(reason.Error())
		}
	}
}
