package behaviour

import "fmt"

type (
	Yes  bool
	Slug string
	key  struct {
		team string
		slug Slug
		n    int
		live Yes
	}
)

func keyOf(team *string, slug Slug, n int, live Yes) key {
	return key{*team, slug, n, live} // want key "(*team)[:0]" key key key
}

func Main() {
	team := "a"
	fmt.Println(keyOf(&team, "b", 1, true))

	seen := map[int]Yes{}
	for _, n := range []int{1, 2, 1} { // want first
		if seen[n] { // want duplicate
			continue
		}
		seen[n] = true
		fmt.Println(n)
	}

	queue := make(chan int, 3)
	queue <- 1
	queue <- 2
	queue <- 3
	close(queue)
	var n int
outer: // want first
	for n = range queue {
		for _, again := range "é!?" { // want first
			if fmt.Println(n, again); again == '!' {
				continue outer
			}
		}
	}
	fmt.Println(n, len(queue))
}
