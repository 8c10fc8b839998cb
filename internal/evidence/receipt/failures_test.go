package receipt

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/vac"
)

func TestAFileThatChangesAfterItWasVerifiedIsNotRead(t *testing.T) {
	key, _ := newKey(t, "-t", "ed25519")
	for _, name := range []string{SweepFile, EnvelopeFile} {
		dir := issued(t, recorded(), key)
		report, err := vac.Verify(os.DirFS(dir), vac.Options{})
		must(t, err, os.WriteFile(filepath.Join(dir, name), []byte("{}"), 0o600))
		r, err := Open(report.Bundle)
		if fails(t, err, name+" changed while"); r != nil {
			t.Errorf("%s: opened", name)
		}
		// Without the manifest's marker, Is has to read the rows.
		if report.Bundle.Manifest = nil; name == SweepFile {
			_, err = Is(report.Bundle)
			fails(t, err, name+" changed while")
		}
	}
}

type brokenSigner struct{ crypto.Signer }

func (brokenSigner) Sign(io.Reader, []byte, crypto.SignerOpts) ([]byte, error) {
	return nil, errors.New("out of ink")
}

func TestAKeyThatCannotSignWritesNothing(t *testing.T) {
	key, _ := newKey(t, "-t", "ed25519")
	r, err := opened(t, issued(t, recorded(), key))
	must(t, err)
	key.signer = brokenSigner{}
	dir := t.TempDir()
	fails(t, Write(dir, recorded(), "example/toy", key), "out of ink")
	fails(t, r.Sign(dir, key), "out of ink")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it wrote %v", left)
	}
}

func TestAFolderIsNoListOfSigners(t *testing.T) {
	_, err := LoadSigners(t.TempDir())
	fails(t, err, "is a directory")
}

func TestDecodeNamesTheFirstFault(t *testing.T) {
	type list struct {
		Items []int `json:"items"`
	}
	for _, c := range [][2]string{
		{`{"items": [1, null]}`, "/items/1 is missing or null"},
		{`{"other": [1,], "items": []}`, `within "/other`},
		{`{"other": tru}`, "in literal true"},
		{`{"items": [1, x]}`, "invalid character 'x'"},
		{`{"items": ["1"]}`, "JSON string"},
		{`{"items": [] 1`, "invalid character '1'"},
	} {
		// A decoder that ignored one of these errors would loop forever on some of the inputs.
		if fails(t, decode([]byte(c[0]), &list{}), c[1]); t.Failed() {
			return
		}
	}
	// An error must be reported at the broken object, and not at the one after it.
	fails(t, decode([]byte(`{"list": {"items": [] ]`), &struct {
		List  list `json:"list"`
		Count int  `json:"count"`
	}{}), "invalid character ']'")
}

func TestAFileThatCannotBeOpenedGivesNoTree(t *testing.T) {
	top := testtree.Write(t, map[string]string{"a": "1"})
	// Use a limit on open files, since permissions would not stop root.
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	tree, err := ReadTree(top, []string{filepath.Join(top, "a")})
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	if !errors.Is(err, syscall.EMFILE) || tree != nil {
		t.Errorf("got %v, %v", tree, err)
	}
}

func TestABundleWithNeitherMarkerIsNoReceipt(t *testing.T) {
	if is, err := Is(&vac.Bundle{Manifest: []byte(`{"protocol": {"task": "another"}}`)}); is || err != nil {
		t.Errorf("got %v, %v", is, err)
	}
}

func TestAnOverlongListOfSignersIsNotReadToItsEnd(t *testing.T) {
	in, out, err := os.Pipe()
	must(t, err)
	defer in.Close()
	go func() {
		defer out.Close()
		_, _ = out.Write(make([]byte, maxTextBytes+100))
	}()
	_, err = LoadSigners(fmt.Sprint("/dev/fd/", in.Fd()))
	fails(t, err, "more than 16 MiB")
	if rest, _ := io.ReadAll(in); len(rest) == 0 {
		t.Error("it was read to its end")
	}
}

func TestNoSignatureOfAWeakOrUnusableKeyCounts(t *testing.T) {
	weak, err := rsa.GenerateKey(rand.Reader, 1024)
	must(t, err)
	public, err := ssh.NewPublicKey(weak.Public())
	must(t, err)
	signature, err := weak.Sign(nil, digest(crypto.SHA256, []byte("message")), crypto.SHA256)
	must(t, err)
	r := &Receipt{envelope: &envelope{message: []byte("message"), signatures: [][]byte{signature}}}
	for _, key := range []ssh.PublicKey{public, &ssh.Certificate{Key: public}} {
		_, err = r.SignedBy(&Signers{lines: []signerLine{{key: key, namespaces: "*"}}}, time.Now())
		refused(t, err, "signer-not-allowed no key in")
	}
}
