package drift

import (
	"fmt"
	"strings"
	"testing"
)

func TestFlipsAreInTheFormatsOrder(t *testing.T) {
	var b Board
	for _, line := range []string{"z:1 - ab - b", "a:1 b ab b b", "m:1 - ac a b", "m:2 b - b b", "q:1 b b b b", "mock:1 - - - a"} {
		words := strings.Fields(line)
		s := Series{ID: words[0]}
		for i, fails := range words[1:] {
			s.Points = append(s.Points, Point{Time: fmt.Sprint("d", i), HasFails: true, Fails: strings.Split(strings.Trim(fails, "-"), "")}, Point{})
		}
		b.Series = append(b.Series, s)
	}
	brief := func(list []any, keys ...string) (text string) {
		for _, item := range list {
			for _, key := range keys {
				text += fmt.Sprint(item.(map[string]any)[key], " ")
			}
			text += "| "
		}
		return text
	}
	flips := b.Flips()
	for got, want := range map[string]string{
		brief(flips.RepeatOffenders, "model", "task", "flips"): "z:1 b 3 | a:1 a 2 | m:1 a 2 | m:1 c 2 | m:2 b 2 | z:1 a 2 | ",
		brief(flips.OneOffs, "model", "task", "latest"):        "m:1 b broke on d3 | ",
		brief(flips.ProbeAlarms, "day", "task", "providers"):   "d3 b [a m q z] | d0 b [a m q] | d1 a [a m z] | d1 b [a q z] | d2 b [a m q] | ",
		fmt.Sprint(flips.WithHistory):                          "6",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
