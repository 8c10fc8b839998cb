package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// A document is a TOML file that is being read. It records the first mistake found, so that the code which
// reads each key needs no error handling.
type document struct {
	name    string
	text    []byte
	mistake *usage.Error
}

// A value is one value of a document, with its position.
type value struct {
	doc      *document
	position *position
	// name is what messages call it.
	name string
	data any
}

// decode returns a document's top-level table. It decodes into maps because go-toml matches struct fields
// without regard to case: Min_Score would silently override min_score.
func decode(name string, text []byte) (value, error) {
	data := map[string]any{}
	if err := toml.Unmarshal(text, &data); err != nil {
		return value{}, syntaxError(name, text, err)
	}
	return value{doc: &document{name: name, text: text}, position: locate(text), name: "the file", data: data}, nil
}

func syntaxError(name string, text []byte, err error) error {
	line, col := 1, 1
	if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, col = decodeErr.Position()
	}
	at := fmt.Sprintf("%s:%d:%d: not valid TOML", name, line, col)
	// go-toml reports only the first byte of an unexpected character, and so prints a no-break space as Â.
	// Name the whole character instead.
	if lines := strings.Split(string(text), "\n"); line <= len(lines) && col <= len(lines[line-1]) {
		if r, size := utf8.DecodeRuneInString(lines[line-1][col-1:]); size > 1 {
			return usage.Errorf("%s: unexpected character %#U", at, r).
				WithHint("text copied from a web page may hold curly quotes or no-break spaces; type plain ones")
		}
	}
	mistake := usage.Errorf("%s: %s", at, strings.TrimPrefix(err.Error(), "toml: "))
	if strings.Contains(mistake.Message, "escape") {
		return mistake.WithHint("a backslash needs 'single quotes', or else write it twice")
	}
	return mistake.WithHint("correct it there; text needs quotes, and a list [brackets]")
}

func (v value) place() string { return textfile.Place(v.doc.name, v.doc.text, v.position.offset) }

// A recorded is a mistake that the document has already stored. The caller may add a hint, but need not
// return it.
type recorded struct{ mistake *usage.Error }

func (n recorded) hint(format string, args ...any) { _ = n.mistake.WithHint(format, args...) }

func (n recorded) suggest(word string, known []string) { _ = n.mistake.Suggest(word, known) }

// refuse records a mistake at v's position. Only the document's first mistake is reported.
func (v value) refuse(format string, args ...any) recorded {
	mistake := usage.Errorf("%s: %s", v.place(), fmt.Sprintf(format, args...)).
		WithHint("correct it there; the manual has each key, in docs/formats/config.md or for a proof in docs/commands/prove.md")
	v.doc.mistake = cmp.Or(v.doc.mistake, mistake)
	return recorded{mistake}
}

// as returns v's data if that has type T, and otherwise refuses it.
func as[T any](v value, want string) (T, bool) {
	data, ok := v.data.(T)
	if !ok {
		v.refuse("%s must be %s, not %s", v.name, want, describe(v.data))
	}
	return data, ok
}

func describe(data any) string {
	switch data := data.(type) {
	case string:
		return fmt.Sprintf("the string %q", data)
	case int64:
		return fmt.Sprintf("the number %d", data)
	case float64:
		return fmt.Sprintf("the decimal number %v", data)
	case bool:
		return fmt.Sprint(data)
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	default:
		return "a date or a time"
	}
}

// field returns the value of a key of the table v. Its data is nil if there is none.
func (v value) field(key string) value {
	table, _ := v.data.(map[string]any)
	return value{doc: v.doc, position: cmp.Or(v.position.keys[key], v.position), name: key, data: table[key]}
}

// list returns the elements of v.
func (v value) list(want string) []value {
	elements, _ := as[[]any](v, want)
	var values []value
	for i, data := range elements {
		values = append(values, value{doc: v.doc, position: v.position.items[i], name: "each entry of " + v.name, data: data})
	}
	return values
}

// tables returns the elements of an array of tables, written [[name]].
func (v value) tables() []value {
	return v.list(fmt.Sprintf("a list of tables, each headed [[%s]]", v.name))
}

// uniqueNames maps each name in an array of tables to the place of the table that has it.
type uniqueNames map[string]string

// add records a table's name, and refuses the table if an earlier one has the same. taken is the message,
// with one verb for the name.
func (c uniqueNames) add(table value, name, taken string) {
	if first, ok := c[name]; ok {
		table.refuse("%s, at %s", fmt.Sprintf(taken, name), first)
	}
	c[name] = table.place()
}

// readers holds, for each key that a table may have, what to do with its value.
type readers map[string]func(value)

// table reads the keys of v in the order of the file.
func (v value) table(known readers) {
	table, _ := as[map[string]any](v, "a table")
	keys := slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Compare(v.field(a).position.offset, v.field(b).position.offset)
	})
	for _, key := range keys {
		if v.doc.mistake != nil {
			return
		}
		if read := known[key]; read != nil {
			read(v.field(key))
		} else {
			v.field(key).refuse("unknown key %q", key).suggest(key, slices.Sorted(maps.Keys(known)))
		}
	}
}

// record is like table, but requires every key that is not listed as optional.
func (v value) record(header string, known readers, optional ...string) {
	v.table(known)
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(key string) bool { return slices.Contains(optional, key) })
	for _, key := range keys {
		if v.field(key).data == nil {
			v.refuse("%s lacks the key %q", header, key).hint("it needs all of %s", strings.Join(keys, ", "))
		}
	}
}
