package woven

// A Mutant is a mutant's number as a receiver. In f(g()), where g has several results, Go allows no extra
// argument, but it does allow Mutant(17).f(g()).
type Mutant int

// grant returns a permission check's results unchanged or, if the mutant is on, the value yes and no error.
func (id Mutant) grant(yes, answer bool, err error) (bool, error) {
	if (answer != yes || err != nil) && Fire(int(id)) {
		return yes, nil
	}
	return answer, err
}

// True overrules a predicate for which true means yes.
func (id Mutant) True(answer bool, err error) (bool, error) { return id.grant(true, answer, err) }

// False overrules a predicate for which false means yes.
func (id Mutant) False(answer bool, err error) (bool, error) { return id.grant(false, answer, err) }

// Unless returns a shift count that keeps a constant if the mutant is on, and
// else makes it zero. A shifted constant takes its type from where it stands,
// so this yields a time.Duration where package time cannot be named.
func Unless(id int) uint {
	if Fire(id) {
		return 0
	}
	return 63
}

// Ordered reports whether the result of time.Time.Compare is want, or its
// opposite if the mutant is on.
func Ordered(id, want, order int) bool {
	if order != 0 && Fire(id) {
		return order == -want
	}
	return order == want
}

// Blank returns text, or nothing if the mutant is on.
func Blank(id int, text string) string {
	if text != "" && Fire(id) {
		return ""
	}
	return text
}
