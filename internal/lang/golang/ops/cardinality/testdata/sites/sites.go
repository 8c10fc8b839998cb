package sites

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

func use(...any) {}

func loops(list []string, table map[string]int, one [1]int, queue chan int) {
	for _, s := range list { // want first ", s := range list { if" "> 0 { break };"
		use(s)
	}
	for i := range list { // want first "if i > 0"
		use(i)
	}
	for s := range slices.Values(list) { // want first ":= false; for s" "{ break };"
		use(s)
	}
	for _, s := range list { // want first
		if s == "" {
			continue
		}
		return
	}

	for k := range table {
		use(k)
	}
	for k := range maps.Keys(table) {
		use(k)
	}
	for _, n := range one {
		use(n)
	}
	for range queue {
	}
	for _, s := range list {
		log.Print(s)
	}
	for _, s := range list {
		use(s)
		break
	}
retry:
	for range list {
		goto retry
	}
}

func isDuplicate(string) bool { return false }

func duplicates(name string, seen map[string]bool, ids, cache map[string]int, names []string, m *sync.Map) error {
	if seen[name] || isDuplicate(name) { // want duplicate "(seen[name] && false)" duplicate "isDuplicate"
		return nil
	}
	if _, ok := ids[name]; ok { // want duplicate "ok && false"
		return nil
	}
	first, taken := ids[name]
	if taken { // want duplicate
		return fmt.Errorf("already at %d", first)
	}
	if !slices.Contains(names, name) { // want duplicate first
		names = append(names, name)
	}
	if _, loaded := m.LoadOrStore(name, 1); loaded { // want duplicate
		return errors.New("no")
	}

	if id, ok := ids[name]; ok {
		use(id)
	}
	if _, ok := cache[name]; ok || seen["other"] || slices.Contains(names, "other") { // want first
		return nil
	}
	seen[name], cache[name] = true, 1
	ids[name] = 1
	cache[name] = 1
	return nil
}

type pair struct {
	team string
	n    int
}

func keys(a, b string, n int, day time.Weekday, f float64, byPair map[pair]int, byName map[string]int, m *sync.Map) {
	use(byPair[pair{a, n}])                       // want key "a[:0]" key "func(int) (_ int) { return }(n)"
	use(byName[a+"/"+b])                          // want key "a[:0]" key "b[:0]"
	use(byName[fmt.Sprintf("%s%v%v", a, day, f)]) // want key "a[:0]" key "time.Weekday"
	delete(byName, path.Join(a, b))               // want key key
	m.Store([2]string{a, b}, a+b)                 // want key key
	id := strings.Join([]string{a, b}, "/")       // want key key
	byName[id]++

	text := a + b
	use(text, byName["x"+a], byPair[pair{team: a}], []int{}[n+n])
}

func cacheKey(a, b string) string { return a + ":" + b } // want key key
func title(a, b string) string    { return a + ":" + b }

type PublicKey struct{ x, y int }

func publicKey(x, y int) PublicKey { return PublicKey{x, y} }
