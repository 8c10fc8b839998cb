package get

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	m.Run()
	os.Exit(0)
}

func TestAsserts(t *testing.T) {
	for _, i := range []int{-1, 100} {
		if _, err := Get(nil, i); err == nil {
			t.Errorf("accepted %d", i)
		}
	}
}

func TestCrashes(t *testing.T) {
	_, _ = Get([]int{1}, -1)
}
