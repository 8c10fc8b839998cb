package server

import "testing"

func TestLow(t *testing.T) {
	if CheckPort(0) == nil {
		t.Error("0 was accepted")
	}
}
