package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
)

// An Entry holds the verdicts of one sweep, and what its tests read.
type Entry struct {
	// Verdicts is keyed by mutant id.
	Verdicts map[string]mutant.Verdict
	// Complete is false for a sweep that was stopped.
	Complete  bool
	Sandbox   *mutant.Sandbox
	Tests     *mutant.Tests
	Controls  []mutant.Control
	Detectors []mutant.Detector
	Seen      Seen
}

// An entry's file consists of this header line, a checksum, and a gob-encoded record. Gob is used because
// JSON would corrupt test names and paths that are not UTF-8.
const header = "naysay verdicts 1\n"

type record struct {
	Entry Entry
	// Gob decodes an empty slice as nil, but a result's JSON distinguishes [] from null. These record
	// which it was.
	HasControls, HasDetectors bool
}

// checksum covers the key as well as the body, so that an entry stored under the wrong key counts as
// damaged.
func checksum(key string, body []byte) []byte {
	h := sha256.New()
	write(h, key)
	h.Write(body)
	return h.Sum(nil)
}

func encode(key string, e *Entry) ([]byte, error) {
	// Redact a deep copy, made by encoding and decoding, since the sweep still uses the entry.
	var first, body bytes.Buffer
	var copied record
	err := cmp.Or(gob.NewEncoder(&first).Encode(record{*e, e.Controls != nil, e.Detectors != nil}), gob.NewDecoder(&first).Decode(&copied))
	redact.Fields(&copied)
	if err := cmp.Or(err, gob.NewEncoder(&body).Encode(copied)); err != nil {
		return nil, err
	}
	return slices.Concat([]byte(header), checksum(key, body.Bytes()), body.Bytes()), nil
}

func decode(key string, data []byte) (*Entry, bool) {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok || len(rest) < sha256.Size {
		return nil, false
	}
	sum, body := rest[:sha256.Size], rest[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, body)) {
		return nil, false
	}
	var r record
	if gob.NewDecoder(bytes.NewReader(body)).Decode(&r) != nil {
		return nil, false
	}
	if r.HasControls && r.Entry.Controls == nil {
		r.Entry.Controls = []mutant.Control{}
	}
	if r.HasDetectors && r.Entry.Detectors == nil {
		r.Entry.Detectors = []mutant.Detector{}
	}
	return &r.Entry, true
}
