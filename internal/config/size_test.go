package config

import (
	"fmt"
	"testing"
)

var sizes = map[string]int64{
	"1B": 1, "4KiB": 4096, "512MiB": 512 << 20, "2GiB": 2 << 30, "1TiB": 1 << 40,
	"1.5GiB": 3 << 29, " 2 gib ": 2 << 30, "3kB": 3000, "5MB": 5e6, "2GB": 2e9, "1TB": 1e12,
}

func TestParseSize(t *testing.T) {
	for text, want := range sizes {
		if got, err := ParseSize(text); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
	for format, texts := range map[string][]string{
		"%q is not a size":            {"", "512", "GiB", "-1GiB", "1,5GiB", "1e3MB"},
		"%q has the unknown unit":     {"2G", "2gigs"},
		"the size %q is out of range": {"0GiB", "0.5B", "8388608TiB"},
	} {
		for _, text := range texts {
			_, err := ParseSize(text)
			wantMistake(t, err, fmt.Sprintf(format, text), "2GiB")
		}
	}
}

func FuzzParseSize(f *testing.F) {
	for text := range sizes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := ParseSize(text); (size > 0) != (err == nil) {
			t.Errorf("got %d, %v", size, err)
		}
	})
}
