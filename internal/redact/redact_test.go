package redact

import (
	"encoding/base64"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func fresh(t *testing.T, files map[string]string, variables ...string) {
	known = store{}
	for i := 0; i < len(variables); i += 2 {
		t.Setenv(variables[i], variables[i+1])
	}
	files["repo/app/keep"] = ""
	Around(testtree.Write(t, files) + "/repo/app")
}

func TestWhatIsTakenOut(t *testing.T) {
	const key, begin, end = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"
	fresh(t, map[string]string{},
		"API_TOKEN", "made-up/7f3k9Q2xLmZ81bTq", "pgpassword", `say "no" twice`, "SECRET_KEY_BASE", "first-line\nsecond-line", "DB_URL", "pg://u:in%21a-url-only@h",
		"apiKeyProd", `it's a naïve\pw`, "RU_PASSWORD", "парольно", "SHORT_KEY", "1234567", "KEYBOARD", "long-but-no-secret", "KEY_FILE", t.TempDir())
	for text, want := range map[string]string{
		"got made-up/7f3k9Q2xLmZ81bTq.":                      "got #.",
		"?t=made-up%2F7f3k9Q2xLmZ81bTq":                      "?t=#",
		"?p=say+%22no%22+t...":                               "?p=#...",
		"assert 'made-up/7f...xLmZ81bTq' == 'a...'":          "assert '#...#' == 'a...'",
		`"say \"no\" twice"`:                                 `"#"`,
		"  first-line\n  second-line":                        "  #\n  #",
		"password in!a-url-only":                             "password #",
		`'it\'s a na\xc3\xafve\\pw' Test/it's_a_naïve\pw`:    "'#' Test/#",
		`"\u043f\u0430\u0440\u043e\u043b\u044c\u043d\u043e"`: `"#"`,
		`https://me@corp.com:pw@h/x mysql://u:pw'x@h`:        `https://me@corp.com:#@h/x mysql://u:#@h`,
		`pg://u:1234/abc@h pg:\/\/u:pw@h u:pw@tcp(h:1)/db`:   `pg://u:#@h pg:\/\/u:#@h u:#@tcp(h:1)/db`,
		"https://aaaaabbbbbcccccddddd_e@h":                   "https://#@h",
		"1234567 long-but-no-secret":                         "1234567 long-but-no-secret",

		"postgres://app:p@ss@db/x and redis://:p/w@h": "postgres://app:#@db/x and redis://:#@h",
		"https://a:b@h/@scope/x":                      "https://a:#@h/@scope/x",
		"jdbc:mysql://h/db?user=a&password=b&x=1":     "jdbc:mysql://h/db?user=a&password=#&x=1",
		"http://h:80/pkg@1 ssh://git@h file:///a:b@c": "http://h:80/pkg@1 ssh://git@h file:///a:b@c",

		"a " + begin + "\n  " + key + "\n  x==\n" + end + " b": "a " + begin + "#" + end + " b",
		begin + `\n` + key + " was cut":                        begin + `\# was cut`,
		"cut: " + key + "\n" + end:                             "cut: #\n" + end,
		"-----BEGIN PUBLIC KEY-----\n" + key:                   "-----BEGIN PUBLIC KEY-----\n" + key,
	} {
		if got := Text(text); got != strings.ReplaceAll(want, "#", Mark) || Text(got) != got {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := Text(base64.StdEncoding.EncodeToString([]byte(user + "made-up/7f3k9Q2xLmZ81bTq"))); len(got) > 24 || !strings.Contains(got, Mark) {
			t.Errorf("in base64: got %q", got)
		}
	}
}

func TestDotenvFilesAsPeopleWriteThem(t *testing.T) {
	fresh(t, map[string]string{
		"repo/.git/HEAD":          "",
		"repo/.env":               "\ufeffA_TOKEN=plain-value-1 # a comment\r\nnot an assignment\r\nexport B_KEY = \"quoted\\\"value-2\"\r\nC_SECRET='line-three-a\nline-three-b'\nNAME=no-secret-4\nBASE=expanded-6\nF_TOKEN=${BASE}\n",
		"repo/web/api/.env.local": "\xff\xfeD\x00_\x00K\x00E\x00Y\x00=\x00w\x00i\x00d\x00e\x00-\x00o\x00n\x00e\x00",
		"repo/app/.env.example":   "E_KEY=change-me-5",
	})
	got := Text(`plain-value-1 quoted"value-2 line-three-b wide-one expanded-6 no-secret-4 change-me-5`)
	if want := strings.Repeat(Mark+" ", 5) + "no-secret-4 change-me-5"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestCodeKeepsNames(t *testing.T) {
	fresh(t, map[string]string{}, "CACHE_KEY", "some_name", "MINE", "known_for_sure", "A_TOKEN", "abc-123-def")
	Variables("MINE")
	if got := Code("some_name known_for_sure abc-123-def pg://a:b@c"); got != "some_name "+Mark+" "+Mark+" pg://a:b@c" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTaggedFieldsAreRedacted(t *testing.T) {
	type row struct {
		Source string
		Names  []string `redact:""`
		Next   map[int]*row
	}
	rows := func(name string) *row {
		return &row{"a://b:c@d", []string{name}, map[int]*row{1: {Names: []string{name}}, 2: nil}}
	}
	got := rows("a://b:c@d")
	if Fields(got); !reflect.DeepEqual(got, rows("a://b:"+Mark+"@d")) {
		t.Errorf("got %+v", got)
	}
}

func TestNoSecretStaysWhateverSurroundsIt(t *testing.T) {
	const token = "made-up-7f3k9Q2x"
	fresh(t, map[string]string{}, "A_TOKEN", token)
	piece := rapid.SampledFrom([]string{token, token[:9], token[9:], "...", "://a:", "@", " ", "\n", "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"})
	rapid.Check(t, func(t *rapid.T) {
		if got := Text(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")); strings.Contains(got, token) {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzReadDotenv(f *testing.F) {
	f.Add("export A='b'\nC=\"d\\\"\" # e")
	f.Fuzz(func(t *testing.T, text string) {
		for _, entry := range readDotenv(testtree.Write(t, map[string]string{".env": text}) + "/.env") {
			if name, _, ok := strings.Cut(entry, "="); !ok || name == "" {
				t.Errorf("got %q", entry)
			}
		}
	})
}
