package drift

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Flips list the tasks whose outcome changed between runs, in the form and order that the board's file
// must have.
type Flips struct {
	RepeatOffenders, OneOffs, ProbeAlarms []any
	// WithHistory counts the series that have at least two runs with lists of failures.
	WithHistory int
}

type flip struct {
	model, task, latest string
	count               int
}

// A failure is a task that failed on some day.
type failure struct{ day, task string }

// alarming is how many providers must fail a task on one day for the task, and not the models, to be
// suspect.
const alarming = 3

// Flips examines every series, even one whose model is not in the registry.
func (b *Board) Flips() (all Flips) {
	var repeated []flip
	providers := map[failure]map[string]bool{}
	for _, s := range b.Series {
		points := slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !p.HasFails })
		if len(points) > 1 {
			all.WithHistory++
		}
		if s.Mock() {
			continue
		}
		for _, f := range flipsOf(s.ID, points) {
			if f.count > 1 {
				repeated = append(repeated, f)
			} else {
				all.OneOffs = append(all.OneOffs, f.fields())
			}
		}
		provider, _, _ := strings.Cut(s.ID, ":")
		for _, p := range points {
			day := p.day()
			for _, task := range p.Fails {
				if providers[failure{day, task}] == nil {
					providers[failure{day, task}] = map[string]bool{}
				}
				providers[failure{day, task}][provider] = true
			}
		}
	}
	slices.SortFunc(repeated, func(a, b flip) int {
		return cmp.Or(b.count-a.count, cmp.Compare(a.model, b.model), cmp.Compare(a.task, b.task))
	})
	for _, f := range repeated {
		all.RepeatOffenders = append(all.RepeatOffenders, f.fields())
	}
	all.ProbeAlarms = alarms(providers)
	return all
}

// flipsOf returns the tasks that started or stopped failing between consecutive runs, sorted by name.
func flipsOf(model string, points []Point) []flip {
	flips := map[string]flip{}
	var before map[string]bool
	for _, p := range points {
		now, day := map[string]bool{}, p.day()
		for _, task := range p.Fails {
			now[task] = true
		}
		note := func(from, to map[string]bool, event string) {
			for task := range from {
				if !to[task] {
					flips[task] = flip{model, task, event + day, flips[task].count + 1}
				}
			}
		}
		if before != nil {
			note(now, before, "broke on ")
			note(before, now, "recovered on ")
		}
		before = now
	}
	return slices.SortedFunc(maps.Values(flips), func(a, b flip) int { return cmp.Compare(a.task, b.task) })
}

func (f flip) fields() map[string]any {
	return map[string]any{"model": f.model, "task": f.task, "flips": f.count, "latest": f.latest}
}

func alarms(providers map[failure]map[string]bool) (all []any) {
	maps.DeleteFunc(providers, func(_ failure, under map[string]bool) bool { return len(under) < alarming })
	for _, f := range slices.SortedFunc(maps.Keys(providers), func(a, b failure) int {
		return cmp.Or(len(providers[b])-len(providers[a]), cmp.Compare(a.day, b.day), cmp.Compare(a.task, b.task))
	}) {
		var names []any
		for _, name := range slices.Sorted(maps.Keys(providers[f])) {
			names = append(names, name)
		}
		all = append(all, map[string]any{"day": f.day, "task": f.task, "providers": names, "n_providers": len(names)})
	}
	return all
}
