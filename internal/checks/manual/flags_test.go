package manual

import (
	"cmp"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// A command is what --help says of one.
type command struct {
	flags []string
	below map[string]*command
}

var (
	helpFlag    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
	helpCommand = regexp.MustCompile(`(?m)^  (\S+)`)
	longFlag    = regexp.MustCompile(`--[a-z][\w-]*`)
)

func describe(t *testing.T, path ...string) *command {
	t.Helper()
	help, err := exec.Command(binary, slices.Concat(path, []string{"--help"})...).Output()
	_, flags, _ := strings.Cut(string(help), "\nFlags:\n")
	c := &command{below: map[string]*command{}}
	for _, found := range helpFlag.FindAllStringSubmatch(flags, -1) {
		c.flags = append(c.flags, found[1], found[2])
	}
	if err != nil || len(c.flags) == 0 {
		t.Fatalf("no flags in the help of %q: %v\n%s", path, err, help)
	}
	_, names, _ := strings.Cut(string(help), "\nAvailable Commands:\n")
	names, _, _ = strings.Cut(names, "\n\n")
	for _, found := range helpCommand.FindAllStringSubmatch(names, -1) {
		if found[1] != "help" {
			c.below[found[1]] = describe(t, slices.Concat(path, found[1:])...)
		}
	}
	return c
}

// longFlags includes those of its subcommands.
func (c *command) longFlags() []string {
	all := longFlag.FindAllString(strings.Join(c.flags, " "), -1)
	for _, sub := range c.below {
		all = append(all, sub.longFlags()...)
	}
	return all
}

// unknown returns the first argument that is no command or flag where one should be.
func (c *command) unknown(args []string) string {
	for len(args) > 0 && len(c.below) > 0 && !strings.HasPrefix(args[0], "-") {
		if c = c.below[args[0]]; c == nil {
			return args[0]
		}
		args = args[1:]
	}
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); len(name) > 1 && name[0] == '-' && !slices.Contains(c.flags, name) {
			return name
		}
	}
	return ""
}

func TestAgainstHelp(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	root := describe(t)
	if root.unknown([]string{"review", "list", "--open", "--shut"}) != "--shut" {
		t.Fatal("the help was misread")
	}
	t.Run("every command has a page with its flags", func(t *testing.T) { checkPages(t, root) })
	t.Run("every flag shown exists", func(t *testing.T) { checkShown(t, root) })
}

func checkPages(t *testing.T, root *command) {
	// What all commands share stands once, in the index.
	check := func(name string, flags, shared []string) {
		p := readPage(t, "docs/commands/"+name+".md")
		named := append(longFlag.FindAllString(p.text, -1), shared...)
		for _, flag := range flags {
			if !slices.Contains(named, flag) {
				t.Errorf("%s lacks %s", p.name, flag)
			}
		}
	}
	check("README", (&command{flags: root.flags}).longFlags(), nil)
	for name, c := range root.below {
		check(cmp.Or(map[string]string{"completion": "version"}[name], name), c.longFlags(), root.flags)
	}
}

func checkShown(t *testing.T, root *command) {
	check := func(place string, words []string) {
		if len(words) == 0 || words[0] != "naysay" {
			return
		}
		if word := root.unknown(words[1:]); word != "" {
			t.Errorf("%s: --help knows no %s, as in %q", place, word, words)
		}
	}
	for _, p := range pagesIn(t, "README.md", "docs", "examples") {
		for _, span := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
			check(p.name, strings.Fields(span[1]))
		}
		for _, b := range p.blocks {
			if b.language != "sh" {
				continue
			}
			for node := range syntax.Preorder(parseShell(t, b)) {
				if call, ok := node.(*syntax.CallExpr); ok {
					var words []string
					for _, word := range call.Args {
						words = append(words, source(b, word))
					}
					check(b.place, words)
				}
			}
		}
	}
}

func parseShell(t *testing.T, b block) *syntax.File {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(b.code), b.place)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func source(b block, node syntax.Node) string { return b.code[node.Pos().Offset():node.End().Offset()] }
