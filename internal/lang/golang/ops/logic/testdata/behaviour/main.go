//go:build go1.21

package behaviour

import "fmt"

type truth bool

func say(name string, value bool) bool { fmt.Print(name); return value }

func both[T ~bool](a, b T) T {
	return a && !b // want drop drop swap not
}

func set(p *struct{ ok bool }) bool {
	defer func() { fmt.Print(recover()) }()
	return p != nil && p.ok // want drop drop swap
}

func Main() {
	for _, in := range [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}} {
		fmt.Println(say("a", in[0]) || say("b", in[1])) // want drop drop swap
		fmt.Printf("%T %[1]v\n", both(truth(in[0]), truth(in[1])))
		if truth(say("c", in[0])) { // want true false
			fmt.Print("then")
		}
	}
	fmt.Println(set(nil), set(&struct{ ok bool }{}))
}
