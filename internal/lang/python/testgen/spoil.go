package testgen

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/lang/seed"
)

// longLiteral is the length from which a literal is left alone, if it has a variable that can be spoiled where it is used.
const longLiteral = 70

var simple = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)

func (w *writer) Spoil(t seed.Target, s seed.Spoil) (e seed.Edit, ok bool) {
	f, code, step := w.origins[t.Seed].file, t.Code(), t.Seed.Steps[t.Step]
	value := f.literal(s.Value)
	key := f.literal(seed.Value{Kind: seed.Text, Data: []byte(s.Key)})
	isWhole := step.Assigns && len(code) == len(step.Text)
	switch {
	case s.Op == seed.Omit:
		return e, true
	case s.Op == seed.Borrow:
		return seed.Edit{Text: s.Key}, t.Form == seed.Literal || !isWhole
	case s.Op == seed.Set:
		return seed.Edit{Text: value}, t.Form == seed.Literal && len(code) < longLiteral || !isWhole
	case s.Op == seed.Put && t.Form == seed.Call:
		return seed.Edit{Text: seed.WithEntry(code, s.Key+"="+value)}, true
	case s.Op == seed.Put && t.Form == seed.Mapping:
		return seed.Edit{Text: seed.WithEntry(code, key+": "+value)}, true
	case isWhole || step.Opens || strings.HasPrefix(step.Text, "with "):
		return e, false
	}
	// What follows derives a value from the valid one, and needs a variable that holds that.
	define := func(name, text string) string {
		name = seed.FreshName(strings.ToLower(strings.Join(seed.Words(name), "_")), t.Seed.Steps)
		e.Before = append(e.Before, seed.Step{Text: text, Assigns: true, Defines: []string{name}})
		return name
	}
	alter := func(name, format string, args ...any) {
		e.Before = append(e.Before, seed.Step{Text: fmt.Sprintf(format, args...), Changes: []string{name}})
	}
	if !simple.MatchString(code) {
		code = define("valid "+t.Name, code)
	}
	ownKey := f.literal(seed.Value{Kind: t.Value.Kind, Data: []byte(s.Key)})
	switch s.Op {
	case seed.Put:
		e.Text = fmt.Sprintf("{**%s, %s: %s}", code, key, value)
	case seed.Delete:
		e.Text = define("incomplete", "dict("+code+")")
		alter(e.Text, "del %s[%s]", e.Text, key)
	case seed.Shorten:
		e.Text = code + "[:-1]"
	case seed.Append:
		e.Text = code + " + " + value
	case seed.Flip:
		e.Text = define("changed", fmt.Sprintf("%s[:-1] + bytes([%[1]s[-1] ^ 1])", code))
	case seed.Replace:
		e.Text = define("changed", fmt.Sprintf("%s.replace(%s, %s, 1)", code, ownKey, value))
	case seed.Segment, seed.Encoded:
		if s.Op == seed.Encoded {
			value = fmt.Sprintf("base64.urlsafe_b64encode(%s).rstrip(%s)",
				f.literal(seed.Value{Kind: seed.Bytes, Data: s.Value.Data}), f.literal(seed.Value{Kind: seed.Bytes, Data: []byte("=")}))
			if t.Value.Kind == seed.Text {
				value += ".decode()"
			}
		}
		name := define("segments", fmt.Sprintf("%s.split(%s)", code, ownKey))
		alter(name, "%s[%d] = %s", name, s.Index, value)
		e.Text = fmt.Sprintf("%s.join(%s)", ownKey, name)
	}
	return e, true
}

func (f *file) literal(v seed.Value) string {
	switch v.Kind {
	case seed.None:
		return "None"
	case seed.Bool:
		return strings.ToUpper(string(v.Data[:1])) + string(v.Data[1:])
	case seed.Text, seed.Bytes:
		if v.Times > 0 {
			return fmt.Sprintf("%s * %d", f.literal(seed.Value{Kind: v.Kind, Data: v.Data}), v.Times)
		}
		return f.quoted(v.Data, v.Kind == seed.Bytes)
	case seed.List, seed.Map:
		var items []string
		for i, item := range v.Items {
			if items = append(items, f.literal(item)); v.Kind == seed.Map {
				items[i] = f.quoted([]byte(v.Keys[i]), false) + ": " + items[i]
			}
		}
		return fmt.Sprintf(map[seed.Kind]string{seed.List: "[%s]", seed.Map: "{%s}"}[v.Kind], strings.Join(items, ", "))
	case seed.Other:
		return "object()"
	}
	return string(v.Data)
}

// quoted returns a string literal in ASCII, with the file's own quotes unless the text has those.
func (f *file) quoted(data []byte, isBytes bool) string {
	quote, other := rune(f.quote), '"'+'\''-rune(f.quote)
	if strings.ContainsRune(string(data), quote) && !strings.ContainsRune(string(data), other) {
		quote = other
	}
	text, characters := []rune{quote}, []rune(string(data))
	if isBytes {
		text, characters = []rune{'b', quote}, nil
		for _, b := range data {
			characters = append(characters, rune(b))
		}
	}
	for _, r := range characters {
		escape := map[rune]string{quote: `\` + string(quote), '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}[r]
		switch {
		case escape != "":
		case r > 0xffff:
			escape = fmt.Sprintf(`\U%08x`, r)
		case r > 0xff:
			escape = fmt.Sprintf(`\u%04x`, r)
		case r > unicode.MaxASCII || !unicode.IsPrint(r):
			escape = fmt.Sprintf(`\x%02x`, r)
		default:
			escape = string(r)
		}
		text = append(text, []rune(escape)...)
	}
	return string(append(text, quote))
}
