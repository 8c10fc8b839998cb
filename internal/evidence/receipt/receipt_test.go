package receipt

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/vac"
)

var someHash = strings.Repeat("a", 64)

// result has a mutant of each status, named by it.
func result() *mutant.Result {
	r := &mutant.Result{
		Score: &mutant.Score{Caught: 2, Scored: 5}, Tests: &mutant.Tests{Passed: 3},
		Gate:       &mutant.Gate{MinScore: 0.4, Passed: true, Floors: []mutant.Floor{{Path: "sub/m.go", MinScore: 0.1, Score: mutant.Score{Caught: 2, Scored: 5}, Passed: true}}},
		Scope:      mutant.Scope{Patterns: []string{"./..."}, Operators: []mutant.Operator{{Name: "refusal.return", Revision: 1}}, Tags: []string{}, TestArgs: []string{}, Languages: []string{"go"}},
		Exclusions: []mutant.Exclusion{{Source: "m.go:1:1", Reason: "dead code", Mutants: []string{"excluded"}}},
		Files:      []mutant.File{{Path: "m.go", SHA256: someHash}},
	}
	for _, name := range []string{"baseline", "code-loaded", "can-go-red", "still-green"} {
		r.Controls = append(r.Controls, mutant.Control{Name: name, Passed: true})
	}
	for i, status := range mutant.Statuses {
		m := &mutant.Mutant{ID: string(status), File: "m.go", Line: i + 1, Col: 1, Start: 10 * i, End: 10*i + 2, Original: "no", Replacement: "yes", Operator: "refusal.return"}
		if m.Status, m.Reason = status, "a reason"; status.For() {
			m.Witness = &mutant.Witness{Detector: "tests", Test: "TestNo", Kind: mutant.Assertion}
		}
		r.Mutants = append(r.Mutants, m)
	}
	return r
}

func recorded() *Sweep {
	return Record(result(), Source{Commit: someHash[:40], Root: someHash, Dir: "sub", Config: "."}, mutant.Asked{}, "v1")
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func issued(t *testing.T, s *Sweep, key *Key) string {
	dir := filepath.Join(t.TempDir(), "receipt")
	must(t, Write(dir, s, "example/toy", key))
	return dir
}

// opened opens a receipt that must be a valid bundle, as a careful forger's would be.
func opened(t *testing.T, dir string) (*Receipt, error) {
	t.Helper()
	report, err := vac.Verify(os.DirFS(dir), vac.Options{})
	if report.Bundle == nil {
		t.Fatalf("not a valid bundle: %v %v", report.Reasons, err)
	}
	if is, err := Is(report.Bundle); !is {
		t.Fatalf("not known for a receipt: %v", err)
	}
	return Open(report.Bundle)
}

// edited changes a file, and updates its hash in the manifest.
func edited(t *testing.T, dir, name, old, replacement string) {
	t.Helper()
	before, err := os.ReadFile(filepath.Join(dir, name))
	after := bytes.Replace(before, []byte(old), []byte(replacement), 1)
	if bytes.Equal(before, after) {
		t.Fatalf("%s does not hold %s: %v", name, old, err)
	}
	must(t, os.WriteFile(filepath.Join(dir, name), after, 0o600))
	if name != vac.ManifestName {
		edited(t, dir, vac.ManifestName, pin(name, before).SHA256, pin(name, after).SHA256)
	}
}

// refused checks that an error's reason is the first word of want, and that its detail contains the rest.
func refused(t *testing.T, err error, want string) {
	t.Helper()
	name, part, _ := strings.Cut(want, " ")
	if reason, ok := errors.AsType[vac.Reason](err); want == "" && err != nil || want != "" && (!ok || reason.Name != name || !strings.Contains(reason.Detail, part)) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestLiesInTheRows(t *testing.T) {
	row := func(s *Sweep, status mutant.Status) *Row { return &s.Mutants[slices.Index(mutant.Statuses, status)] }
	for want, lie := range map[string]func(*Sweep){
		"":                                                 func(*Sweep) {},
		"receipt-malformed naysay.receipt/2":               func(s *Sweep) { s.Format = "naysay.receipt/2" },
		"receipt-malformed not a full hash":                func(s *Sweep) { s.Source.Commit = "main" },
		"receipt-malformed full hash":                      func(s *Sweep) { s.Scope.Diff = &mutant.Diff{Base: "--output=x"} },
		`receipt-malformed "../other"`:                     func(s *Sweep) { s.Source.Dir = "../other" },
		"receipt-malformed --quick":                        func(s *Sweep) { s.Scope.Quick = true },
		"receipt-malformed no SHA-256":                     func(s *Sweep) { s.Files[0].SHA256 = "" },
		"receipt-malformed no id of its own":               func(s *Sweep) { s.Mutants[1].ID = s.Mutants[0].ID },
		"receipt-malformed listed twice":                   func(s *Sweep) { s.Mutants[1].Start, s.Mutants[1].End = 0, 2 },
		"receipt-malformed is not an edit":                 func(s *Sweep) { s.Mutants[0].Replacement = "no" },
		"receipt-malformed one of /files":                  func(s *Sweep) { s.Mutants[0].File = "other.go" },
		`receipt-malformed "Survived"`:                     func(s *Sweep) { row(s, mutant.Survived).Status = "Survived" },
		"receipt-malformed not from 0 to 1":                func(s *Sweep) { s.Gate.MinScore = -1 },
		"receipt-malformed 1000 floors":                    func(s *Sweep) { s.Gate.Floors = make([]mutant.Floor, 1001) },
		"receipt-malformed /exclusions is missing or null": func(s *Sweep) { s.Exclusions = nil },
		"receipt-malformed /tests has":                     func(s *Sweep) { s.Tests.Skipped = -1 },
		"kill-without-witness caught":                      func(s *Sweep) { row(s, mutant.Caught).Witness = nil },
		"kill-without-witness timeout":                     func(s *Sweep) { row(s, mutant.Timeout).Witness = &mutant.Witness{Detector: "tests", Test: " "} },
		"score-mismatch is survived, but counts":           func(s *Sweep) { row(s, mutant.Survived).Caught, s.Score.Caught = 1, 3 },
		"score-mismatch only --ratchet":                    func(s *Sweep) { row(s, mutant.Survived).Known = true },
		"score-mismatch no reason is given":                func(s *Sweep) { row(s, mutant.Unviable).Reason = "" },
		"score-mismatch /exclusions":                       func(s *Sweep) { s.Exclusions[0].Reason = "" },
		"score-mismatch no mutant is scored":               func(s *Sweep) { s.Mutants, s.Score = s.Mutants[5:], mutant.Score{} },
		"score-mismatch /gate/passed":                      func(s *Sweep) { s.Gate.MinScore = 1 },
		"score-mismatch /gate/floors":                      func(s *Sweep) { s.Gate.Floors[0].Score.Caught = 5 },
		"control-missing can-go-red failed":                func(s *Sweep) { s.Controls[2].Passed = false },
		"control-missing file-matters is not listed":       func(s *Sweep) { s.Controls = slices.Delete(s.Controls, 3, 4) },
		"control-missing baseline did not run":             func(s *Sweep) { s.Controls[0].Ran = false },
		"control-missing code-loaded did not run":          func(s *Sweep) { s.Controls[1].Ran = false },
		"control-missing can-go-red did not run":           func(s *Sweep) { s.Controls[2].Ran = false },
		"control-missing still-green did not run":          func(s *Sweep) { s.Controls[5].Ran = false },
	} {
		t.Run(want, func(t *testing.T) {
			s := recorded()
			lie(s)
			_, err := opened(t, issued(t, s, nil))
			refused(t, err, want)
		})
	}
}

func TestLiesInTheFiles(t *testing.T) {
	key, _ := newKey(t, "-t", "ed25519")
	statement := base64.StdEncoding.EncodeToString([]byte(`{` + "\n" + `  "_type": "https`))[:16]
	for _, c := range []struct {
		key                          *Key
		file, old, replacement, want string
	}{
		{nil, SweepFile, `"caught": 2`, `"caught": 5`, "score-mismatch /score is 5 of 5, but the rows give 2 of 5"},
		{nil, SweepFile, `"min_score": 0.4,`, ``, "receipt-malformed /gate/min_score is missing or null"},
		{nil, SweepFile, `"start": 0`, `"start": null`, "receipt-malformed /mutants/0/start is missing or null"},
		{nil, SweepFile, `"passed": true`, `"passed": 1`, "receipt-malformed /gate/passed"},
		{nil, SweepFile, `"kind": "assertion",`, ``, ""},
		{nil, SweepFile, Format, "other", `receipt-malformed its format is "other"`},
		{nil, vac.ManifestName, Format, "other", "manifest-mismatch /protocol/task"},
		{nil, vac.ManifestName, "passes the stated", "passes every", "manifest-mismatch /claim/capability"},
		{nil, vac.ManifestName, `"subject": {`, `"subject": {"note": "audited",`, "manifest-mismatch /subject/note"},
		{nil, vac.ManifestName, "Some mutants were", "No mutants were", "manifest-mismatch leaves out the limitation"},
		{nil, vac.ManifestName, `"limitations": [`, `"limitations": ["One more.",`, ""},
		{key, vac.ManifestName, `"limitations": [`, `"limitations": ["One more.",`, "envelope-mismatch /predicate/claim/limitations"},
		{key, SweepFile, "TestNo", "TestYes", "envelope-mismatch /predicate/evidence"},
		{key, EnvelopeFile, "in-toto+json", "other", "envelope-mismatch not an in-toto statement"},
		{key, EnvelopeFile, statement, "AAAA", "envelope-mismatch another receipt"},
		{key, EnvelopeFile, `"payload"`, `"Payload"`, "envelope-mismatch /payload is missing"},
		{key, EnvelopeFile, `"sig": "`, `"sig": "!`, "envelope-mismatch not base64"},
	} {
		t.Run(c.want, func(t *testing.T) {
			dir := issued(t, recorded(), c.key)
			edited(t, dir, c.file, c.old, c.replacement)
			_, err := opened(t, dir)
			refused(t, err, c.want)
		})
	}
	dir := issued(t, recorded(), nil)
	must(t, os.Rename(filepath.Join(dir, SweepFile), filepath.Join(dir, "sweep.txt")))
	edited(t, dir, vac.ManifestName, `"path": "sweep.json"`, `"path": "sweep.txt"`)
	edited(t, dir, vac.ManifestName, `"artifact": "sweep.json"`, `"artifact": "sweep.txt"`)
	_, err := opened(t, dir)
	refused(t, err, "receipt-malformed lists no sweep.json")
}

func newKey(t *testing.T, args ...string) (key *Key, public string) {
	path := keyFile(t, args...)
	key, err := LoadKey(path, nil)
	text, failure := os.ReadFile(path + ".pub")
	must(t, err, failure)
	return key, strings.TrimSpace(string(text))
}

func keyFile(t *testing.T, args ...string) string {
	path := filepath.Join(t.TempDir(), "key")
	must(t, exec.Command("ssh-keygen", append([]string{"-q", "-N", "", "-C", "a comment", "-f", path}, args...)...).Run())
	return path
}

func TestOnlyAListedKeySigns(t *testing.T) {
	_, stranger := newKey(t, "-t", "ed25519")
	for _, kind := range [][]string{{"-t", "ed25519"}, {"-t", "ecdsa", "-b", "384"}, {"-t", "rsa", "-b", "2048", "-m", "PEM"}} {
		key, public := newKey(t, kind...)
		r, err := opened(t, issued(t, recorded(), key))
		must(t, err)
		for list, want := range map[string]string{
			"\ufeff# keys\r\nbuilder " + stranger + "\r\n\"the gate\"\t" + public + "\r\n":                   "",
			`"the gate" namespaces="git,nay*",valid-after="20260101",valid-before="202701011200Z" ` + public: "",
			`old namespaces="git" ` + public + "\n\"the gate\" " + public:                                    "",
			"builder " + stranger:                          "signer-not-allowed no key in",
			`gate namespaces="git" ` + public:              "signer-not-allowed not listed for the namespace naysay",
			`gate namespaces="*,!nays?y" ` + public:        "signer-not-allowed not listed for the namespace",
			"gate cert-authority " + public:                "signer-not-allowed only to sign certificates",
			`gate valid-after="20270101" ` + public:        "signer-not-allowed not yet valid",
			`gate Valid-Before="20260101000000" ` + public: "signer-not-allowed has expired",
		} {
			path := filepath.Join(t.TempDir(), "signers")
			must(t, os.WriteFile(path, []byte(list), 0o600))
			signers, err := LoadSigners(path)
			must(t, err)
			signer, err := r.SignedBy(signers, time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC))
			if refused(t, err, want); want == "" && (signer.Principals != "the gate" || signer.Fingerprint != key.Fingerprint() || !strings.Contains(signer.PEM, "PUBLIC KEY")) {
				t.Errorf("signed by %+v", signer)
			}
		}
		signers, _ := parseSigners("list", "gate "+public)
		last := r.envelope.signatures[len(r.envelope.signatures)-1]
		for i := range last {
			last[i] ^= 1
			_, err := r.SignedBy(signers, time.Now())
			refused(t, err, "signer-not-allowed")
			last[i] ^= 1
		}
		r.envelope.message = dsse.PAE("other", nil)
		_, err = r.SignedBy(signers, time.Now())
		refused(t, err, "signer-not-allowed")
		r, _ = opened(t, issued(t, recorded(), nil))
		_, err = r.SignedBy(signers, time.Now())
		refused(t, err, "unsigned")
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUnreadableSignersAndKeys(t *testing.T) {
	_, public := newKey(t, "-t", "ed25519")
	path := filepath.Join(t.TempDir(), "file")
	_, err := LoadSigners(path)
	fails(t, err, "--signers: open")
	_, err = LoadKey(path, nil)
	fails(t, err, "--key: open")
	for list, want := range map[string]string{
		"# none\n":                          "lists no key",
		"\n" + public:                       "file:2: the line does not start with a signer's name",
		"gate":                              "does not start with",
		"gate ssh-ed25519 AAAA":             "no public key follows",
		"gate no-pty " + public:             `the option "no-pty" is unknown`,
		`gate valid-after="soon" ` + public: "must be YYYYMMDD",
		`gate namespaces="a",namespaces="*" ` + public: "namespaces is repeated",
		"g\x00a\x00":                        "UTF-16",
		strings.Repeat("#", maxTextBytes+1): "more than 16 MiB",
	} {
		must(t, os.WriteFile(path, []byte(list), 0o600))
		_, err := LoadSigners(path)
		fails(t, err, want)
	}
	_, err = LoadKey(keyFile(t, "-t", "rsa", "-b", "1024"), nil)
	fails(t, err, "at least 2048 bits")
	locked := keyFile(t, "-t", "ed25519", "-a", "1", "-N", "sesame")
	_, err = LoadKey(locked+".pub", nil)
	fails(t, err, "is a public key")
	_, err = LoadKey(locked, func() ([]byte, error) { return []byte("barley"), nil })
	fails(t, err, "password incorrect")
	_, err = LoadKey(locked, func() ([]byte, error) { return []byte("sesame"), nil })
	must(t, err)
}

func FuzzSigners(f *testing.F) {
	f.Add(`a,b namespaces="x*,!y",valid-after="20260101Z" ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA c`)
	f.Fuzz(func(t *testing.T, text string) {
		signers, err := parseSigners("list", text)
		if err != nil {
			return
		}
		r := &Receipt{envelope: &envelope{message: []byte("message"), signatures: [][]byte{[]byte("no signature")}}}
		if signer, _ := r.SignedBy(signers, time.Now()); signer != nil || len(signers.lines) == 0 {
			t.Fatalf("%d lines, and signed by %v", len(signers.lines), signer)
		}
	})
}

// A receipt that has been issued must open in every later version. Never regenerate this fixture.
func TestAReceiptOfFormatOneStillOpens(t *testing.T) {
	r, err := opened(t, "testdata/format1")
	signers, failure := LoadSigners("testdata/format1.signers")
	must(t, err, failure)
	_, err = r.SignedBy(signers, time.Now())
	must(t, err)
	refused(t, r.RequireGate(), "gate-missed")
	must(t, r.RequireScore(0.3))
	refused(t, r.RequireScore(0.9), "gate-missed below the minimum of 90%")
	r.envelope.signatures = nil
	_, err = r.SignedBy(signers, time.Now())
	refused(t, err, "signer-not-allowed")
}

func TestOnlyAReceiptIsReplaced(t *testing.T) {
	key, _ := newKey(t, "-t", "ed25519")
	dir := issued(t, recorded(), key)
	must(t, CheckFolder(dir), CheckFolder(dir+"-new"), Write(dir, recorded(), "example/toy", nil))
	if r, err := opened(t, dir); err != nil || r.Signed() {
		t.Errorf("the old envelope stayed: %v", err)
	}
	fails(t, CheckFolder(filepath.Join(dir, SweepFile)), "not a directory")
	edited(t, dir, vac.ManifestName, Format, "another task")
	fails(t, CheckFolder(dir), "not part of a receipt")
	fails(t, Write(filepath.Join(dir, SweepFile, "x"), recorded(), "", nil), "not a directory")
}
