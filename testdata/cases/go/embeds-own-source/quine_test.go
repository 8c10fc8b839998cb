package quine

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if strings.Count(Source, "import") != 1 {
		t.Error("the source has been changed")
	}
	if Check(-1) == nil {
		t.Error("accepted")
	}
	_ = Check(10)
}
