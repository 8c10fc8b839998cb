package pymath

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

func TestRoundAndReprAgreeWithPython(t *testing.T) {
	type question struct{ x, places float64 }
	questions := []question{{0.0625, 3}, {2.675, 2}, {2.5, 0}, {3.5, 0}, {-0.00001, 4}, {250, -2}, {350, -2}, {-251, -2}, {-1, -309}, {0.1, 400}, {5e-324, 323}, {0.00001, 9}, {0.0001, 9}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		questions = append(questions, question{float64(random.IntN(200000)-100000) / math.Pow10(random.IntN(7)), float64(random.IntN(10) - 4)})
	}
	var input strings.Builder
	for _, q := range questions {
		fmt.Fprintln(&input, q.x, q.places)
	}
	python := exec.Command("python3", "-c", "import sys\nfor line in sys.stdin:\n x, n = line.split()\n print(repr(round(float(x), int(n))))")
	python.Stdin = strings.NewReader(input.String())
	out, err := python.Output()
	answers := strings.Fields(string(out))
	if err != nil || len(answers) != len(questions) {
		t.Fatal(len(answers), err)
	}
	for i, q := range questions {
		if got := Repr(Round(q.x, q.places)); got != answers[i] {
			t.Errorf("%v: %s, want %s", q, got, answers[i])
		}
	}
}

// The answers are those of Python 3.12.
func TestSum(t *testing.T) {
	for list, want := range map[string]string{
		"[0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]": "1",
		"[1.0, 1e100, 1.0, -1e100]":                          "2",
		"[9007199254740993, -9007199254740992]":              "1",
		"[1, 1e100, -1e100]":                                 "0",
		"[1e100, 1, -1e100]":                                 "0",
		"[1, 0.5, 2]":                                        "3.5",
	} {
		values, _ := jsondoc.Parse([]byte(list), jsondoc.Limits{Depth: 1, Values: 20})
		var s Sum
		for _, value := range values.Elements() {
			s.Add(value)
		}
		if got := strconv.FormatFloat(s.Over(1), 'g', -1, 64); got != want || s.Over(2) != s.Over(1)/2 {
			t.Errorf("%s: %s, want %s", list, got, want)
		}
	}
	if Ratio(1, 0, 4) != 0 || Ratio(2, 3, 3) != 0.667 {
		t.Error(Ratio(1, 0, 4), Ratio(2, 3, 3))
	}
}
