package check

import "testing"

func TestCheck(t *testing.T) {
	_ = Odd(2)
}
