package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed *.toml
var files embed.FS

// A table is one list as a file has it. A key is a language or "all". Its
// value is entries with spaces between them, or a table of those by framework.
type table map[string]any

// tables returns the lists of all files, by names such as "auth.rights". Several files may add to one list,
// each for its own language.
var tables = sync.OnceValue(func() map[string]table {
	names, _ := fs.Glob(files, "*.toml")
	return read(names...)
})

// read panics at a malformed file: the files are part of the program, and its tests read them.
func read(names ...string) map[string]table {
	all := map[string]table{}
	for _, name := range names {
		var topics map[string]map[string]table
		data, _ := files.ReadFile(name)
		if err := toml.Unmarshal(data, &topics); err != nil {
			panic(fmt.Sprintf("catalog: %s: %v", name, err))
		}
		for topic, lists := range topics {
			for list, t := range lists {
				maps.Copy(t, all[topic+"."+list])
				all[topic+"."+list] = t
			}
		}
	}
	return all
}

// entries returns the entries that apply to a language, sorted.
func (t table) entries(language string) []string {
	all := append(split(t["all"]), split(t[language])...)
	slices.Sort(all)
	return all
}

func split(value any) []string {
	text, _ := value.(string)
	entries := strings.Fields(text)
	frameworks, _ := value.(map[string]any)
	for _, inner := range frameworks {
		entries = append(entries, split(inner)...)
	}
	return entries
}

// For returns the entries of every list for a language, by the list's name. It
// is what a finder that is not written in Go gets in its request.
func For(language string) map[string][]string {
	lists := map[string][]string{}
	for name, t := range tables() {
		lists[name] = t.entries(language)
	}
	return lists
}

// Go returns a list for the Go finder.
func Go(name string) List { return lookUp("go", name) }

// Shell returns a list for the shell finder.
func Shell(name string) List { return lookUp("shell", name) }

// lookUp reads nothing until the list is used, since naysay also starts as a helper that uses none. The list then
// panics if there is none of that name.
func lookUp(language, name string) List {
	return newList(func() []string {
		t, ok := tables()[name]
		if !ok {
			panic("catalog: there is no list " + name)
		}
		return t.entries(language)
	})
}
