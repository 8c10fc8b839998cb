package receipt

import (
	"crypto/rand"
	"encoding/base64"
	"slices"
	"time"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/vac"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	// PredicateType is what cosign's --type takes.
	PredicateType = "urn:naysay:receipt:1"
)

// A statement is an in-toto statement, which binds a predicate to the files listed as its subjects.
type statement struct {
	Type          string    `json:"_type"`
	Subject       []subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     manifest  `json:"predicate"`
}

type subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

// statementOf returns the statement to sign: the manifest without its entry for the envelope. That entry
// holds the envelope's hash, so it cannot be inside the envelope.
func statementOf(m *manifest) []byte {
	s := statement{Type: statementType, PredicateType: PredicateType, Predicate: *m}
	s.Predicate.Evidence = slices.DeleteFunc(slices.Clone(m.Evidence), func(a vac.Artifact) bool { return a.Path == EnvelopeFile })
	for _, artifact := range s.Predicate.Evidence {
		s.Subject = append(s.Subject, subject{artifact.Path, map[string]string{"sha256": artifact.SHA256}})
	}
	return encode(s)
}

func seal(m *manifest, key *Key) (*dsse.Envelope, error) {
	payload := statementOf(m)
	e := &dsse.Envelope{PayloadType: payloadType, Payload: base64.StdEncoding.EncodeToString(payload)}
	for _, scheme := range schemesFor(cryptoKey(key.public)) {
		signature, err := key.signer.Sign(rand.Reader, digest(scheme.HashFunc(), dsse.PAE(payloadType, payload)), scheme)
		if err != nil {
			return nil, err
		}
		e.Signatures = append(e.Signatures, dsse.Signature{KeyID: key.Fingerprint(), Sig: base64.StdEncoding.EncodeToString(signature)})
	}
	return e, nil
}

// An envelope is a signature whose statement is known to match the manifest. The signature itself has not
// been verified yet.
type envelope struct {
	message    []byte
	signatures [][]byte
	keyID      string
}

func openEnvelope(content []byte, m *manifest) (*envelope, error) {
	var e dsse.Envelope
	if err := decode(content, &e); err != nil {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "it is not a DSSE envelope: %v", err)
	}
	payload, err := e.DecodeB64Payload()
	if err != nil || e.PayloadType != payloadType {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "its payload is not an in-toto statement in base64")
	}
	if place, differ := difference(decodeAny(statementOf(m)), decodeAny(payload)); differ {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "it is about another receipt, or this one has changed since it was signed: the statement differs at %s", place)
	}
	// The manifest's envelopeCheck has established that there is a signature.
	opened := &envelope{message: dsse.PAE(payloadType, payload), keyID: e.Signatures[0].KeyID}
	for _, s := range e.Signatures {
		signature, err := base64.StdEncoding.DecodeString(s.Sig)
		if err != nil || len(signature) == 0 {
			return nil, refusal(EnvelopeMismatch, EnvelopeFile, "its signature is not base64")
		}
		opened.signatures = append(opened.signatures, signature)
	}
	return opened, nil
}

// Signed reports whether the receipt has a signature, by anyone.
func (r *Receipt) Signed() bool { return r.envelope != nil }

// A Signer is a listed key that has signed a receipt.
type Signer struct {
	Principals  string `json:"principals"`
	Fingerprint string `json:"fingerprint"`
	// PEM is the public key as cosign takes it.
	PEM string `json:"public_key_pem"`
}

// SignedBy returns the listed signer whose signature the receipt bears. A refusal is a [vac.Reason].
func (r *Receipt) SignedBy(signers *Signers, now time.Time) (*Signer, error) {
	if r.envelope == nil {
		return nil, refusal(Unsigned, vac.ManifestName, "the receipt has no %s", EnvelopeFile)
	}
	// The envelope's key id is not signed, so it is used only in this message. Every listed key is tried.
	refused := refusal(SignerNotAllowed, EnvelopeFile, "no key in %s made its signature; it says that the key was %.60q", signers.path, r.envelope.keyID)
	for _, line := range signers.lines {
		if !verifies(line.key, r.envelope.message, r.envelope.signatures) {
			continue
		}
		if whyNotAllowed := line.whyNotAllowed(now); whyNotAllowed != "" {
			refused = refusal(SignerNotAllowed, EnvelopeFile, "it is signed by the key at %s, which %s", line.place, whyNotAllowed)
			continue
		}
		return &Signer{line.principals, ssh.FingerprintSHA256(line.key), pemOf(line.key)}, nil
	}
	return nil, refused
}
