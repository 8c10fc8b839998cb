package vac

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"strconv"
	"strings"
)

// conversion returns a hint if a file's hash mismatch is explained by converted line ends or an added
// byte-order mark, and otherwise "".
func (v *verifier) conversion(name, pin string) string {
	c := &converter{lf: sha256.New(), crlf: sha256.New(), unmarked: sha256.New()}
	v.stream(name, c)
	c.convert(nil, true)
	const advice = "; it would match with %s line ends, so git or an editor has converted them. Put the line `%s -text` in the repository's .gitattributes, outside the bundle, and restore the file"
	switch pin {
	case hexOf(c.lf):
		return fmt.Sprintf(advice, "LF instead of CRLF", attributePattern(name))
	case hexOf(c.crlf):
		return fmt.Sprintf(advice, "CRLF instead of LF", attributePattern(name))
	case hexOf(c.unmarked):
		return "; it would match without its byte-order mark, which an editor has added"
	}
	return ""
}

// attributePattern returns a .gitattributes pattern for a bundle's file, wherever the bundle is.
func attributePattern(name string) string {
	pattern := "**/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	if strings.ContainsAny(pattern, ` "`) {
		return strconv.Quote(pattern)
	}
	return pattern
}

// A converter hashes a stream as it would be with either kind of line end, and without a byte-order mark.
type converter struct {
	lf, crlf, unmarked hash.Hash
	started            bool
	// held is a carriage return that may be half of a line end.
	held []byte
}

func (c *converter) Write(chunk []byte) (int, error) {
	if c.started {
		c.unmarked.Write(chunk)
	} else {
		c.unmarked.Write(bytes.TrimPrefix(chunk, []byte("\ufeff")))
	}
	c.started = true
	c.convert(chunk, false)
	return len(chunk), nil
}

func (c *converter) convert(chunk []byte, last bool) {
	text := append(c.held, chunk...)
	if c.held = nil; !last && bytes.HasSuffix(text, []byte("\r")) {
		text, c.held = text[:len(text)-1], []byte("\r")
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	c.lf.Write(text)
	c.crlf.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
}
