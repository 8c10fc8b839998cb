package proc

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/redact"
)

// A Capture keeps the start and the end of an output of any length.
type Capture struct {
	// Keep is the number of bytes kept at each end.
	Keep       int
	head, tail []byte
	total      int
}

// margin is how many more bytes are held at each end, so that a secret which straddles a cut can still
// be recognised and redacted.
const margin = 4 << 10

// Write never fails.
func (c *Capture) Write(p []byte) (int, error) {
	c.total += len(p)
	held := c.Keep + margin
	n := min(len(p), held-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if len(c.tail) > 4*held {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-held:]...)
	}
	return len(p), nil
}

// String returns the output as valid UTF-8, with secrets redacted, and with a note of how much was left out.
func (c *Capture) String() string { return c.text(redact.Text) }

// Verbatim is like String, but redacts nothing. It is for output that is data for another program, and
// is neither stored nor shown.
func (c *Capture) Verbatim() string { return c.text(func(text string) string { return text }) }

func (c *Capture) text(clean func(string) string) string {
	var head, tail string
	missing := c.total - len(c.head) - len(c.tail)
	if missing > 0 {
		head, tail = clean(string(c.head)), clean(string(c.tail))
	} else {
		whole := clean(string(c.head) + string(c.tail))
		head = whole[:min(len(whole), c.Keep)]
		tail = whole[len(head):]
	}
	first, last := head[:min(len(head), c.Keep)], tail[max(len(tail)-c.Keep, 0):]
	if missing += len(head) - len(first) + len(tail) - len(last); missing > 0 {
		first += fmt.Sprintf("\n[%d bytes left out]\n", missing)
	}
	return strings.ToValidUTF8(first+last, "\uFFFD")
}

// Clip shortens output to keep bytes at each end, and takes out its secrets.
func Clip(text string, keep int) string {
	c := Capture{Keep: keep}
	_, _ = c.Write([]byte(text))
	return c.String()
}

// ClipSource is like Clip, but redacts nothing. It is for source code, which must be quoted exactly.
func ClipSource(text string, keep int) string {
	c := Capture{Keep: keep}
	_, _ = c.Write([]byte(text))
	return c.Verbatim()
}
