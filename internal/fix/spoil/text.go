package spoil

import (
	"encoding/pem"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/naysay/naysay/internal/lang/seed"
)

// shortText is the length up to which a spoiled literal is written out. Any other text is made from the valid one,
// which a reader could not see otherwise, and which may differ from run to run.
const shortText = 64

// Malformed is a text that no parser takes.
const Malformed = "not valid!"

var (
	wordLike = regexp.MustCompile(`^[A-Za-z_][\w-]{0,24}$`)
	piece    = regexp.MustCompile(`[0-9]+\b|[A-Za-z0-9]+|[^A-Za-z0-9]`)
)

func isWord(s string) bool { return wordLike.MatchString(s) }

func printable(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

// write adds a new text of the part's own kind, unless it is the old one.
func (l *list) write(s string, cost int, what string) {
	if s != string(l.Value.Data) {
		l.set(seed.Value{Kind: l.Value.Kind, Data: []byte(s)}, cost, what)
	}
}

// derive adds an operation on the valid text.
func (l *list) derive(op seed.Op, key string, index int, s string, cost int, what string) {
	value := seed.Value{Kind: l.Value.Kind, Data: []byte(s)}
	l.all = append(l.all, seed.Spoil{Op: op, Key: key, Index: index, Value: value, Cost: cost, What: strings.Replace(what, "%s", l.Name, 1)})
}

func (l *list) text() {
	was := string(l.Value.Data)
	if isWord(was) {
		l.write("unknown", plain, "unknown %s")
	}
	l.write(Malformed, usual+min(1, len(was)/shortText), "malformed %s")
	l.write("", usual, "empty %s")
	for _, limit := range l.Numbers {
		if limit >= len(was) && limit >= 8 {
			l.set(seed.Value{Kind: l.Value.Kind, Data: []byte("a"), Times: limit + 1}, plain, "too long %s")
		}
	}
	if block, _ := pem.Decode(l.Value.Data); block != nil {
		l.write("not PEM", plain, "%s that is not PEM")
		l.write(string(pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: []byte("corrupt")})), usual, "%s with a corrupt PEM body")
	} else if !l.document() && printable(was) && len(was) <= shortText && l.Form == seed.Literal {
		l.short(was)
		return
	}
	if was == "" {
		return
	}
	l.derive(seed.Shorten, "", 0, "", map[seed.Kind]int{seed.Text: usual}[l.Value.Kind], "truncated %s")
	l.derive(seed.Append, "", 0, "x", usual, "%s with an extra byte")
	if l.Value.Kind == seed.Bytes {
		l.derive(seed.Flip, "", 0, "", plain, "%s with one byte changed")
	}
	if !printable(was) {
		return
	}
	for _, separator := range []string{".", ":", "$", "|"} {
		if count := strings.Count(was, separator); count > 0 && count <= 4 && !strings.ContainsAny(was, " \n") && !strings.Contains(was, "://") {
			l.derive(seed.Append, "", 0, separator+"extra", usual, "%s with an extra segment")
			for i := range count + 1 {
				l.derive(seed.Segment, separator, i, "!!!", plain, "%s with a malformed "+l.segmentName(i))
				l.derive(seed.Segment, separator, i, "forged", plain, "%s with a forged "+l.segmentName(i))
				l.derive(seed.Segment, separator, i, "", usual, "%s with an empty "+l.segmentName(i))
			}
		}
	}
	for _, s := range l.Strings {
		if strings.Contains(was, s) {
			l.derive(seed.Replace, s, 0, "", odd, "%s without "+describe(s))
		}
	}
}

var ordinals = []string{"first", "second", "third", "fourth", "fifth"}

func (l *list) segmentName(i int) string {
	if l.isToken() {
		return []string{"header", "payload", "signature"}[i]
	}
	return ordinals[i] + " segment"
}

// piecesSpoiled is how many of a text's words, numbers and signs are changed, counted from each end.
const piecesSpoiled = 5

// short spoils a text that a parser may read, piece by piece.
func (l *list) short(was string) {
	if runes := []rune(was); len(runes) > 1 {
		l.write(string(runes[:len(runes)-1]), plain, "truncated %s")
		l.write(string(runes[:len(runes)/2]), usual, "truncated %s")
		l.write(string(runes[:len(runes)-1])+"!", plain, "%s with an invalid last character")
		l.write("!"+string(runes[1:]), plain, "%s with an invalid first character")
	}
	l.write(was+"x", usual, "%s with an extra character")
	l.write(was+"!", usual, "%s with a trailing invalid character")
	l.write(was+" x", odd, "%s with trailing text")
	l.write(" "+was, odd, "%s with a leading space")
	l.write(was+"\n", odd, "%s with a trailing newline")
	l.write(was+"\x00", strange, "%s with a NUL byte")
	spans := piece.FindAllStringIndex(was, -1)
	if len(spans) > 2*piecesSpoiled {
		spans = slices.Delete(spans, piecesSpoiled, len(spans)-piecesSpoiled)
	}
	numbers := regexp.MustCompile(`\b[0-9]+\b`).FindAllStringIndex(was, len(ordinals))
	for _, span := range spans {
		old, number := was[span[0]:span[1]], "number"
		if i := slices.IndexFunc(numbers, func(other []int) bool { return other[0] == span[0] }); i >= 0 && len(numbers) > 1 {
			number = ordinals[i] + " number"
		}
		change := func(to string, cost int, what string) { l.write(was[:span[0]]+to+was[span[1]:], cost, "%s with "+what) }
		switch first := rune(old[0]); {
		case strings.Trim(old, "0123456789") == "":
			change(old[:len(old)-1]+"x", usual, "a letter in the "+number)
			change("99999999999999999999", usual, "an overflowing "+number)
			change("0"+old, odd, "a leading zero in the "+number)
			change("-"+old, odd, "a negative "+number)
			change("", odd, "the "+number+" missing")
			for _, limit := range l.Numbers[:min(len(l.Numbers), 3)] {
				change(strconv.Itoa(limit+1), odd, "the "+number+" set to "+strconv.Itoa(limit+1))
			}
		case first < utf8.RuneSelf && (unicode.IsLetter(first) || unicode.IsDigit(first)):
			change(old[:len(old)-1]+"!", usual, "an invalid character")
			change(old[:len(old)-1]+"x", odd, "a wrong letter")
			change("unknown", odd, "an unknown word")
			change("", odd, "a word missing")
		default:
			change("", usual, describe(old)+" missing")
			change(old+old, odd, describe(old)+" repeated")
			change("x", odd, "a letter in place of "+describe(old))
			l.write(was+old, odd, "%s ending in "+describe(old))
		}
	}
	for _, s := range l.Strings {
		l.write(s, odd, "%s "+strconv.Quote(s))
		l.write(was+s, odd, "%s ending in "+describe(s))
		l.write(s+was, odd, "%s starting with "+describe(s))
	}
}

var signs = map[string]string{
	".": "a dot", ",": "a comma", ":": "a colon", ";": "a semicolon", "-": "a hyphen", "_": "an underscore", "/": "a slash", `\`: "a backslash", " ": "a space",
	"+": "a plus sign", "=": "an equals sign", "@": "an at sign", "*": "a star", "%": "a percent sign", "?": "a question mark", "#": "a hash", "$": "a dollar sign",
	`"`: "a quote", "'": "a quote", "\n": "a newline", "\t": "a tab", "\r": "a carriage return", "..": "two dots", "|": "a bar", "&": "an ampersand",
	"(": "a bracket", ")": "a bracket", "[": "a bracket", "]": "a bracket", "{": "a brace", "}": "a brace",
}

// describe names some text in words that can be part of a test's name.
func describe(s string) string {
	if name := signs[s]; name != "" {
		return name
	}
	if len(seed.Words(s)) == 0 {
		return "a sign"
	}
	return strconv.Quote(s)
}
