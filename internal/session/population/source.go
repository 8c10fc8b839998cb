package population

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// declaration matches the name of a function in Go, Python, JavaScript or shell.
var declaration = regexp.MustCompile(`(?m)\b(?:func(?:\s*\([^)]*\))?|def|function\*?|class|const)\s+([\pL\pN_]+)|^\s*(?:(?:async|static|public|private)\s+)*([\pL\pN_]+)\s*\([^()\n]*\)[^()\n{]*\{`)

// A source answers questions about the text of the files in scope. It reads them only when asked.
type source struct {
	*Population
	declared map[string]bool
}

func (s *source) declares(name string) bool {
	if s.declared == nil {
		s.declared = map[string]bool{}
		for _, file := range s.Files {
			for _, match := range declaration.FindAllSubmatch(s.text(s.fromRoot(file)), -1) {
				s.declared[string(match[1])+string(match[2])] = true
			}
		}
	}
	return s.declared[name]
}

// mentions reports whether a function has a name in it. If the function is not found, all of its file counts.
func (s *source) mentions(file, function, name string) bool {
	text := s.text(file)
	if body := bodyOf(text, function[strings.LastIndexByte(function, '.')+1:]); body != nil {
		text = body
	}
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(text)
}

// forwards reports whether a function does little else than call another. Both are given as callees, with their brackets.
func (s *source) forwards(old, current string) bool {
	return slices.ContainsFunc(s.Files, func(file string) bool {
		body := bodyOf(s.text(s.fromRoot(file)), strings.TrimSuffix(old, "("))
		return bytes.Contains(body, []byte(current)) && bytes.Count(bytes.TrimSpace(body), []byte("\n")) < 4
	})
}

// bodyOf returns the first declaration of a name, up to the next line that is indented no deeper. It is nil if there is none.
func bodyOf(text []byte, name string) (body []byte) {
	depth := -1
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimLeft(line, " \t")
		indent := len(line) - len(trimmed)
		if match := declaration.FindSubmatch(line); depth < 0 && match != nil && string(match[1])+string(match[2]) == name {
			depth = indent
		} else if depth >= 0 && indent <= depth && len(bytes.TrimSpace(line)) > 0 && trimmed[0] != ')' {
			break
		}
		if depth >= 0 {
			body = append(body, line...)
		}
	}
	return body
}

func (s *source) text(file string) []byte {
	content, _ := os.ReadFile(filepath.Join(s.Root, file)) // one that has gone meanwhile stops the sweep later
	return content
}
