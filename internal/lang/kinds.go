package lang

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/textfile"
)

// IsProse reports whether a file is documentation or repository metadata, which tests are unlikely to read.
func IsProse(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return slices.Contains([]string{".md", ".rst", ".adoc"}, filepath.Ext(name)) ||
		slices.Contains([]string{"readme", "license", "notice", "changelog", "authors", "contributors", "codeowners", config.LockName}, strings.TrimSuffix(name, ".txt")) ||
		strings.HasPrefix(name, ".git") || strings.Contains(filepath.ToSlash(path), "/.github/")
}

// IsTestPath reports whether a file, given from the root with forward slashes, is named or placed as a test.
func IsTestPath(file string) bool {
	names := strings.Split(strings.ToLower(file), "/")
	stem := strings.TrimSuffix(names[len(names)-1], filepath.Ext(file))
	return slices.ContainsFunc(append(names[:len(names)-1], stem), func(name string) bool { return name == "test" || name == "tests" }) ||
		strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-") || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, "_tests") || strings.HasSuffix(stem, ".test")
}

// Head returns the first bytes of a file, without a byte order mark. It returns nil if the file cannot be
// read.
func Head(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 128))
	return textfile.SkipBOM(head)
}

// Mentions reports whether words matches in any of the files.
func Mentions(files []string, words *regexp.Regexp) bool {
	return slices.ContainsFunc(files, func(path string) bool {
		content, _ := os.ReadFile(path)
		return words.Match(content)
	})
}

// MarksProject reports whether some of the files are source in a language whose projects need no manifest.
func (o Options) MarksProject(files []string) bool {
	return slices.ContainsFunc(o.Languages, func(l Language) bool {
		return l.NoManifest && slices.ContainsFunc(files, func(path string) bool { return slices.Contains(l.Extensions, filepath.Ext(path)) })
	})
}

// IsInterpreted reports whether some language says that a file is read at run time, and never compiled.
func (o Options) IsInterpreted(path string) bool {
	return slices.ContainsFunc(o.Languages, func(l Language) bool { return slices.Contains(l.Interpreted, filepath.Ext(path)) })
}
