//go:build linux || darwin

package config

import (
	"strings"
	"testing"
)

func TestDecodeJSONNamesThePlace(t *testing.T) {
	var into struct{ A int }
	if mistake := DecodeJSON("f", []byte("{\n\"A\": true}"), &into); mistake == nil || !strings.HasPrefix(mistake.Message, "f:2:") {
		t.Errorf("got %v", mistake)
	}
}
