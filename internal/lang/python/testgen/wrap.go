package testgen

import (
	"regexp"
	"strings"
)

var (
	literals    = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`)
	lineBreak   = regexp.MustCompile(`([(\[{])\n\s*|\n\s*([)\]}])|\n\s*`)
	keepsBreaks = regexp.MustCompile(`,\s*[)\]}]|#|:\n|_\n\s*_|\\\n`)
)

// blanked returns code with its strings overwritten, so that their brackets and commas are not taken for code.
func blanked(code string) string {
	return literals.ReplaceAllStringFunc(code, func(text string) string { return strings.Repeat("_", len(text)) })
}

// wrap breaks a statement that is too long as black does: within its last brackets, and then after each comma.
// A statement that was broken by hand, with a comma at the end or a comment, stays as it is.
func wrap(text string, width int, level string) string {
	if strings.Contains(text, "\n") {
		if header, block, isCompound := strings.Cut(text, ":\n    "); isCompound && strings.HasPrefix(text, "with ") && !strings.Contains(block, "\n") {
			return wrap(header+":", width, level) + "\n" + indented(wrap(block, width-len(level), level), level)
		}
		if keepsBreaks.MatchString(blanked(text)) {
			return text
		}
		text = lineBreak.ReplaceAllStringFunc(text, func(gap string) string {
			return map[bool]string{true: " "}[strings.TrimSpace(gap) == ""] + strings.TrimSpace(gap)
		})
	}
	if len(text) <= width || strings.HasSuffix(text, ignoreType) || strings.Contains(text, stringBreak) {
		return text
	}
	open, closing := lastBrackets(blanked(text))
	if open < 0 {
		return text
	}
	inside, inner := text[open+1:closing], width-len(level)
	items := splitItems(inside)
	// The elements of a literal or of an import never share a line of their own.
	isCall := text[open] == '(' && open > 0 && text[open-1] != ' '
	if len(inside) > inner || !isCall && len(items) > 1 {
		for i, item := range items {
			items[i] = wrap(item+map[bool]string{true: ","}[len(items) > 1 || !isCall || strings.HasPrefix(text, "def ")], inner, level)
		}
		inside = strings.Join(items, "\n")
	}
	return text[:open+1] + "\n" + indented(inside, level) + "\n" + text[closing:]
}

func indented(text, level string) string { return level + strings.ReplaceAll(text, "\n", "\n"+level) }

// lastBrackets returns the last pair of outermost brackets that holds anything, or -1.
func lastBrackets(code string) (open, closing int) {
	open, closing = -1, -1
	depth, start := 0, 0
	for i := range len(code) {
		if strings.IndexByte("([{", code[i]) >= 0 {
			if depth++; depth == 1 {
				start = i
			}
		} else if strings.IndexByte(")]}", code[i]) >= 0 {
			isIndex := code[start] == '[' && start > 0 && code[start-1] != ' ' && code[start-1] != '='
			if depth--; depth == 0 && i > start+1 && !isIndex {
				open, closing = start, i
			}
		}
	}
	return open, closing
}

// splitItems splits code at its outermost commas.
func splitItems(text string) (items []string) {
	code, depth, start := blanked(text), 0, 0
	for i := range len(code) {
		switch c := code[i]; {
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}
