package vac

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// A factSet holds the facts that one name can refer to, keyed by value.
type factSet map[float64]fact

// A factKey identifies a factSet. An empty owner matches any.
type factKey struct {
	owner, name string
	// own selects the facts about the owner as a whole, and not about its parts.
	own bool
}

// A binder matches each number in the manifest's summary with a fact that a check recomputed.
type binder struct {
	*verifier
	sets map[factKey]factSet
	// everything holds all facts. It is for version 0.1, in which a number with an unknown name may match
	// any of them.
	everything factSet
	// owners has the names that come from the evidence, such as a model's. Digits in those are not claims.
	owners  map[string]bool
	numbers int
}

func (v *verifier) bindSummary(checks []*check) {
	summary := v.manifest.get("results").get("summary").as(SummaryOutrunsChecks)
	if summary.value.Kind() != jsondoc.Object {
		return // checkSchema has reported it
	}
	b := &binder{verifier: v, sets: map[factKey]factSet{}, everything: factSet{}, owners: map[string]bool{}}
	for _, c := range checks {
		b.owners[c.scope] = true
		for _, f := range c.pool {
			b.addFact(f)
		}
	}
	b.visit(summary, nil, "")
	if v.accounted[summary.value] = true; b.numbers == 0 {
		v.unbound(summary, "it states no number, so no evidence bears out the claim")
	}
}

func (b *binder) addFact(f fact) {
	keys := []factKey{{name: f.check.scope + "." + f.name}}
	if !b.scoped() {
		// Keep the 0.2 name in 0.1 too. Otherwise a forger could relabel a bundle as 0.1, where an unknown
		// name may match any fact.
		keys = append(keys, factKey{name: f.name}, factKey{owner: f.check.scope, name: f.name})
		for _, owner := range f.owners {
			b.owners[owner], keys = true, append(keys, factKey{owner: owner, name: f.name})
		}
		if len(f.owners) == 1 {
			keys = append(keys, factKey{owner: f.owners[0], name: f.name, own: true})
		}
		b.everything.add(f)
	}
	for _, l := range keys {
		if b.sets[l] == nil {
			b.sets[l] = factSet{}
		}
		b.sets[l].add(f)
	}
}

func (s factSet) add(f fact) {
	first, ok := s[f.value]
	if !ok {
		first = f
	}
	first.shared = first.shared || first.check.rows != f.check.rows
	s[f.value] = first
}

func (s factSet) find(number operand) (fact, bool) {
	f, ok := s[number.value.Float()]
	return f, ok && number.value.Exact()
}

func (s factSet) String() string {
	if len(s) > 1 {
		return fmt.Sprintf("%d other values", len(s))
	}
	var only string
	for value := range s {
		only = show(value)
	}
	return only
}

// visit binds the leaves below o. keys is the path to o, and dotted is the same path as a version 0.2
// name.
func (b *binder) visit(o operand, keys []string, dotted string) {
	switch o.value.Kind() {
	case jsondoc.Object:
		if len(keys) > 0 {
			if dotted += "."; o.len() == 0 {
				b.leaf(o, keys, strings.TrimSuffix(dotted, "."))
			}
		}
		for key, member := range o.members() {
			if found := numerals(key); found != "" && b.sets[factKey{name: b.name(key, dotted+key)}] == nil && !b.owners[key] {
				b.unbound(member, "nothing recomputes the numbers in this key: %s", found)
			}
			b.visit(member, append(keys, key), dotted+key)
		}
	case jsondoc.Array:
		if o.len() == 0 {
			b.leaf(o, keys, dotted)
		}
		for i, element := range slices.Collect(o.elements()) {
			b.visit(element, keys, dotted+"["+strconv.Itoa(i)+"]")
		}
	default:
		b.leaf(o, keys, dotted)
	}
}

// name returns the name under which a leaf is looked up among the facts.
func (b *binder) name(key, dotted string) string {
	if b.scoped() {
		return dotted
	}
	return key
}

var numeral = regexp.MustCompile(`^[+-]?(?:\p{Nd}+\.?\p{Nd}*|\.\p{Nd}+)(?:[eE][+-]?\p{Nd}+)?%?$`)

func (b *binder) leaf(o operand, keys []string, dotted string) {
	name := b.name(keys[len(keys)-1], dotted)
	named, kind := b.sets[factKey{name: name}], o.value.Kind()
	switch text := o.value.Text(); {
	case kind == jsondoc.Number:
		b.numbers++
		b.number(o, keys, name, named)
	case numeral.MatchString(strings.TrimFunc(text, jsondoc.IsSpace)):
		o.refuse("is %s, a number written as a string", o.value)
	case named != nil:
		o.refuse("is %s, but stands for a number that the checks recompute", o.value)
	case numerals(text) != "":
		b.unbound(o, "nothing recomputes the numbers in this text: %s", numerals(text))
	case kind == jsondoc.Bool || kind == jsondoc.Null:
		b.unbound(o, "nothing recomputes a value that is not a number")
	}
}

func (b *binder) number(o operand, keys []string, name string, named factSet) {
	if named == nil {
		if f, ok := b.everything.find(o); ok {
			b.unbound(o, "no check recomputes a number of this name; it equals %s of %s, which may be chance", f.name, f.check.rows)
		} else {
			o.refuse("is %s, but no check recomputes a number called %s", o.value, show(name))
		}
		return
	}
	// In version 0.1 an enclosing key may name an owner. The number must then be one of that owner's
	// facts.
	for i, key := range slices.Backward(keys[:len(keys)-1]) {
		if owned := b.sets[factKey{owner: key, name: name}]; owned != nil && !b.scoped() {
			named = owned
			if own := b.sets[factKey{owner: key, name: name, own: true}]; own != nil && i == len(keys)-2 {
				named = own
			}
			break
		}
	}
	switch f, ok := named.find(o); {
	case !ok:
		o.refuse("is %s, but the checks give %s", o.value, named)
	case len(named) > 1:
		b.unbound(o, "the checks give %d different numbers of this name, and any of them would pass here", len(named))
	default:
		b.bind(o, f)
	}
}
