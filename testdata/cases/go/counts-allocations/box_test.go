package box

import "testing"

var sum int

func TestNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { b, _ := New(1); sum += b.N }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestNew(t *testing.T) {
	if _, err := New(-1); err == nil {
		t.Error("accepted")
	}
	_, _ = New(10)
}
