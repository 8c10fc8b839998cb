package sites

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"
)

func logOut()      {}
func logState()    {}
func work()        {}
func check() error { return nil }

func calls(m map[int]int, w io.Writer) {
	work()          // want call "if false { work() }"
	delete(m, 1)    // want call
	_ = check()     // want call
	fmt.Fprintln(w) // want call
	defer work()    // want call "if false { defer work() }"
	defer func() {  // want call "defer func"
		m[1] = 2 // want assign
		m[2] = 1 // want assign
	}()
	defer func() { // want call
		if recover() != nil {
			log.Print("recovered")
		}
	}()
	logOut() // want call
	logState()
	defer func() {
		work() // want call
	}()
	go work()
	panic("no")
}

func housekeeping(mu *sync.Mutex, wg *sync.WaitGroup, f io.Closer, stop context.CancelFunc, c chan int, b *strings.Builder) {
	mu.Lock()
	defer mu.Unlock()
	wg.Add(1)
	defer func() { wg.Done(); _ = f.Close() }()
	stop()
	close(c)
	b.Grow(1)
	log.Print("done")
	fmt.Fprintln(os.Stderr, "done")
	_ = len(c)
}

func assignments(a, b int, p *struct{ n int }, errs []error) {
	a = b       // want assign "if false { a = b }"
	a, b = b, a // want assign
	p.n += a    // want assign
	p.n++       // want assign
	c := a
	_ = c
	for a < b {
		a++
	}
	for a = 0; a < b; a++ {
	}
	if a > b {
		a = b
	}
	if a > b {
		a = b // want assign
	} else {
		work() // want call
	}
	errs = append(errs, errors.New("no"))
}

func branches(s []int) {
outer:
	for _, n := range s {
		if n == 0 {
			continue // want branch "break"
		}
		if n == 1 {
			break // want branch "continue"
		}
		switch n {
		case 2:
			break
		case 3:
			continue
		case 4:
			break outer // want branch "continue outer"
		}
		continue
	}
	for {
		if len(s) > 0 {
			break
		}
	}
}

func endless(n int) bool {
	for {
		if n == 0 {
			continue // a break would leave the function with no return
		}
	}
}

type pair struct{ a, b int }

func zeros(n int, s string) (int, string, *pair, pair, interface{}) {
	var unset pair
	once := n
	switch n {
	case 0:
		return 0, "", nil, pair{}, nil
	case 1:
		return *new(int), "", nil, unset, 0 // want zero `unset, nil`
	case 2:
		return once, s, nil, unset, nil // want zero "if true { return 0, s," zero `return once, "", nil`
	}
	return 0, "", &origin, pair{1, 2}, nil // want zero `"", nil, pair{1` zero "pair{}"
}

var origin pair

func positive(n int) bool {
	if n > 0 {
		return true
	}
	return false
}

func errs(n int, r io.Closer) (int, error) {
	switch n {
	case 0:
		return -1, errors.New("no")
	case 1:
		return 0, r.Close()
	case 2:
		return 0, check() // want swallow "(check())"
	}
	return errs(n-1, r) // want swallow "r0, _ := errs(n-1, r); return r0, nil"
}
