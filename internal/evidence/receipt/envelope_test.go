package receipt

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"
)

// keyKinds has ssh-keygen's arguments for each kind of key that can sign.
var keyKinds = [][]string{{"-t", "ed25519"}, {"-t", "ecdsa", "-b", "256"}, {"-t", "ecdsa", "-b", "384"}, {"-t", "ecdsa", "-b", "521"}, {"-t", "rsa", "-b", "2048"}}

func TestInTotosVerifierAcceptsEachKindOfKey(t *testing.T) {
	for _, kind := range keyKinds {
		key, _ := newKey(t, kind...)
		content, err := os.ReadFile(filepath.Join(issued(t, recorded(), key), EnvelopeFile))
		must(t, err)
		var e dsse.Envelope
		must(t, json.Unmarshal(content, &e))
		public, err := signerverifier.LoadKey([]byte(pemOf(key.public)))
		must(t, err)
		public.KeyID = key.Fingerprint()
		var verifier dsse.Verifier
		switch kind[1] {
		case "ed25519":
			verifier, err = signerverifier.NewED25519SignerVerifierFromSSLibKey(public)
		case "ecdsa":
			verifier, err = signerverifier.NewECDSASignerVerifierFromSSLibKey(public)
		default:
			verifier, err = signerverifier.NewRSAPSSSignerVerifierFromSSLibKey(public)
		}
		must(t, err)
		envelopes, err := dsse.NewEnvelopeVerifier(verifier)
		must(t, err)
		if _, err := envelopes.Verify(t.Context(), &e); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestEachSignatureOfAnEnvelopeMustHold(t *testing.T) {
	for _, kind := range keyKinds {
		key, _ := newKey(t, kind...)
		r, err := opened(t, issued(t, recorded(), key))
		must(t, err)
		e := r.envelope
		for i, signature := range e.signatures {
			good := verifies(key.public, e.message, e.signatures)
			signature[len(signature)-1] ^= 1
			if !good || verifies(key.public, e.message, e.signatures) {
				t.Errorf("%s: signature %d is not what decides", kind, i)
			}
			signature[len(signature)-1] ^= 1
		}
	}
}
