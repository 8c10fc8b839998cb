package review

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// digest returns the content id of some string and integer fields. The published ledger format defines it
// as the SHA-256 of their JSON as Python writes it: sorted keys, an indent of two, and ASCII only.
func digest(fields map[string]any) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := fmt.Sprint(fields[key])
		if text, ok := fields[key].(string); ok {
			value = asciiJSON(text)
		}
		members = append(members, "  "+asciiJSON(key)+": "+value)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte("{\n"+strings.Join(members, ",\n")+"\n}\n")))
}

func asciiJSON(text string) string {
	out := []byte{'"'}
	for _, unit := range utf16.Encode([]rune(text)) {
		if i := strings.IndexRune("\"\\\b\f\n\r\t", rune(unit)); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if unit < ' ' || unit > '~' {
			out = fmt.Appendf(out, `\u%04x`, unit)
		} else {
			out = append(out, byte(unit))
		}
	}
	return string(out) + `"`
}
