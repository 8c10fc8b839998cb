package clean

import (
	"os"
	"testing"
)

func TestRemove(t *testing.T) {
	if _, err := os.Stat("testdata/keep.txt"); err != nil {
		t.Fatal(err)
	}
	if Remove("testdata/keep.txt") == nil {
		t.Error("removed")
	}
	if Remove("") == nil {
		t.Error("accepted")
	}
}
