package golang

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestSelectingMatchesJustTheChosen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var all, chosen []string
		for range 1 + random.IntN(12) {
			name := "Test"
			for range random.IntN(4) {
				name += []string{"A", "B", "_", "é", "è"}[random.IntN(5)]
			}
			if all = append(all, name); chosen == nil || random.IntN(2) == 0 {
				chosen = append(chosen, name)
			}
		}
		pattern := regexp.MustCompile(runPattern(chosen, all))
		for _, name := range all {
			if pattern.MatchString(name) != slices.Contains(chosen, name) {
				t.Fatalf("%s, for %v of %v, is wrong about %s", pattern, chosen, all, name)
			}
		}
	}
}
