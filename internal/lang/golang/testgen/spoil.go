package testgen

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

// longLiteral is the length from which a literal is left alone. Its variable is spoiled where that is used.
const longLiteral = 70

func (w *writer) Spoil(t seed.Target, s seed.Spoil) (seed.Edit, bool) {
	code, partType := t.Code(), w.origins[t.Seed].types[[2]int{t.Step, t.Start}]
	if s.Field == "" {
		return w.files[t.Seed.File].spoil(t, s, code, partType)
	}
	field, _, _ := types.LookupFieldOrMethod(partType, true, nil, s.Field)
	if field == nil {
		return seed.Edit{}, false
	}
	name, value, result := seed.FreshName("changed", t.Seed.Steps), code, ""
	if _, isPointer := partType.Underlying().(*types.Pointer); isPointer {
		value, result = "*"+code, "&"
	}
	t.Value, t.AnyType = t.Value.Items[slices.Index(t.Value.Keys, s.Field)], false
	target := name + "." + s.Field
	e, ok := w.files[t.Seed.File].spoil(t, s, code+"."+s.Field, field.Type())
	change := []seed.Step{{Text: target + " = " + e.Text, Changes: []string{name}}}
	if s.Op == seed.Flip {
		e.Before, change = nil, flip(target, code+"."+s.Field, name)
		change[0] = seed.Step{Text: target + " = " + change[0].Text, Changes: []string{name}}
	}
	return seed.Edit{Text: result + name, Before: slices.Concat(e.Before, []seed.Step{{Text: value, Assigns: true, Defines: []string{name}}}, change)}, ok
}

// flip returns the steps that set target to a copy of some bytes, with the last one changed. name is target's variable.
func flip(target, code, name string) []seed.Step {
	return []seed.Step{
		{Text: "append([]byte(nil), " + code + "...)", Assigns: true, Defines: []string{name}},
		{Text: fmt.Sprintf("%s[len(%[1]s)-1] ^= 1", target), Changes: []string{name}},
	}
}

// spoil returns the edit for the value of some code.
func (f *file) spoil(t seed.Target, s seed.Spoil, code string, partType types.Type) (seed.Edit, bool) {
	isBytes := t.Value.Kind == seed.Bytes
	value := literal(s.Value)
	// What is derived from a value needs a variable that holds it.
	derivable := token.IsIdentifier(code) || t.Form == seed.Computed && !strings.ContainsAny(code, " (")
	switch s.Op {
	case seed.Omit:
		return seed.Edit{}, true
	case seed.Borrow:
		return seed.Edit{Text: s.Key}, true
	case seed.Set:
		if s.Value.Kind == t.Value.Kind && (s.Value.Kind == seed.List || s.Value.Kind == seed.Map) && len(s.Value.Items) == 0 && partType != nil && !types.IsInterface(partType) {
			value = types.TypeString(partType, f.nameOf) + "{}"
		} else if named := namedOf(partType); named != nil && s.Value.Kind == t.Value.Kind && t.AnyType && !types.IsInterface(named) {
			value = types.TypeString(named, f.nameOf) + "(" + value + ")"
		}
		return seed.Edit{Text: value}, t.Form != seed.Literal || len(code) < longLiteral
	case seed.Put:
		return seed.Edit{Text: seed.WithEntry(code, strconv.Quote(s.Key)+": "+value)}, t.Form == seed.Mapping
	case seed.Shorten:
		return seed.Edit{Text: fmt.Sprintf("%s[:len(%[1]s)-1]", code)}, derivable
	case seed.Append:
		if isBytes {
			return seed.Edit{Text: fmt.Sprintf("append(%s[:len(%[1]s):len(%[1]s)], %s...)", code, quote(s.Value.Data))}, derivable
		}
		return seed.Edit{Text: code + "+" + value}, derivable
	case seed.Flip:
		name := seed.FreshName("changed", t.Seed.Steps)
		return seed.Edit{Text: name, Before: flip(name, code, name)}, derivable
	case seed.Replace:
		if isBytes {
			return seed.Edit{Text: fmt.Sprintf("bytes.Replace(%s, []byte(%s), %s, 1)", code, quote([]byte(s.Key)), value)}, derivable
		}
		return seed.Edit{Text: fmt.Sprintf("strings.Replace(%s, %s, %s, 1)", code, quote([]byte(s.Key)), value)}, derivable
	case seed.Segment, seed.Encoded:
		name := seed.FreshName("segments", t.Seed.Steps)
		if s.Op == seed.Encoded {
			value = "base64.RawURLEncoding.EncodeToString([]byte(" + value + "))"
		}
		return seed.Edit{Text: fmt.Sprintf("strings.Join(%s, %q)", name, s.Key), Before: []seed.Step{
			{Text: fmt.Sprintf("strings.Split(%s, %q)", code, s.Key), Assigns: true, Defines: []string{name}},
			{Text: fmt.Sprintf("%s[%d] = %s", name, s.Index, value), Changes: []string{name}},
		}}, derivable && !isBytes
	}
	return seed.Edit{}, false
}

func literal(v seed.Value) string {
	switch v.Kind {
	case seed.None:
		return "nil"
	case seed.Text:
		if v.Times > 0 {
			return fmt.Sprintf("strings.Repeat(%s, %d)", quote(v.Data), v.Times)
		}
		return quote(v.Data)
	case seed.Bytes:
		if v.Times > 0 {
			return fmt.Sprintf("make([]byte, %d)", v.Times)
		} else if len(v.Data) == 0 {
			return "[]byte{}"
		}
		return "[]byte(" + quote(v.Data) + ")"
	case seed.List:
		if len(v.Items) > 0 {
			return "[]int{" + literal(v.Items[0]) + "}"
		}
		return "[]int{}"
	case seed.Map:
		return "map[string]string{}"
	case seed.Other:
		return "make(chan int)"
	}
	return string(v.Data)
}

func quote(data []byte) string {
	if text := string(data); strings.Contains(text, `"`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(string(data))
}
