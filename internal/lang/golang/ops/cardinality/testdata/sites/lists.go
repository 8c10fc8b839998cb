package sites

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

type agent struct{ org, slug string }

func (a agent) ID() string    { return a.org + "/" + a.slug } // want key key
func (a agent) path() string  { return a.org + "/" + a.slug } // want key key
func (a agent) ref() string   { return a.path() }
func (a *agent) Name() string { return a.org + "/" + a.slug } // want key key
func (a agent) label() string { return a.org + "/" + a.slug }
func (p pair) ID() string     { return p.team + "/" + p.team }

func endless(a, b string) string {
	if a == "" {
		return endless(b, a)
	}
	return a + b
}

func store(m map[string]int, a agent, named interface{ Name() string }) {
	ref := a.ref()
	use(m[a.ID()], m[ref], m[named.Name()], a.label(), pair{}.ID())
}

func counted(list []string, n int, table map[int]int) {
	for i := 0; i < len(list); i++ { // want first "if i > 0"
		use(list[i])
	}
	for i := n - 1; i >= 0; i-- { // want first "again"
		use(list[i])
	}
	for i := 0; i < len(list); i++ { // want first "again"
		i--
	}
	for try := 0; try < n; try++ {
		use(try, table[try])
	}
}

func searches[S ~[]E, E comparable](s S, e E, table map[string]int) {
	use(slices.Index(s, e))      // want first "func(all S) S"
	use(slices.Index([]E(s), e)) // want first "func(all []E) []E"
	use(slices.Contains([]E{e}, e), slices.Contains(slices.Collect(maps.Keys(table)), ""))
}

func join(list, others []agent, n agent) ([]agent, error) {
	for i := 0; i < len(list); i++ { // want first
		if strings.EqualFold(n.slug, list[i].slug) { // want duplicate
			return nil, errors.New("taken")
		}
	}
	if slices.ContainsFunc(list, func(a agent) bool { return a.slug == n.slug }) { // want duplicate first
		return list, nil
	}
	for _, a := range list { // want first
		if a.slug == "" {
			return nil, errors.New("blank")
		}
	}
	for _, a := range others { // want first
		if a == n {
			return nil, errors.New("elsewhere")
		}
	}
	return append(list, n), nil
}

func fetch(list *[]agent, slug string) agent {
	for _, a := range *list { // want first
		if a.slug == slug {
			return a
		}
	}
	*list = append(*list, agent{slug: slug})
	return agent{slug: slug}
}
