package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const top = "../../.."

// A page is a Markdown file. Its name is its path from the top of the repository.
type page struct {
	name, text string
	// prose is the text less its blocks.
	prose  string
	blocks []block
}

// A block is fenced code, with the comment on the line before it.
type block struct {
	place, language, marker, code string
	// adjoins is set if only blank lines part it from the block before.
	adjoins bool
}

var fenced = regexp.MustCompile("(?m)^(?:<!-- (.*) -->\n)?```(\\w*)\n((?s:.*?))^```$")

func parsePage(name, text string) page {
	p, end := page{name: name, text: text, prose: fenced.ReplaceAllString(text, "")}, 0
	for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(0, at[2*i]):max(0, at[2*i+1])] }
		p.blocks = append(p.blocks, block{
			place:  fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:at[0]], "\n")),
			marker: group(1), language: group(2), code: group(3),
			adjoins: strings.TrimSpace(text[end:at[0]]) == "",
		})
		end = at[1]
	}
	return p
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(top, name))
	if err != nil {
		t.Fatal(err)
	}
	return parsePage(name, strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// pagesIn reads the pages at or below some paths.
func pagesIn(t *testing.T, paths ...string) (pages []page) {
	t.Helper()
	for _, path := range paths {
		err := fs.WalkDir(os.DirFS(top), path, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".md") {
				pages = append(pages, readPage(t, name))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return pages
}

var (
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	codeSpan    = regexp.MustCompile("`([^`\n]+)`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
)

// anchors are those that GitHub gives the headings.
func (p page) anchors() (all []string) {
	for _, found := range heading.FindAllStringSubmatch(p.prose, -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}

func TestLinksResolveAndReachEveryPage(t *testing.T) {
	linked := map[string]bool{}
	for _, p := range pagesIn(t, "README.md", "docs", "examples", "bench/README.md") {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			if strings.Contains(found[1], "://") {
				continue
			}
			target := p.name
			path, anchor, _ := strings.Cut(found[1], "#")
			if path != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(p.name), path))
				linked[target] = true
			}
			if _, err := os.Stat(filepath.Join(top, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, found[1])
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to %s, which is no heading there", p.name, found[1])
			}
		}
	}
	for _, p := range pagesIn(t, "docs") {
		if !linked[p.name] {
			t.Errorf("no page links to %s", p.name)
		}
	}
}

// Messages and comments send people to pages too.
func TestPagesNamedInCodeExist(t *testing.T) {
	named := regexp.MustCompile(`\bdocs/[\w/-]+\.md`)
	for _, dir := range []string{"internal", "prove", "vac"} {
		err := filepath.WalkDir(filepath.Join(top, dir), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			code, err := os.ReadFile(path)
			for _, name := range named.FindAllString(string(code), -1) {
				if _, err := os.Stat(filepath.Join(top, name)); err != nil {
					t.Errorf("%s names %s, which does not exist", path, name)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
