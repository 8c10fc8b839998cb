package hangs

import "testing"

func TestAStepNeedsALength(t *testing.T) {
	if _, err := Steps(3, 0); err == nil {
		t.Error("steps of no length were counted")
	}
}

func TestADoorLetsOneIn(t *testing.T) {
	var d Door
	if d.Enter() != nil || d.Enter() == nil {
		t.Error("want the first caller let in, and the second refused")
	}
}
