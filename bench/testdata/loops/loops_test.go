package loops

import (
	"fmt"
	"os"
	"testing"
	"time"
)

var sink any

// TestTimes appends each loop's best time to a file. It checks nothing, so that every mutant runs all the loops.
func TestTimes(t *testing.T) {
	const size = 1 << 16
	bytes, floats, numbers := make([]byte, size), make([]float64, size), make([]int, size)
	for i := range size {
		floats[i], numbers[i] = 1, i%16
	}
	var times []any
	for _, loop := range []func(){
		func() { sink = Hash(bytes) }, func() { sink = Mix(size) }, func() { sink = Dot(floats, floats) }, func() { sink = Sum(numbers) },
	} {
		best := time.Hour
		for range 5 {
			began := time.Now()
			loop()
			best = min(best, time.Since(began))
		}
		times = append(times, best.Nanoseconds())
	}
	file, err := os.OpenFile(os.Getenv("BENCH_TIMES"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintln(file, times...)
}
