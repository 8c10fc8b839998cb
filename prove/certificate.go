package prove

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

const format = "naysay.prove/1"

// A Certificate is the outcome of a run. It is reproducible: it holds no time and nothing about the
// machine.
//
// Each example in it is the smallest of its kind: the one with the fewest elements and members, and of
// those the first in the universes' order.
type Certificate struct {
	Format string `json:"format"`
	Proved bool   `json:"proved"`
	// Valid is set if the run proved the theorem or refuted it. Otherwise Invalid is the first of Reasons.
	Valid   bool    `json:"valid"`
	Invalid *Reason `json:"invalid,omitempty"`
	// Reasons lists every reason why the theorem is not proved.
	Reasons []Reason `json:"reasons"`
	Theorem string   `json:"theorem"`
	Counts
	// Counterexample is a dishonest state that the verifier accepts, and RefusedExample an honest one that it refuses.
	Counterexample json.RawMessage `json:"counterexample"`
	RefusedExample json.RawMessage `json:"refused_example"`
	Controls       []Control       `json:"controls"`
	Bridge         *BridgeResult   `json:"bridge"`
	// Universes is empty if the run was cut short, and the counts then mean nothing.
	Universes    []UniverseResult `json:"universes"`
	DoesNotProve []string         `json:"does_not_prove"`
	// Bounds has one entry for each universe.
	Bounds []Bounds `json:"bounds"`
}

// Counts are numbers of states. "Accepted" and "refused" refer to the verifier's answers.
type Counts struct {
	States            States `json:"states"`
	Accepted          uint64 `json:"accepted"`
	Dishonest         uint64 `json:"dishonest"`
	AcceptedDishonest uint64 `json:"accepted_dishonest"`
	HonestRefused     uint64 `json:"honest_refused"`
}

// States is the size of a universe, both computed by formula and counted by enumeration. Enumeration stops
// at one more than the formula.
type States struct {
	Formula    uint64 `json:"formula"`
	Enumerated uint64 `json:"enumerated"`
}

// A UniverseResult has the counts of one universe, and how many states each control accepted there.
type UniverseResult struct {
	Name string `json:"name"`
	Counts
	Controls map[string]uint64 `json:"controls"`
}

// A Control is the result for one deliberately unsound verifier.
type Control struct {
	Name              string          `json:"name"`
	Refuted           bool            `json:"refuted"`
	Accepted          uint64          `json:"accepted"`
	AcceptedDishonest uint64          `json:"accepted_dishonest"`
	Counterexample    json.RawMessage `json:"counterexample"`
}

// A BridgeResult is what a [Bridge] found. Accepted counts the states that the real code accepts.
type BridgeResult struct {
	States         uint64          `json:"states"`
	Accepted       uint64          `json:"accepted"`
	Disagreements  uint64          `json:"disagreements"`
	Counterexample json.RawMessage `json:"counterexample"`
	Bounds         []Bounds        `json:"bounds"`
}

// JSON returns the certificate as a file holds it.
func (c *Certificate) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(c); err != nil {
		panic("prove: an example was changed into something that is not JSON: " + err.Error())
	}
	return out.Bytes()
}

// ErrDrift is wrapped by the error of [Certificate.Check] if the file holds a different certificate.
var ErrDrift = errors.New("the certificate has drifted")

// Check returns an error unless the file holds this certificate. White space, the order of keys and a byte order mark do not count.
func (c *Certificate) Check(file string) error {
	stored, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if bytes.IndexByte(stored, 0) >= 0 {
		return fmt.Errorf("%s is no certificate: it has NUL bytes, as UTF-16 has; save it as UTF-8", file)
	}
	var head struct{ Format string }
	stored = bytes.TrimSpace(bytes.TrimPrefix(stored, []byte("\ufeff")))
	if err := json.Unmarshal(stored, &head); err != nil {
		return fmt.Errorf("%s is no certificate: %w", file, err)
	}
	if head.Format != format {
		return fmt.Errorf("%s is no certificate that this version reads: its format is %q, not %s", file, head.Format, format)
	}
	if reflect.DeepEqual(decodeAny(stored), decodeAny(c.JSON())) {
		return nil
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, stored, "", "  ") // cannot fail: it was parsed above
	// The loop ends: each text's last line is its only unindented "}", so neither is a prefix of the
	// other.
	was, is := strings.Split(indented.String(), "\n"), strings.Split(string(c.JSON()), "\n")
	i := 0
	for was[i] == is[i] {
		i++
	}
	return fmt.Errorf("%s:%d: %w: the file has %.200s, and this run gives %.200s", file, i+1, ErrDrift, strings.Trim(was[i], " ,"), strings.Trim(is[i], " ,"))
}

func decodeAny(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the caller passes valid JSON
	return value
}

// Write stores the certificate for [Certificate.Check]. A reader sees the old file or the new, never a part.
func (c *Certificate) Write(file string) error {
	temp, err := os.CreateTemp(filepath.Dir(file), ".certificate-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(c.JSON())
	if err = errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), file)
	}
	return err
}
