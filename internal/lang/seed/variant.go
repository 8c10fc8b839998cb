package seed

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Variant is a seed with one part spoiled, or with none.
type Variant struct {
	ID   int
	Seed *Seed
	// Steps are those that the call needs. Own are those of them that must run if the seed's set-up already has.
	Steps, Own []Step
	// What, Noun, Within and Cost are the spoil's. What is empty for the unchanged seed.
	What, Noun, Within string
	Cost               int
	// Replaced is the code of the part, with its key if it is left out, and Replacement what the spoil wrote in its place.
	Replaced, Replacement string
	// Probe is the name of its probe test.
	Probe string
}

// Unchanged returns the seed as a variant.
func (s *Seed) Unchanged() *Variant { return &Variant{Seed: s, Steps: numbered(s.Steps)} }

func numbered(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].number = i + 1
	}
	return steps
}

// Variant returns the seed with the target spoiled.
func (t Target) Variant(s Spoil, e Edit) *Variant {
	steps, replaced := numbered(t.Seed.Steps), t.Code()
	step := steps[t.Step]
	if s.Op == Omit {
		step.Text, replaced = withoutEntry(step.Text, t.Entry, t.End), step.Text[t.Entry:t.End]
	} else {
		step.Text = step.Text[:t.Start] + e.Text + step.Text[t.End:]
	}
	all := slices.Concat(steps[:t.Step], e.Before, []Step{step}, steps[t.Step+1:])
	for _, name := range step.Defines {
		words := slices.DeleteFunc(Words(name), func(word string) bool { return slices.Contains(s.Outdated, strings.ToLower(word)) })
		if len(words) == 1 && len(Words(name)) > 1 {
			all = Renamed(all, name, FreshName(strings.ToLower(words[0]), all))
		} else if step.Text == e.Text && (name == "valid" || name == "good") {
			all = Renamed(all, name, FreshName("invalid", all))
		}
	}
	again := repeated(all, t.Step, t.Step+len(e.Before))
	v := &Variant{Seed: t.Seed, What: s.What, Noun: s.Noun, Within: s.Within, Cost: s.Cost, Replaced: replaced, Replacement: e.Text}
	for i, kept := range needed(all) {
		if kept {
			v.Steps = append(v.Steps, all[i])
		}
		if kept && again[i] {
			v.Own = append(v.Own, all[i])
		}
	}
	return v
}

// Needed returns the last step and those that it depends on.
func Needed(steps []Step) (kept []Step) {
	for i, is := range needed(steps) {
		if is {
			kept = append(kept, steps[i])
		}
	}
	return kept
}

func needed(steps []Step) []bool {
	kept, wanted := make([]bool, len(steps)), map[string]bool{}
	isWanted := func(name string) bool { return wanted[name] }
	for i, step := range slices.Backward(steps) {
		if kept[i] = i == len(steps)-1 || step.Always || slices.ContainsFunc(step.sets(), isWanted); !kept[i] {
			continue
		}
		for _, name := range step.Defines {
			delete(wanted, name)
		}
		for _, name := range step.Uses() {
			wanted[name] = true
		}
	}
	return kept
}

// repeated says which steps must run again, after all of them have, once those from first to last are changed.
func repeated(steps []Step, first, last int) []bool {
	again := make([]bool, len(steps))
	for i := first; i <= last; i++ {
		again[i] = true
	}
	again[len(steps)-1] = true
	shares := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
	}
	for grown := true; grown; {
		grown = false
		for i, step := range steps {
			for j, other := range steps {
				// A later step reads or replaces what this one sets; or this one would alter what an earlier one made,
				// or read what has been set anew since.
				follows := j > i && shares(step.sets(), append(other.Uses(), other.sets()...))
				stale := j < i && slices.ContainsFunc(other.sets(), func(name string) bool {
					return slices.Contains(step.Changes, name) || slices.Contains(step.Uses(), name) &&
						slices.ContainsFunc(steps[i:], func(later Step) bool { return slices.Contains(later.sets(), name) })
				})
				if again[i] && !again[j] && (follows || stale) {
					again[j], grown = true, true
				}
			}
		}
	}
	return again
}

func (s Step) sets() []string {
	return slices.DeleteFunc(slices.Concat(s.Defines, s.Changes), func(name string) bool { return name == "_" })
}

// token matches a string, a comment, or a name with the dot before it or the = after it.
var token = regexp.MustCompile(`(?s)\b[fF]"(?:\\.|[^"\\])*"|\b[fF]'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|#[^\n]*|\.?[\pL_][\pL\pN_]*(?:==?)?`)

var interpolated = regexp.MustCompile(`\{([^{}]*)`)

// Uses returns the names that a step may read. It goes by the text, so it may list too many.
func (s Step) Uses() []string {
	return slices.DeleteFunc(Names(s.Text), func(name string) bool { return slices.Contains(s.Local, name) })
}

// Names returns the variables that some code may read.
func Names(code string) (names []string) {
	for _, word := range token.FindAllString(code, -1) {
		switch word = strings.TrimSuffix(word, "=="); {
		case strings.ContainsAny(word[:1], ".\"'`#") || strings.HasSuffix(word, "="):
		case strings.ContainsAny(word, `"'`):
			for _, inner := range interpolated.FindAllStringSubmatch(word, -1) {
				names = append(names, Names(inner[1])...)
			}
		default:
			names = append(names, word)
		}
	}
	return names
}

// Renamed returns some steps with another name for a variable. Their Parts no longer apply.
func Renamed(steps []Step, old, name string) []Step {
	steps = slices.Clone(steps)
	rename := func(names []string) []string {
		names = slices.Clone(names)
		if i := slices.Index(names, old); i >= 0 {
			names[i] = name
		}
		return names
	}
	for i, s := range steps {
		steps[i].Text = token.ReplaceAllStringFunc(s.Text, func(word string) string { return rename([]string{word})[0] })
		steps[i].Defines, steps[i].Changes, steps[i].Local = rename(s.Defines), rename(s.Changes), rename(s.Local)
	}
	return steps
}

// FreshName returns a name like the given one that no step has.
func FreshName(name string, steps []Step) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(steps, func(s Step) bool { return slices.Contains(s.Defines, name) || slices.Contains(Names(s.Text), name) })
	}
	fresh := name
	for n := 2; taken(fresh); n++ {
		fresh = name + strconv.Itoa(n)
	}
	return fresh
}

// withoutEntry takes an entry out of a list in brackets, with one of the commas beside it.
func withoutEntry(code string, start, end int) string {
	before, after := code[:start], code[end:]
	if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " "), ","); ok {
		if strings.HasPrefix(rest, "\n") {
			return strings.TrimSuffix(strings.TrimRight(before, " \t"), "\n") + rest
		}
		return before + strings.TrimLeft(rest, " ")
	}
	return strings.TrimSuffix(strings.TrimRight(before, " \t\n"), ",") + after
}

// WithEntry adds an entry to code that ends with a closing bracket.
func WithEntry(code, entry string) string {
	inside, closing := code[:len(code)-1], code[len(code)-1:]
	body := strings.TrimRight(inside, " \t\n")
	switch last := body[strings.LastIndexByte(body, '\n')+1:]; {
	case strings.ContainsAny(body[len(body)-1:], "({"):
		return body + entry + closing
	case strings.HasSuffix(body, ",") && last != body:
		return body + "\n" + last[:len(last)-len(strings.TrimLeft(last, " \t"))] + entry + "," + inside[len(body):] + closing
	}
	return strings.TrimSuffix(body, ",") + ", " + entry + inside[len(body):] + closing
}

var word = regexp.MustCompile(`\p{Lu}+\pN*(?:\p{Ll}[\p{Ll}\pN]*)?|[\p{Ll}\pN]+`)

// Words splits a phrase or a name into its words: "ParseECKey" into Parse, EC and Key.
func Words(text string) (words []string) {
	for _, w := range word.FindAllString(text, -1) {
		if at := strings.IndexFunc(w, unicode.IsLower); at > 1 && w[at-1] >= 'A' && w[at-1] <= 'Z' {
			words, w = append(words, w[:at-1]), w[at-1:]
		}
		words = append(words, w)
	}
	return words
}
