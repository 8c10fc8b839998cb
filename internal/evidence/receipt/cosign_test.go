//go:build cosign

package receipt

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestCosignVerifiesTheEnvelope(t *testing.T) {
	stranger, _ := newKey(t, "-t", "ed25519")
	for _, kind := range keyKinds {
		key, _ := newKey(t, kind...)
		dir := issued(t, recorded(), key)
		cosign := func(key *Key) string {
			public := filepath.Join(t.TempDir(), "key.pem")
			must(t, os.WriteFile(public, []byte(pemOf(key.public)), 0o600))
			command := exec.Command("cosign", "verify-blob-attestation", "--key", public, "--signature", EnvelopeFile, "--type", PredicateType, "--insecure-ignore-tlog", SweepFile)
			command.Dir, command.Env = dir, append(os.Environ(), "HOME="+t.TempDir())
			out, err := command.CombinedOutput()
			if _, exited := err.(*exec.ExitError); err != nil && !exited {
				t.Fatal(err)
			}
			return string(out)
		}
		if out := cosign(key); !strings.Contains(out, "Verified OK") {
			t.Errorf("%s: %s", kind, out)
		}
		if out := cosign(stranger); !strings.Contains(out, "do not match threshold") {
			t.Errorf("%s, with another key: %s", kind, out)
		}
		edited(t, dir, SweepFile, "TestNo", "TestYes")
		if out := cosign(key); !strings.Contains(out, "no matching subject digest") {
			t.Errorf("%s, with other rows: %s", kind, out)
		}
	}
}
