package check

import "testing"

func TestCheck(t *testing.T) {
	if Even(1) == nil {
		t.Fatal("accepted")
	}
}
