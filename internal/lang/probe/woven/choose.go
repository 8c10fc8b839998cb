package woven

// IsOn reports whether the mutant is on, and records no hit. An edit in several places calls Fire in the
// first, and IsOn in the rest.
func IsOn(id int) bool { return uint(id) < uint(len(modes)) && modes[id] == On }

// Index chooses between an original value, at 0, and a mutated one.
func Index(mutated bool) int {
	if mutated {
		return 1
	}
	return 0
}
