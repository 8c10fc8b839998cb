package config

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// A Model is the file that naysay prove takes.
type Model struct {
	Theorem string
	// Universe is the path of a JSON Schema, relative to the model's folder. UniversePlace is where that
	// key is written, as file:line:col.
	Universe, UniversePlace string
	Verifier, Honest        Predicate
	// Bridge is nil if the verifier is the real code.
	Bridge       *Predicate
	Controls     []Predicate
	DoesNotProve []string
}

// A Predicate is a command that answers true or false for each line of its input.
type Predicate struct {
	// Name is its key in the file.
	Name, Place string
	Command     []string
}

// maxControls bounds the controls of a model, since each is a process and all run at once.
const maxControls = 64

// ReadModel reads the model at path, which messages call name.
func ReadModel(path, name string) (*Model, error) {
	text, err := textfile.Read(path, name, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usage.Errorf("%s: there is no such file", name).WithHint("name the model's TOML file; `naysay prove --help` shows one")
	}
	if err != nil {
		return nil, err
	}
	top, err := decode(name, text)
	if err != nil {
		return nil, err
	}
	if v := top.field("version"); v.data != nil {
		checkVersion(v)
	}
	m := &Model{}
	known := readers{
		"version":        checkVersion,
		"theorem":        func(v value) { m.Theorem = v.text() },
		"universe":       func(v value) { m.Universe, m.UniversePlace = v.anyPath(), v.place() },
		"verifier":       func(v value) { m.Verifier = v.predicate() },
		"honest":         func(v value) { m.Honest = v.predicate() },
		"bridge":         func(v value) { m.Bridge = new(v.predicate()) },
		"does_not_prove": func(v value) { m.DoesNotProve = v.names() },
	}
	// In TOML, a key written below the [controls] header belongs to that table. A misplaced "bridge" would
	// silently become a control, so refuse it.
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if v := top.field("controls").field(key); v.data != nil {
			v.refuse("%s is written under [controls], so it would be read as a control", key).hint("move it above [controls]")
		}
	}
	known["controls"] = m.readControls
	top.record("the model", known, "version", "theorem", "bridge", "controls", "does_not_prove")
	if slices.Equal(m.Verifier.Command, m.Honest.Command) {
		top.field("honest").refuse("honest is the same command as verifier, so the theorem would compare it with itself").hint("write the oracle separately")
	}
	if m.Bridge != nil && slices.Equal(m.Verifier.Command, m.Bridge.Command) {
		top.field("bridge").refuse("bridge is the same command as verifier, which cannot disagree with itself").hint("leave it out if the verifier is the real code")
	}
	if top.doc.mistake != nil {
		return nil, top.doc.mistake
	}
	return m, nil
}

func (v value) predicate() Predicate {
	return Predicate{Name: v.name, Place: v.place(), Command: v.command()}
}

// anyPath reads a path that may be absolute or leave the root.
func (v value) anyPath() string {
	v.refuseControlCharacters(v.text())
	return strings.ReplaceAll(v.text(), `\`, "/")
}

func (m *Model) readControls(v value) {
	table, _ := as[map[string]any](v, "a table, with a command under each name")
	if len(table) > maxControls {
		v.refuse("past a limit: a model may have %d controls", maxControls)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		control := v.field(name).predicate()
		if i := slices.IndexFunc(m.Controls, func(other Predicate) bool { return slices.Equal(other.Command, control.Command) }); i >= 0 {
			v.field(name).refuse("%q is the same command as %q, so it adds nothing as a control", name, m.Controls[i].Name)
		}
		m.Controls = append(m.Controls, control)
	}
}
