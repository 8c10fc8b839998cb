package review

import (
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// contextLines are shown on each side of a place in the source.
const contextLines = 12

// maxExcerptBytes bounds each part of a capture that naysay makes.
const maxExcerptBytes = 16 << 10

func excerpt(text string) string { return proc.ClipSource(text, maxExcerptBytes/2) }

func oneLine(text string) string {
	return fmt.Sprintf("%.120s", strings.Join(strings.Fields(text), " "))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
