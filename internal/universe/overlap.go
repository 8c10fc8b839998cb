package universe

import (
	"slices"
	"strconv"
	"strings"
)

// common returns an instance of both shapes, or "" if there is none.
func common(a, b shape) string {
	for _, f := range a {
		for _, g := range b {
			if instance := commonForm(f, g); instance != "" {
				return instance
			}
		}
	}
	return ""
}

func commonForm(f, g form) string {
	if is[literal](g) {
		f, g = g, f
	}
	switch f := f.(type) {
	case literal:
		if g.has(f.node) {
			return f.written
		}
	case integers:
		if g, ok := g.(integers); ok && max(f.least, g.least) <= min(f.most, g.most) {
			return strconv.FormatInt(max(f.least, g.least), 10)
		}
	case arrays:
		// If the two have any array in common, they have one of the shortest length that both allow.
		if g, ok := g.(arrays); ok && max(f.least, g.least) <= min(f.most, g.most) {
			if item, length := common(f.items, g.items), max(f.least, g.least); item != "" || length == 0 {
				return "[" + strings.Join(slices.Repeat([]string{item}, length), ",") + "]"
			}
		}
	case objects:
		if g, ok := g.(objects); ok {
			return commonObject(f, g)
		}
	}
	return ""
}

// commonObject returns an instance of both, or "". It is enough to try the object with only the keys
// that either one requires.
func commonObject(f, g objects) string {
	var members []string
	for i, p := range slices.Concat(f.properties, g.properties) {
		if !p.required || i >= len(f.properties) && f.property(p.key).required {
			continue
		}
		value := common(f.property(p.key).shape, g.property(p.key).shape)
		if value == "" {
			return ""
		}
		members = append(members, quoted(p.key)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// property returns the property with a key or, if there is none, one that allows no value.
func (o objects) property(key string) property {
	if i := slices.IndexFunc(o.properties, func(p property) bool { return p.key == key }); i >= 0 {
		return o.properties[i]
	}
	return property{}
}
