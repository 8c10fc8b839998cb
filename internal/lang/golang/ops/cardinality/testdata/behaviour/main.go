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

func add(list []key, k key) []key {
	for _, old := range list { // want first
		if old.team == k.team && old.n == k.n { // want duplicate
			return list
		}
	}
	return append(list, k)
}

func Main() {
	list := add([]key{{n: 1}, {n: 2}}, key{n: 2})
	for i := 0; i < len(list); i++ { // want first
		fmt.Println(list[i])
	}
	for i := len(list) - 1; i >= 0; i-- { // want first
		fmt.Println(list[i])
	}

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
