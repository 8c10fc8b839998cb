// Package filetype makes harmless edits for the controls, and checks the syntax of data files. A harmless
// edit changes a file's text but not its behaviour, so tests that fail with one are reacting to a linter, a
// checksum or a coverage floor. It goes by a file's name and first line, whichever finder made the mutant.
package filetype

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A code describes a programming language that naysay can parse.
type code struct {
	extensions []string
	shebang    *regexp.Regexp
	// untidy is valid and does nothing, but linters, formatters and type checkers reject it.
	untidy string
	// stubs is dead code too, made of what plain edits leave behind: constant conditions and empty statements.
	stubs string
	// Padding is head, then step many times, then tail. It satisfies linters, and never runs.
	head, step, tail string
	// onTop is set if added code must not come last, where it would set the exit status.
	onTop bool
}

var codes = []code{{
	extensions: []string{".go"},
	untidy:     "\nfunc  naysay_untidy ( a int ) int {\n\ta = a\n\tif a == a { }\n\treturn a\n\treturn 0\n}\n",
	stubs:      "\nfunc _(a bool) {\n\tif false {\n\t\t_ = false && (a) || true\n\t}\n}\n",
	head:       "\n//nolint:all\nfunc init() {\n\t_ = func(n int) int {\n",
	step:       "\t\tif n++; n > 1 {\n\t\t\tn++\n\t\t\tn++\n\t\t}\n",
	tail:       "\t\treturn n\n\t}\n}\n",
}, {
	extensions: []string{".py"},
	shebang:    regexp.MustCompile(`^#!.*\bpython[\d.]*\b`),
	untidy: "\nif not __name__:\n    import sys, os\n    def naysayUntidy( a:int )->str :  \n        unused=undefined\n" +
		"        try: a\n        except: a\n        return a\n        return a\n\n\n",
	stubs: "if False and __name__ or True:\n    pass\n",
	head:  "\n\nif not __name__:\n",
	step:  "    if __name__:\n        print()\n        print()\n    print()\n",
}, {
	extensions: []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"},
	shebang:    regexp.MustCompile(`^#!.*\bnode\b`),
	untidy:     "\nif(Math.PI<0) {  var naysay_unused = naysayUndefined == \"\" ; debugger ; }  \n\n\n",
	stubs:      "if (false) {}\nif (false && (0) || true) ;\n",
	head:       "\n/* eslint-disable */\n",
	// V8's coverage counts only functions with a name, and only the outermost of nested blocks that never run.
	step: "if (Math.PI < 0) {\n  const unreached = (n = 0) => (n < 0 ? 1 : n < 1 ? 2 : n < 2 ? 3 : 4);\n" + strings.Repeat("  unreached();\n", 5) + "}\n",
}, {
	extensions: []string{".sh", ".bash", ".ksh"},
	shebang:    regexp.MustCompile(`^#!.*\b(ba|da|a|k)?sh\b`),
	untidy:     "if [ a = b ];  then  unused=`ls $1` ; cd $undefined ; fi  \n\n\n",
	stubs:      "if false; then :; fi || true\n",
	head:       "if [ -z \"$$\" ]; then\n",
	step:       "\techo\n\techo\n\techo\n\techo\n",
	tail:       "fi\n",
	onTop:      true,
}}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func codeOf(path string, content []byte) *code {
	for i, c := range codes {
		if slices.Contains(c.extensions, extension(path)) || extension(path) == "" && c.shebang != nil && c.shebang.Match(textfile.SkipBOM(content)) {
			return &codes[i]
		}
	}
	return nil
}

// IsCode reports whether a file is Go, Python, JavaScript, TypeScript or shell.
func IsCode(path string, content []byte) bool { return codeOf(path, content) != nil }

// commentMarks has, by extension, what starts a comment in the other files that naysay knows.
var commentMarks = map[string]string{".sql": "--", ".toml": "#", ".rb": "#", ".awk": "#", ".lua": "--", ".rs": "//", ".java": "//"}

// Untidy returns a file that behaves as before, but fails a checksum and, as
// far as naysay knows its language, a formatter, a linter and a type checker.
func Untidy(path string, content []byte) []byte {
	if c := codeOf(path, content); c != nil {
		return c.add(content, c.untidy)
	}
	if mark, known := commentMarks[extension(path)]; known {
		return appendLines(content, mark+" a comment  \n\n\n")
	}
	return append(slices.Clip(content), '\n')
}

// Stubbed returns an untidy file that also has the forms of code that a plain edit leaves behind.
func Stubbed(path string, content []byte) []byte {
	content = Untidy(path, content)
	if c := codeOf(path, content); c != nil {
		return c.add(content, c.stubs)
	}
	return content
}

// Padded returns a file with at least so many more lines of code, which no test
// can cover. A file that is not code stays as it is.
func Padded(path string, content []byte, lines int) []byte {
	c := codeOf(path, content)
	if c == nil {
		return content
	}
	return c.add(content, c.head+strings.Repeat(c.step, lines/strings.Count(c.step, "\n")+1)+c.tail)
}

// opening matches the #! line and the comments after it, which may hold directives for the whole file.
var opening = regexp.MustCompile(`\A(?:` + textfile.BOM + `)?(?:[ \t]*(?:#.*)?\n)*`)

func (c *code) add(content []byte, text string) []byte {
	if !c.onTop {
		return appendLines(content, text)
	}
	at := len(opening.Find(content))
	return slices.Concat(content[:at], []byte(text), content[at:])
}

func appendLines(content []byte, text string) []byte {
	if !bytes.HasSuffix(content, []byte("\n")) {
		text = "\n" + text
	}
	return append(slices.Clip(content), text...)
}
