package receipt

import (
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

// A statement is in-toto's: it says that the predicate is about the subjects.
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

// statementOf returns what is signed. The manifest pins the envelope, so the envelope cannot hold that one entry.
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
	signature, err := key.sign(dsse.PAE(payloadType, payload))
	return &dsse.Envelope{
		PayloadType: payloadType, Payload: base64.StdEncoding.EncodeToString(payload),
		Signatures: []dsse.Signature{{KeyID: key.Fingerprint(), Sig: base64.StdEncoding.EncodeToString(signature)}},
	}, err
}

// An envelope is about the manifest. Who signed it is still unknown.
type envelope struct {
	message, signature []byte
	keyID              string
}

func openEnvelope(content []byte, m *manifest) (*envelope, error) {
	var e dsse.Envelope
	if err := decode(content, &e); err != nil {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "it is no DSSE envelope: %v", err)
	}
	payload, err := e.DecodeB64Payload()
	if err != nil || e.PayloadType != payloadType {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "its payload is not an in-toto statement in base64")
	}
	if place, differ := difference(generic(statementOf(m)), generic(payload)); differ {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "it is about another receipt, or this one has changed since it was signed: the statement differs at %s", place)
	}
	// The manifest's check has counted exactly one.
	signature, err := base64.StdEncoding.DecodeString(e.Signatures[0].Sig)
	if err != nil || len(signature) == 0 {
		return nil, refusal(EnvelopeMismatch, EnvelopeFile, "its signature is not base64")
	}
	return &envelope{dsse.PAE(payloadType, payload), signature, e.Signatures[0].KeyID}, nil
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
	// The key's id is not signed, so it only words the refusal.
	refused := refusal(SignerNotAllowed, EnvelopeFile, "no key in %s made its signature; it says that the key was %.60q", signers.path, r.envelope.keyID)
	for _, line := range signers.lines {
		if !verifies(line.key, r.envelope.message, r.envelope.signature) {
			continue
		}
		if bar := line.bar(now); bar != "" {
			refused = refusal(SignerNotAllowed, EnvelopeFile, "it is signed by the key at %s, which %s", line.place, bar)
			continue
		}
		return &Signer{line.principals, ssh.FingerprintSHA256(line.key), pemOf(line.key)}, nil
	}
	return nil, refused
}
