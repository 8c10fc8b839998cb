package a

import "testing"

func TestCheck(t *testing.T) { Gone() }
