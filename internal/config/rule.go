package config

import (
	"regexp"
	"strconv"
	"strings"
)

// A Rule is a [[rule]] table. Each match of Match in Files is a refusal site, and its mutant puts Replace
// there.
type Rule struct {
	Name string
	// Files are globs from the root.
	Files []string
	// Match is in multi-line mode.
	Match *regexp.Regexp
	// Replace is a template for Match.Expand, and names only groups that exist.
	Replace string
	Place   string
}

func (c *Config) readRules(v value) {
	names := uniqueNames{}
	for _, table := range v.tables() {
		rule := Rule{Place: table.place()}
		table.record("[[rule]]", readers{
			"name":    func(v value) { rule.Name = strings.TrimSpace(v.text()) },
			"files":   func(v value) { rule.Files = v.globs() },
			"match":   func(v value) { rule.Match = v.multiline() },
			"replace": func(v value) { rule.Replace, _ = as[string](v, "a string") },
		})
		names.add(table, rule.Name, "the name %q is taken")
		if rule.Match != nil {
			rule.checkGroups(table.field("replace"))
		}
		c.Rules = append(c.Rules, rule)
	}
}

// multiline compiles a regular expression in multi-line mode. It records a mistake if v is not one.
func (v value) multiline() *regexp.Regexp {
	if strings.Contains(v.text(), "\b") {
		// In a double-quoted TOML string, "\b" is a backspace and not a word boundary.
		v.refuse("%s holds a backspace character", v.name).hint(`for the word boundary \b, use 'single quotes'`)
	}
	match, _ := regexp.Compile("(?m)" + v.regexp())
	return match
}

// reference matches what Regexp.Expand replaces in a template: $1, ${name} or $$.
var reference = regexp.MustCompile(`\$(?:\$|\{([\pL\p{Nd}_]+)\}|([\pL\p{Nd}_]+))`)

// checkGroups refuses a reference to a group that Match lacks, which Expand would replace with nothing.
func (r Rule) checkGroups(replace value) {
	for _, parts := range reference.FindAllStringSubmatch(r.Replace, -1) {
		if group := parts[1] + parts[2]; group != "" && !r.hasGroup(group) {
			replace.refuse("replace has %s, but match has no such group", parts[0]).
				hint("write $$ for a dollar sign, and ${1}x for group 1 followed by x")
		}
	}
}

func (r Rule) hasGroup(group string) bool {
	if n, err := strconv.Atoi(group); err == nil && strconv.Itoa(n) == group {
		return n <= r.Match.NumSubexp()
	}
	return r.Match.SubexpIndex(group) >= 0
}
