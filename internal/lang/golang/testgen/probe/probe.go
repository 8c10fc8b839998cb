// Package probe reports how the probe tests of `naysay fix` go. Its source is compiled into a copy of the subject, so
// it must build under any go line. Its JSON is that of seed.Outcome.
package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"sort"
	"strings"
	"time"
)

type label struct {
	Kind, Name, Package string
	Own, Unwrapped      bool
}

type value struct {
	Kind  string
	Data  []byte   `json:",omitempty"`
	Keys  []string `json:",omitempty"`
	Items []value  `json:",omitempty"`
}

// A Probe is one probe test under way.
type Probe struct {
	ID              int
	Ending          string
	Labels          []label       `json:",omitempty"`
	Message         string        `json:",omitempty"`
	Values          map[int]value `json:",omitempty"`
	Again, Affirmed bool
	Seconds         float64

	calling  bool
	began    time.Time
	watchdog *time.Timer
}

const (
	// patience is how long a probe may take before it is taken to hang.
	patience = 3 * time.Second
	// longest is the most bytes of a value or a message that are reported.
	longest    = 1 << 14
	mostFields = 12
)

var (
	path = filepath.Join(os.Getenv("TMPDIR"), "naysay-outcomes")
	// module is the path of the subject's module, in which this package lies.
	module = filepath.Dir(reflect.TypeOf(Probe{}).PkgPath())

	knownLabels []label
	knownErrors []error
	imported    = map[string]bool{}
)

// Import names a package that the one under test imports. The error types of any other are no part of its contract.
func Import(pkg string) bool {
	imported[pkg] = true
	return true
}

// Know names an error value that tests can compare with.
func Know(pkg, name string, err error) bool {
	if err != nil {
		knownLabels, knownErrors = append(knownLabels, label{"value", name, pkg, isOwn(pkg), false}), append(knownErrors, err)
	}
	return true
}

func isOwn(pkg string) bool { return strings.HasPrefix(pkg+"/", module+"/") }

// Begin starts a probe. The test must defer End.
func Begin(id int) *Probe {
	p := &Probe{ID: id, began: time.Now(), watchdog: time.AfterFunc(patience, func() { os.Exit(1) })}
	p.write()
	return p
}

func (p *Probe) write() {
	line, _ := json.Marshal(p)
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600); err == nil {
		_, _ = file.Write(append(line, '\n')) // a probe with no outcome is passed over
		file.Close()
	}
}

// See records the value of a part.
func (p *Probe) See(part int, x interface{}) {
	if p.Values == nil {
		p.Values = map[int]value{}
	}
	v := reflect.ValueOf(x)
	described := describe(v)
	if v = reflect.Indirect(v); v.Kind() == reflect.Struct {
		for i := 0; i < v.NumField() && len(described.Keys) < mostFields; i++ {
			if field := v.Type().Field(i); field.PkgPath == "" && !field.Anonymous && isOwn(v.Type().PkgPath()) {
				described.Kind = "struct"
				described.Keys, described.Items = append(described.Keys, field.Name), append(described.Items, describe(v.Field(i)))
			}
		}
	}
	p.Values[part] = described
}

func describe(v reflect.Value) value {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid, (kind == reflect.Ptr || kind == reflect.Func) && v.IsNil():
		return value{Kind: "none"}
	case kind == reflect.Bool:
		return value{Kind: "bool", Data: []byte(fmt.Sprint(v.Bool()))}
	case reflect.Int <= kind && kind <= reflect.Int64:
		return value{Kind: "number", Data: []byte(fmt.Sprint(v.Int()))}
	case reflect.Uint <= kind && kind <= reflect.Uint64:
		return value{Kind: "number", Data: []byte(fmt.Sprint(v.Uint()))}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return value{Kind: "number", Data: []byte(fmt.Sprint(v.Float()))}
	case kind == reflect.String && v.Len() <= longest:
		return value{Kind: "text", Data: []byte(v.String())}
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && v.Len() <= longest:
		return value{Kind: "bytes", Data: append([]byte(nil), v.Bytes()...)}
	case kind == reflect.Slice:
		return value{Kind: "list"}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		described := value{Kind: "map"}
		for _, key := range v.MapKeys() {
			described.Keys = append(described.Keys, key.String())
		}
		sort.Strings(described.Keys)
		return described
	}
	return value{Kind: "other"}
}

// Call says that the set-up is done.
func (p *Probe) Call() { p.calling = true }

// Saw takes the results of the call, and reports whether it was accepted. The second time, it only sets Again.
func (p *Probe) Saw(results ...interface{}) bool {
	var last interface{}
	if len(results) > 0 {
		last = results[len(results)-1]
	}
	err, failed := last.(error)
	refused := failed || last == false
	switch {
	case p.Ending != "":
		p.Again = !refused
	case !refused:
		p.Ending, p.Affirmed = "accepted", len(results) == 2 && results[0] == true
	case !failed:
		p.Ending, p.Labels = "refused", []label{{"result", "false", "", true, false}}
	default:
		p.Ending, p.Message, p.Labels = "refused", err.Error(), labelsOf(err)
	}
	return !refused
}

func labelsOf(err error) (labels []label) {
	for i, known := range knownErrors {
		if errors.Is(err, known) {
			l := knownLabels[i]
			l.Unwrapped = reflect.TypeOf(err).Kind() == reflect.Ptr && err == known
			labels = append(labels, l)
		}
	}
	for chain := []error{err}; len(chain) > 0 && len(labels) < 20; chain = chain[1:] {
		if chain[0] == nil {
			continue
		}
		t, star := reflect.TypeOf(chain[0]), ""
		if t.Kind() == reflect.Ptr {
			t, star = t.Elem(), "*"
		}
		if token.IsExported(t.Name()) && (isOwn(t.PkgPath()) || imported[t.PkgPath()]) {
			labels = append(labels, label{"type", star + t.Name(), t.PkgPath(), isOwn(t.PkgPath()), false})
		}
		if several, ok := chain[0].(interface{ Unwrap() []error }); ok {
			chain = append(chain, several.Unwrap()...)
		} else if inner := errors.Unwrap(chain[0]); inner != nil && len(chain) < 20 {
			chain = append(chain, inner)
		}
	}
	return labels
}

// End reports the outcome, and ends a panic.
func (p *Probe) End() {
	reason := recover()
	p.watchdog.Stop()
	if p.Ending == "" && p.calling && reason != nil {
		p.Ending, p.Message = "crashed", fmt.Sprint(reason)
		// A runtime error is an accident, and any other panic is meant.
		if _, accident := reason.(interface{ RuntimeError() }); !accident {
			p.Labels = []label{{"panic", "panic", "", true, false}}
		}
	} else if p.Ending == "" {
		p.Ending = "unready"
	}
	if len(p.Message) > longest {
		p.Message = p.Message[:longest]
	}
	p.Seconds = time.Since(p.began).Seconds()
	p.write()
}
