package ticket

import "testing"

func TestEmpty(t *testing.T) {
	if err := Check(""); err == nil || err.Error() != "empty" {
		t.Error(err)
	}
}
