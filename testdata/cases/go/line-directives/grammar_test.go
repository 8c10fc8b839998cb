package grammar

import "testing"

func TestParse(t *testing.T) {
	if Parse("") == nil {
		t.Fatal("accepted")
	}
}
