package tamper

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
)

// awkward has values that code seldom expects.
var awkward = []string{
	"null", "true", "false", "0", "-0.0", "1", "-1", "0.5", "1e-320", "1e308", "-1e308", "2147483648", "9007199254740993", "18446744073709551616",
	`""`, `" "`, `"0"`, `"NaN"`, `"null"`, `"\u0000"`, `"%s%n"`, `"é\u202e😀"`, "[]", "{}", "[[]]", "[null]", `{"":{}}`,
}

// A Generator makes random tampers.
type Generator struct {
	*Original
	nodes map[*File][]*document.Node
}

// NewGenerator returns a Generator for an input.
func NewGenerator(s *Original) *Generator {
	g := &Generator{s, map[*File][]*document.Node{}}
	for _, f := range s.Files {
		g.nodes[f] = slices.Collect(f.Root.All())
	}
	return g
}

// Next returns a few random tampers that do not conflict. Most change a value and keep the syntax valid;
// some change raw bytes.
func (g *Generator) Next(random *rand.Rand) (tampers []*Tamper) {
	for want := 1 + random.IntN(1+random.IntN(6)); len(tampers) < want; {
		made := effective(g.one(random))
		if len(made) == 0 {
			continue
		}
		if t := pick(random, made); slices.ContainsFunc(tampers, t.Conflicts) {
			want--
		} else {
			tampers = append(tampers, t)
		}
	}
	return tampers
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (g *Generator) one(random *rand.Rand) []*Tamper {
	f, roll := pick(random, g.Files), random.IntN(100)
	switch {
	case roll < 8 || f.Root == nil:
		return []*Tamper{f.scramble(random)}
	case roll < 10:
		return slices.Concat(f.Malformations(), f.Weakenings(nil), f.Displacements(), g.Additions())
	}
	n := pick(random, g.nodes[f])
	switch other := pick(random, g.nodes[f]); {
	case roll < 50 && random.IntN(2) == 0 && n.Kind == document.Array && len(n.Children) > 0:
		item, times := pick(random, n.Children), 1+random.IntN(1<<random.IntN(10))
		if entry := n.Separator + f.Entry(item); len(entry)*times < longValue {
			return []*Tamper{f.Edit(Random, n, fmt.Sprintf("an item is repeated %d times", times), insert(item.End, strings.Repeat(entry, times)))}
		}
	case roll < 25 || n.Fixed:
		return slices.Concat(f.Weakenings(n), f.Rearrangements(n), f.Stretches(n))
	case roll < 40:
		return []*Tamper{f.Set(Random, n, pick(random, awkward))}
	case roll < 50 && other.Kind < document.Array:
		return []*Tamper{f.Set(Random, n, other.Literal())}
	case roll >= 80 && n.Kind == document.Number:
		x := random.NormFloat64() * math.Pow10(random.IntN(7))
		return []*Tamper{f.Set(Random, n, strconv.FormatFloat(x, 'f', 3*random.IntN(2), 64))}
	case roll < 55 && n.Kind < document.Array:
		if t := f.Disguised(n, pick(random, Spellings), n.Literal()); t != nil {
			return []*Tamper{t}
		}
	}
	return f.Lies(n)
}

func (f *File) scramble(random *rand.Rand) *Tamper {
	at := random.IntN(len(f.Text) + 1)
	s := document.Splice{Start: at, End: min(len(f.Text), at+random.IntN(1<<random.IntN(6)))}
	switch random.IntN(4) {
	case 0:
		s.End = len(f.Text)
	case 1:
		s.Text = strings.Repeat(string(f.Text[s.Start:s.End]), 2+random.IntN(200))
	default:
		for range random.IntN(8) {
			s.Text += string([]byte{byte(random.IntN(256))})
		}
	}
	return f.Edit(Random, nil, "some bytes are changed", s)
}
