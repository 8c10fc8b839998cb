// Package spoil lists the ways to spoil one value of a valid call. Structured text gets the tampers of forge, and
// the constants of the checks that are being searched for suggest more.
package spoil

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/lang/seed"
)

// The costs, from what a person would try first to what only a program would.
const (
	plain = iota
	usual
	odd
	strange
)

// A list collects the spoils of one value.
type list struct {
	seed.Target
	Clues
	all []seed.Spoil
}

// Of returns the spoils of a target.
func Of(t seed.Target, clues Clues) []seed.Spoil {
	if t.Name = Noun(t.Part); t.Value.Kind == seed.None {
		return nil
	}
	l := &list{Target: t, Clues: clues}
	if t.Form == seed.Call {
		l.arguments()
		return l.all
	}
	if t.Entry >= 0 {
		l.all = append(l.all, seed.Spoil{Op: seed.Omit, What: "missing " + t.Name})
	}
	switch t.Value.Kind {
	case seed.Text, seed.Bytes:
		l.text()
	case seed.Number:
		l.number()
	case seed.Bool:
		other := strconv.FormatBool(string(t.Value.Data) != "true")
		l.set(seed.Value{Kind: seed.Bool, Data: []byte(other)}, usual, "%s set to "+other)
	case seed.List:
		l.set(seed.Value{Kind: seed.List}, plain, "empty %s")
	case seed.Map:
		l.entries()
	case seed.Struct:
		l.fields()
	}
	for _, code := range l.Forbidden {
		l.set(seed.Value{Kind: seed.Code, Data: []byte(code)}, usual, forbidden(code, l.Name))
	}
	for _, wrong := range wrongValues(t.Value.Kind, t.Name) {
		// An object that is built with a piece missing is not one that a caller would have.
		if isNone := wrong.Value.Kind == seed.None; !isNone && t.AnyType || isNone && (t.Entry >= 0 || t.Step == len(t.Seed.Steps)-1) {
			l.all = append(l.all, wrong)
		}
	}
	return l.all
}

// Noun returns words for a part. An entry whose key says nothing is called after what it is in.
func Noun(p seed.Part) string {
	if noun(p.Name) == "input" && noun(p.Container) != "input" {
		return noun(p.Container) + " value"
	}
	return noun(p.Name)
}

// noun turns a name in the code into words. A name such as "foo", "want" or "sVer" says nothing.
func noun(name string) string {
	words := seed.Words(strings.ToLower(strings.Join(seed.Words(name), " ")))
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.Contains([]string{"foo", "bar", "baz", "valid", "good", "ok", "test", "expected", "want", "in", "tc", "tt", "orig", "src", "str", "raw", "buf", "arg"}, word)
	})
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return len(word) == 1 }) {
		return "input"
	}
	return strings.Join(words, " ")
}

// set adds a new value. what has a %s for the part's name.
func (l *list) set(v seed.Value, cost int, what string) {
	l.all = append(l.all, seed.Spoil{Value: v, Cost: cost, What: strings.Replace(what, "%s", l.Name, 1)})
}

// forbidden describes a named value, such as hashlib.md5 for a digest.
func forbidden(code, name string) string {
	return code[strings.LastIndexByte(code, '.')+1:] + " " + name
}

func text(s string) seed.Value   { return seed.Value{Kind: seed.Text, Data: []byte(s)} }
func number(s string) seed.Value { return seed.Value{Kind: seed.Number, Data: []byte(s)} }

// wrongValues returns a value of each other kind.
func wrongValues(kind seed.Kind, name string) []seed.Spoil {
	what := name + " of the wrong type"
	return slices.DeleteFunc([]seed.Spoil{
		{Value: text("wrong type"), What: what},
		{Value: number("123"), What: what},
		{Value: seed.Value{Kind: seed.None}, What: "missing " + name, Cost: usual},
		{Value: seed.Value{Kind: seed.List, Items: []seed.Value{number("123")}}, What: what, Cost: usual},
		{Value: seed.Value{Kind: seed.Other}, What: name + " of an unsupported type", Cost: odd},
	}, func(s seed.Spoil) bool {
		// A text can pass for a list, and would then be refused for its length or its items.
		return s.Value.Kind == kind && kind != seed.List && kind != seed.Other || s.Value.Kind == seed.Text && kind == seed.List
	})
}

func (l *list) number() {
	was := string(l.Value.Data)
	l.set(number("-1"), plain, "negative %s")
	l.set(number("0"), plain, "zero %s")
	old, _ := strconv.ParseFloat(was, 64)
	add := func(literal string, cost int) {
		if n, _ := strconv.ParseFloat(literal, 64); n > old {
			l.set(number(literal), cost, "too large %s")
		} else if n > 0 && n < old {
			l.set(number(literal), cost, "too small %s")
		}
	}
	for _, limit := range l.Numbers {
		add(strconv.Itoa(limit+1), plain)
		add(strconv.Itoa(limit-1), plain)
		add(strconv.Itoa(limit), usual)
	}
	for _, literal := range tamper.Neighbours(was) {
		add(literal, odd)
	}
}

// entries spoils a map. The entries of one that is written out are parts of their own, so it only gains some.
func (l *list) entries() {
	l.set(seed.Value{Kind: seed.Map}, usual, "empty %s")
	for i, key := range l.Value.Keys[:min(len(l.Value.Keys), len(l.Value.Items))] {
		if l.Form == seed.Mapping {
			break
		}
		l.all = append(l.all, seed.Spoil{Op: seed.Delete, Key: key, What: "missing " + key})
		l.put(key, l.Value.Items[i].Kind, plain)
	}
	for _, key := range l.Strings {
		if !slices.Contains(l.Value.Keys, key) && isWord(key) {
			l.put(key, "", usual)
		}
	}
}

// fields spoils each public field of a struct. Those of one that is written out are parts of their own.
func (l *list) fields() {
	for i, name := range l.Value.Keys {
		field := l.Target
		field.Name, field.Value, field.Entry, field.AnyType = name, l.Value.Items[i], -1, false
		for _, s := range Of(field, l.Clues) {
			if s.Field, s.Noun = name, noun(name); l.Form == seed.Computed {
				l.all = append(l.all, s)
			}
		}
	}
}

func (l *list) put(key string, kind seed.Kind, cost int) {
	for _, s := range badEntries(key, kind) {
		if s.Op, s.Key, s.Noun, s.Cost = seed.Put, key, key, s.Cost+cost; l.Form == seed.Computed {
			s.Cost++ // the entry reads better in the literal, if there is one
		}
		l.all = append(l.all, s)
	}
}

// badEntries returns values for a key that had a value of some kind, or had none.
func badEntries(key string, kind seed.Kind) []seed.Spoil {
	all := wrongValues(kind, key)
	if kind == seed.Text || kind == "" {
		all = append([]seed.Spoil{{Value: text("unknown"), What: "unknown " + key}, {Value: text(""), What: "empty " + key, Cost: usual}}, all...)
	}
	if kind == seed.Number || kind == "" {
		all = append(all, seed.Spoil{Value: number("-1"), What: "negative " + key}, seed.Spoil{Value: number("0"), What: "zero " + key, Cost: usual})
	}
	return slices.DeleteFunc(all, func(s seed.Spoil) bool { return s.Value.Kind == seed.Other || s.Value.Kind == seed.None && kind == "" })
}

// arguments gives a call one of the optional arguments that the checks mention.
func (l *list) arguments() {
	for _, name := range l.Value.Keys {
		if !l.Words[name] {
			continue
		}
		l.put(name, "", plain)
		l.all = append(l.all, seed.Spoil{Op: seed.Put, Key: name, Value: seed.Value{Kind: seed.Bool, Data: []byte("true")}, What: "unexpected " + name, Noun: name, Cost: usual})
		for _, code := range l.Forbidden {
			l.all = append(l.all, seed.Spoil{Op: seed.Put, Key: name, Value: seed.Value{Kind: seed.Code, Data: []byte(code)}, What: forbidden(code, name)})
		}
		for _, limit := range l.Numbers {
			l.all = append(l.all, seed.Spoil{Op: seed.Put, Key: name, Value: number(strconv.Itoa(limit + 1)), What: "too large " + name, Cost: usual})
		}
		for _, key := range l.Strings {
			if !isWord(key) {
				continue
			}
			for _, s := range badEntries(key, seed.Text)[:3] {
				value := seed.Value{Kind: seed.Map, Keys: []string{key}, Items: []seed.Value{s.Value}}
				l.all = append(l.all, seed.Spoil{Op: seed.Put, Key: name, Value: value, What: fmt.Sprintf("%s in %s", s.What, name), Cost: odd})
			}
		}
	}
}
