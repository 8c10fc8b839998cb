package spoil

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
)

// Clues are what the code of some checks says about the input that they refuse.
type Clues struct {
	Strings []string
	Numbers []int
	// Forbidden has the named values that a check compares with, such as hashlib.md5.
	Forbidden []string
	// Words has the names that the checks read.
	Words map[string]bool
}

const (
	// linesAbove is how far above a check its constants are looked for.
	linesAbove                 = 6
	mostStrings, mostLimit     = 8, 1 << 21
	mostNumbers, mostForbidden = 5, 3
)

var (
	stringLiteral = regexp.MustCompile(`"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|` + "`([^`]*)`")
	numberLiteral = regexp.MustCompile(`\b(?:0x[0-9a-fA-F]+|[0-9][0-9_]*)\b`)
	comparedName  = regexp.MustCompile(`(?:== |[^t] in [(\[{])([A-Za-z]\w*\.[A-Za-z]\w*|[A-Z]\w+)(?:[^\w(.]|$)`)
	name          = regexp.MustCompile(`[A-Za-z_]\w*`)
)

// Add reads the check that a mutant removes, in the source of its file.
func (c *Clues) Add(m *mutant.Mutant, source string) {
	if c.Words == nil {
		c.Words = map[string]bool{}
	}
	lines := strings.Split(source, "\n")
	end := min(len(lines), m.Line-1)
	above := strings.Join(lines[max(0, end-linesAbove):end], "\n")
	check := m.Guard
	if !m.IsRefusal() || check == "" {
		check += " " + m.Original
	}
	for _, match := range comparedName.FindAllStringSubmatch(check, mostForbidden) {
		if !slices.Contains(c.Forbidden, match[1]) && len(c.Forbidden) < mostForbidden {
			c.Forbidden = append(c.Forbidden, match[1])
		}
	}
	// A named constant stands for its value.
	for _, word := range name.FindAllString(stringLiteral.ReplaceAllString(check, ""), -1) {
		if match := regexp.MustCompile(`(?m)^\s*(?:const )?` + word + `\b[\w :.]*= *(\w+|"[^"\n]*"|'[^'\n]*')\s*(?:$|#|//)`).FindStringSubmatch(source); match != nil {
			check += " " + match[1]
		}
	}
	for _, word := range name.FindAllString(check+" "+above, -1) {
		c.Words[strings.TrimLeft(word, "_")] = true
	}
	for _, s := range Literals(check + "\n" + above) {
		if s != "" && len(s) <= 20 && (len(s) == 1 || !strings.Contains(s, " ")) && !slices.Contains(c.Strings, s) && len(c.Strings) < mostStrings {
			c.Strings = append(c.Strings, s)
		}
	}
	for _, literal := range numberLiteral.FindAllString(stringLiteral.ReplaceAllString(check, ""), -1) {
		if n, err := strconv.ParseInt(literal, 0, 32); err == nil && n > 0 && n <= mostLimit && !slices.Contains(c.Numbers, int(n)) && len(c.Numbers) < mostNumbers {
			c.Numbers = append(c.Numbers, int(n))
		}
	}
}

// Literals returns the contents of the string literals in some code.
func Literals(code string) (all []string) {
	for _, match := range stringLiteral.FindAllStringSubmatch(code, -1) {
		text := match[1] + match[2]
		if unquoted, err := strconv.Unquote(`"` + text + `"`); err == nil {
			text = unquoted
		}
		all = append(all, text+match[3])
	}
	return all
}

// mostFiles is how many other files are tried in place of one.
const mostFiles = 24

// OtherFiles returns a spoil for each file that lies beside the one that a target names. files has the project's.
func OtherFiles(t seed.Target, files []string) (spoils []seed.Spoil) {
	named := string(t.Value.Data)
	if t.Value.Kind != seed.Text || !strings.ContainsAny(named, "./_") {
		return nil
	}
	at := slices.IndexFunc(files, func(file string) bool {
		return strings.HasSuffix(filepath.ToSlash(file), "/"+strings.TrimLeft(named, "./"))
	})
	if at < 0 {
		return nil
	}
	dir, base := path.Split(named)
	for _, file := range files {
		other := filepath.Base(file)
		if filepath.Dir(file) != filepath.Dir(files[at]) || other == base || other[0] == '.' || slices.Contains([]string{".go", ".py", ".md"}, path.Ext(other)) {
			continue
		}
		// A file with a name like the valid one's differs from it in one respect.
		cost := odd
		for _, word := range seed.Words(base) {
			if slices.Contains(seed.Words(other), word) {
				cost = max(plain, cost-1)
			}
		}
		outdated := slices.DeleteFunc(seed.Words(strings.ToLower(base)), func(word string) bool {
			return word == "key" || strings.Contains(strings.ToLower(other), word)
		})
		spoils = append(spoils, seed.Spoil{Value: text(dir + other), Outdated: outdated, Cost: cost, What: fileNoun(other, t.Name)})
	}
	slices.SortStableFunc(spoils, func(a, b seed.Spoil) int { return a.Cost - b.Cost })
	return spoils[:min(len(spoils), mostFiles)]
}

// fileNoun describes a file that is used for something: "test_ec.pub.pem" as a key is an "ec pub key".
func fileNoun(file, use string) string {
	words := slices.DeleteFunc(seed.Words(strings.ToLower(file)), func(word string) bool {
		return strings.Contains(word, "test") || slices.Contains([]string{"pem", "json", "txt", "yaml", "yml", "toml", "sample"}, word)
	})
	switch noun := strings.Join(words, " "); {
	case noun == "":
		return "other file"
	case strings.Contains(noun, "key") || strings.Contains(noun, "cert"):
		return noun
	case strings.Contains(strings.ToLower(file+use), "key"):
		return noun + " key"
	default:
		return noun + " file"
	}
}

var constantName = regexp.MustCompile(`^[\w.]+$`)

// mostBorrowed is how many values of other calls are tried in place of one.
const mostBorrowed = 5

// Borrowed returns a spoil for each value that other seeds of the same file give a part of the same name. A call
// gains the optional arguments that the checks mention, with the values that other calls give them.
func Borrowed(t seed.Target, clues Clues, seeds []*seed.Seed) (spoils []seed.Spoil) {
	seen := map[string]bool{t.Code(): true}
	spoils = twins(t, clues)
	for _, s := range seeds {
		for _, step := range s.Steps {
			for _, p := range step.Parts {
				code := step.Text[p.Start:p.End]
				if s.File != t.Seed.File || len(code) > 40 || strings.Contains(code, `""`) || seen[code] || len(spoils) >= mostBorrowed {
					continue
				}
				spoil := seed.Spoil{Op: seed.Borrow, Key: code, Cost: odd, What: "mismatched " + noun(t.Name)}
				if t.Form == seed.Call && p.Entry >= 0 && s.Callee == t.Seed.Callee && clues.Words[p.Name] && slices.Contains(t.Value.Keys, p.Name) {
					spoil = seed.Spoil{Op: seed.Put, Key: p.Name, Value: seed.Value{Kind: seed.Code, Data: []byte(code)}, What: "unexpected " + p.Name, Noun: p.Name}
				} else if p.Name != t.Name || p.Form != seed.Literal && !constantName.MatchString(code) {
					continue
				}
				// What reads a variable means something else here.
				if !slices.ContainsFunc(s.Steps, func(other seed.Step) bool {
					return slices.ContainsFunc(seed.Names(code), func(name string) bool { return slices.Contains(other.Defines, name) })
				}) {
					seen[code], spoils = true, append(spoils, spoil)
				}
			}
		}
	}
	return spoils
}

// twins gives a call with one argument the same value again, as an optional argument that the checks mention. That
// shows a rule such as "give either start or end".
func twins(t seed.Target, clues Clues) (spoils []seed.Spoil) {
	_, only, _ := strings.Cut(strings.TrimSuffix(t.Code(), ")"), t.Seed.Callee+"(")
	at := slices.IndexFunc(t.Seed.Steps[t.Step].Parts, func(p seed.Part) bool { return p.Entry < 0 && t.Seed.Steps[t.Step].Text[p.Start:p.End] == only })
	for _, name := range t.Value.Keys {
		if t.Form == seed.Call && at >= 0 && clues.Words[name] {
			spoils = append(spoils, seed.Spoil{Op: seed.Put, Key: name, Value: seed.Value{Kind: seed.Code, Data: []byte(only)}, What: "unexpected " + name, Noun: name, Cost: strange})
		}
	}
	return spoils
}
