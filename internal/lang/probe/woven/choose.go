package woven

// IsOn reports whether the mutant is on, for the later parts of an edit that has fired.
func IsOn(id int) bool { return uint(id) < uint(len(modes)) && modes[id] == On }

// Index chooses between an original value, at 0, and a mutated one.
func Index(mutated bool) int {
	if mutated {
		return 1
	}
	return 0
}
