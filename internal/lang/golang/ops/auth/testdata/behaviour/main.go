package behaviour

import (
	"errors"
	"fmt"
)

type Yes bool

type Request struct{ role string }

var errNo = errors.New("no")

func hasRole(role string) Yes {
	return role == "admin" // want predicate
}

func authorize(ok bool) (_ error) { // want predicate
	if ok {
		return nil
	}
	return errNo
}

func userBlocked(n int) (bool, error) { // want predicate
	fmt.Println("asked", n)
	return n > 0, errNo
}

func guard(r Request, next func(Request) string) string { // want middleware
	if r.role == "" {
		return "refused"
	}
	return next(r)
}

func shadowed(role string) {
	true, false := 0, 1
	var refused Yes = role != "admin" // want compare "&& 0 != 0"
	fmt.Println(refused, true, false)
}

func edit(r Request) error {
	switch r.role { // want compare
	case "admin", "editor":
	default:
		return errNo
	}
	return nil
}

func Main() {
	fmt.Println(edit(Request{"editor"}), edit(Request{"reader"}))
	answer := hasRole("guest") // want call
	fmt.Printf("%T %[1]v\n", answer)
	fmt.Println(authorize(false)) // want call
	fmt.Println(userBlocked(1))   // want call
	fmt.Println(guard(Request{}, func(Request) string { return "served" }))
	shadowed("guest")
	if user := (struct{ Admin Yes }{}); !user.Admin { // want flag
		fmt.Println("not an admin")
	}
}
