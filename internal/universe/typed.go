package universe

import (
	"cmp"
	"math"
	"slices"
)

// typed returns the instances of one type that the schema at n allows.
func (r *reader) typed(n *node, kind string) shape {
	switch kind {
	case "null":
		return shape{newLiteral(&node{kind: 'n', text: "null"}, []byte("null"))}
	case "boolean":
		return shape{newLiteral(&node{kind: 'f', text: "false"}, []byte("false")), newLiteral(&node{kind: 't', text: "true"}, []byte("true"))}
	case "integer":
		return shape{r.integers(n)}
	case "array":
		return shape{r.arrays(n)}
	case "object":
		return shape{r.objects(n)}
	}
	r.refuse(n, listThem, "is infinite: it allows any %s", kind)
	return nil
}

func (r *reader) integers(n *node) integers {
	i := integers{math.MinInt64, math.MaxInt64}
	for _, limit := range n.children {
		if !slices.Contains([]string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}, limit.key) {
			continue
		}
		switch floor, ceiling, ok := limit.number(); {
		case !ok || limit.key == "exclusiveMinimum" && floor == math.MaxInt64 || limit.key == "exclusiveMaximum" && floor == math.MinInt64:
			r.refuse(limit, "", "must be the limit itself, as a number that leaves room within 64 bits")
		case limit.key == "minimum":
			i.least = max(i.least, ceiling)
		case limit.key == "maximum":
			i.most = min(i.most, floor)
		case limit.key == "exclusiveMinimum":
			i.least = max(i.least, floor+1)
		default:
			i.most = min(i.most, ceiling-1)
		}
	}
	switch {
	case cmp.Or(n.byKey["minimum"], n.byKey["exclusiveMinimum"]) == nil:
		r.refuse(n, "", "is infinite: the integer has no minimum")
	case cmp.Or(n.byKey["maximum"], n.byKey["exclusiveMaximum"]) == nil:
		r.refuse(n, "", "is infinite: the integer has no maximum")
	case i.least > i.most:
		r.refuse(n, "", "has no instances: no integer is from %d to %d", i.least, i.most)
	}
	return i
}

func (r *reader) arrays(n *node) arrays {
	a := arrays{least: r.length(n.byKey["minItems"]), most: r.length(n.byKey["maxItems"])}
	switch items := n.byKey["items"]; {
	case items != nil && items.kind == '[':
		r.refuse(items, "use an object, with a property for each position", "is not supported: it must be one schema for all items")
	case n.byKey["maxItems"] == nil:
		r.refuse(n, "", "is infinite: the array has no maxItems")
	case items != nil:
		a.items = r.shape(items, nil)
	case a.most > 0:
		r.refuse(n, "give it items", "is infinite: the array may hold any value")
	}
	if a.least > a.most || a.least > 0 && len(a.items) == 0 {
		r.refuse(n, "", "has no instances: it cannot have %d items", a.least)
	}
	return a
}

func (r *reader) length(n *node) int {
	if n == nil {
		return 0
	}
	floor, ceiling, ok := n.number()
	if !ok || floor != ceiling || floor < 0 || floor > maxItems {
		r.refuse(n, "", "must be a whole number from 0 to %d", maxItems)
		return 0
	}
	return int(floor)
}

func (r *reader) objects(n *node) (o objects) {
	if more := n.byKey["additionalProperties"]; more == nil || more.kind != 'f' {
		r.refuse(cmp.Or(more, n), `give the object "additionalProperties": false`, "is infinite: the object may have any other properties")
	}
	properties, required := cmp.Or(n.byKey["properties"], &node{kind: '{'}), cmp.Or(n.byKey["required"], &node{kind: '['})
	if properties.kind != '{' {
		r.refuse(properties, "", "must be an object")
	}
	if required.kind != '[' {
		r.refuse(required, "", "must be an array of names")
	}
	needed := map[string]bool{}
	for _, name := range required.children {
		if schema := properties.byKey[name.text]; name.kind != '"' || schema == nil || schema.kind == 'f' {
			r.refuse(name, "", "requires %.200q, which is none of the properties, so the object has no instances", name.text)
		}
		needed[name.text] = true
	}
	for _, child := range properties.children {
		o.properties = append(o.properties, property{child.key, needed[child.key], r.shape(child, nil)})
	}
	return o
}
