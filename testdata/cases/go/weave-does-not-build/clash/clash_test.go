package clash

import "testing"

func TestCheck(t *testing.T) {
	if Check(-1) == nil {
		t.Error("accepted")
	}
}
