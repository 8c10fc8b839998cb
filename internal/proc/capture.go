package proc

import (
	"fmt"
	"strings"
)

// A Capture keeps the start and the end of an output of any length.
type Capture struct {
	// Keep is the number of bytes kept at each end.
	Keep       int
	head, tail []byte
	total      int
}

func (c *Capture) Write(p []byte) (int, error) {
	c.total += len(p)
	n := min(len(p), c.Keep-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if len(c.tail) > 4*c.Keep {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-c.Keep:]...)
	}
	return len(p), nil
}

// String returns the output as valid UTF-8, saying how much is left out.
func (c *Capture) String() string {
	tail := c.tail[max(len(c.tail)-c.Keep, 0):]
	gap := ""
	if missing := c.total - len(c.head) - len(tail); missing > 0 {
		gap = fmt.Sprintf("\n[%d bytes left out]\n", missing)
	}
	return strings.ToValidUTF8(string(c.head)+gap+string(tail), "\uFFFD")
}

// Clip shortens text to keep bytes at each end.
func Clip(text string, keep int) string {
	c := Capture{Keep: keep}
	_, _ = c.Write([]byte(text))
	return c.String()
}
