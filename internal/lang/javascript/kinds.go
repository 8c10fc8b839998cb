package javascript

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

// A kind is what a file is to a project, by its name and place.
type kind int

const (
	foreign kind = iota
	source
	test
	tooling
	output
)

var extensions = []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"}

func isJavaScript(path string) bool { return slices.Contains(extensions, filepath.Ext(path)) }

// isComponent reports whether a file is markup with scripts in it.
func isComponent(path string) bool {
	return filepath.Ext(path) == ".vue" || filepath.Ext(path) == ".svelte"
}

func isTypeScript(path string) bool {
	return slices.Contains([]string{".ts", ".mts", ".cts", ".tsx"}, filepath.Ext(path))
}

var nodeShebang = regexp.MustCompile(`^#!.*\bnode\b`)

// isScript reports whether a file without an extension is Node's.
func isScript(path string) bool {
	return filepath.Ext(path) == "" && nodeShebang.Match(lang.Head(path))
}

var (
	typesOnly   = regexp.MustCompile(`\.d\.([cm]?ts|\w+\.ts)$`)
	testFolder  = regexp.MustCompile(`(?i)(^|/)(tests?|__(tests?|mocks|fixtures|snapshots)__|test-d|e2e|cypress)/|^(specs?|fixtures)/`)
	testFile    = regexp.MustCompile(`(?i)(^|/)(tests?|test[-_][^/]*|[^/]*[-_.](test|spec)(-d)?|setup-?tests?|(jest|vitest)[-.]setup)\.\w+$`)
	toolingPath = regexp.MustCompile(`(?i)(^|/)(\.[^/]*|[^/]*\.(bench|stories|cy)\.\w+)$|^[^/]*\.(config|conf|workspace)(\.\w+)+$|(^|/)(vite|vitest|jest|webpack|rollup|babel|eslint)\.config\.|^(gulp|grunt)file\.`)
	outputPath  = regexp.MustCompile(`^(dist(-\w+)?|build|out|coverage)/.*\.([cm]?js|vue|svelte)$|\.(min|bundle)\.[cm]?js$`)
)

// kindOf goes by the path alone, so the file need not exist.
func (l *layout) kindOf(path string) kind {
	p := l.packageOf(path)
	switch rel := fspath.Relative(p.dir, path); {
	case !l.holds(path) || !isJavaScript(path) || typesOnly.MatchString(rel):
		return foreign
	case outputPath.MatchString(rel), !isTypeScript(path) && slices.ContainsFunc(p.outputs, func(dir string) bool { return fspath.Within(dir, path) }):
		return output
	case testFolder.MatchString(rel), testFile.MatchString(rel):
		return test
	case toolingPath.MatchString(rel):
		return tooling
	}
	return source
}

var sourceMap = regexp.MustCompile(`(?m)^//# sourceMappingURL=\S+\s*\z`)

// isCompiled reports whether a file was made from another: its TypeScript lies beside it, or it has a source map.
func isCompiled(path string) bool {
	if isTypeScript(path) || isComponent(path) {
		return false
	}
	extension := filepath.Ext(path)
	if original := strings.TrimSuffix(path, extension) + strings.Replace(extension, "js", "ts", 1); fspath.Exists(original) || fspath.Exists(original+"x") {
		return true
	}
	return lang.Mentions([]string{path}, sourceMap)
}

var inlineTests = regexp.MustCompile(`\bimport\.meta\.vitest\b|\b(from|import|require)[\s(]*["']node:test["']`)

func (l *layout) add(file string, ignored bool) {
	switch kind := l.kindOf(file); {
	case kind == output, kind == source && (ignored || isCompiled(file)):
		l.built = append(l.built, file)
		return
	case kind == source:
		l.Sources = append(l.Sources, file)
		if lang.Mentions([]string{file}, inlineTests) {
			l.selfTesting = append(l.selfTesting, file)
		}
	case kind == test:
		l.Tests = append(l.Tests, file)
	}
	p := l.packageOf(file)
	p.files = append(p.files, file)
}
