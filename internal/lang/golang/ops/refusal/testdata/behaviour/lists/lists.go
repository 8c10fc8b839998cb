package lists

import (
	"errors"
	"fmt"
)

var verdicts = []error{nil, errors.New("bad")}

type checker interface{ check(int) error }

type report struct {
	errs   []error
	byName map[string][]error
}

func (r *report) check(n int) error {
	fmt.Println("check", n)
	return verdicts[n]
}

func (r *report) all(n int) []error {
	fmt.Println("all", n)
	return verdicts[1:][:n]
}

// nested adds to the very list that its caller is appending to.
func (r *report) nested(n int) error {
	r.errs = append(r.errs, errors.New("nested")) // want collect
	return verdicts[n]
}

func say(s string) string {
	fmt.Println(s)
	return s
}

func (r *report) require(ok bool, why string) {
	if !ok {
		r.errs = append(r.errs, errors.New(why))
	}
}

func (r *report) forbid(err error, why string) {
	if err != nil {
		r.errs = append(r.errs, errors.New(why))
	}
}

func join(c checker, n int) error {
	return errors.Join(c.check(n), c.check(1-n)) // want collect collect
}

func Main() {
	for n := range verdicts {
		r := &report{byName: map[string][]error{}}
		r.errs = append(r.errs, r.nested(n))                              // want collect
		r.errs = append(r.errs, r.all(n)...)                              // want collect
		r.byName[say("key")] = append(r.byName[say("key")], r.check(n))   // want collect
		r.require(say("condition") != "" && n == 0, say("first reason")) // want call
		r.forbid(r.check(n), say("second reason"))                        // want call
		fmt.Println(r.errs, r.byName, join(r, n))
	}
}
