package patch

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A definition is a Python function or class. If a name is defined more than once, it has the lines of all.
type definition struct {
	count, decorators int
	// body leaves out the lines of the definitions within it.
	body []line
}

var (
	defines = regexp.MustCompile(`^(?:async def|def|class) (\w+)`)
	assigns = regexp.MustCompile(`^(\w+) ?=[^=]`)
)

// definitions returns those of a file, by their names within the definitions around them.
func definitions(all []line) map[string]*definition {
	found := map[string]*definition{}
	var around []line
	decorators := 0
	for _, l := range all {
		if !strings.ContainsAny(l.key[:min(1, len(l.key))], ")]}#") {
			around = slices.DeleteFunc(around, func(outer line) bool { return outer.indent >= l.indent })
		}
		outer := ""
		if len(around) > 0 {
			outer = around[len(around)-1].key
		}
		qualified := func(match []string) string { return strings.TrimPrefix(outer+"."+match[1], ".") }
		if match := defines.FindStringSubmatch(l.key); match != nil {
			if l.key = qualified(match); found[l.key] == nil {
				found[l.key] = &definition{}
			}
			found[l.key].count++
			found[l.key].decorators, decorators, around = decorators, 0, append(around, l)
		} else if match := assigns.FindStringSubmatch(l.key); match != nil && found[qualified(match)] != nil {
			found[qualified(match)].count++
		} else if strings.HasPrefix(l.key, "@") {
			decorators++
		} else if outer != "" {
			found[outer].body = append(found[outer].body, l)
		}
	}
	return found
}

var expectsFailure = regexp.MustCompile(`^pytestmark\b.*\bxfail\b`)

// pythonWeakening describes how added lines hide a test, mark it, or take away some of its lines. It returns "" if
// they do not.
func pythonWeakening(old, now []line) string {
	marks := func(l line) bool { return expectsFailure.MatchString(l.key) }
	if slices.ContainsFunc(now, marks) && !slices.ContainsFunc(old, marks) {
		return "now expects its tests to fail"
	}
	before, after := definitions(old), definitions(now)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		was, is := before[name], after[name]
		switch {
		case !strings.Contains(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), "test"):
		case is.count > 1 && (was == nil || is.count > was.count):
			return fmt.Sprintf("defines %s again, which hides the earlier one", name)
		case was == nil:
		case is.decorators > was.decorators:
			return fmt.Sprintf("gives %s another decorator, which may switch it off", name)
		default:
			if _, lost := additions(was.body, is.body); lost != nil {
				return fmt.Sprintf("no longer has this line within %s: %s", name, lost.key)
			}
		}
	}
	return ""
}
