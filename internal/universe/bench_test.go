//go:build unix

package universe

import (
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/proc"
)

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkAgainstPython proves the example's model, and then runs its predicates on a ready file, with no prover.
func BenchmarkAgainstPython(b *testing.B) {
	const dir = "../../examples/prove"
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	model, err := config.ReadModel(dir+"/model.toml", "model.toml")
	must(err)
	text, err := os.ReadFile(filepath.Join(dir, model.Universe))
	must(err)
	schema, err := ReadSchema(model.Universe, text)
	must(err)
	var lines []byte
	for state := range schema.All() {
		lines = append(append(lines, state...), '\n')
	}
	file, procs := filepath.Join(b.TempDir(), "states"), proc.NewFamily()
	defer procs.Close()
	must(os.WriteFile(file, lines, 0o600))
	lines = nil
	var with, without, own time.Duration
	for b.Loop() {
		started, cpu := time.Now(), ownCPU()
		if c, _ := Prove(b.Context(), Options{Model: model, Schema: schema, Dir: dir, Procs: procs, Workers: 2, Timeout: time.Minute, Progress: quiet{}}); !c.Proved {
			b.Fatal(c)
		}
		with, own, started = with+time.Since(started), own+ownCPU()-cpu, time.Now()
		var running sync.WaitGroup
		for _, p := range append([]config.Predicate{model.Verifier, model.Honest}, model.Controls...) {
			running.Go(func() {
				if result, err := procs.Run(b.Context(), proc.Command{Args: p.Command, Dir: dir, Input: file}); err != nil || result.Code != 0 {
					b.Error(result, err)
				}
			})
		}
		running.Wait()
		without += time.Since(started)
	}
	b.ReportMetric(with.Seconds()/float64(b.N), "s/proof")
	b.ReportMetric(without.Seconds()/float64(b.N), "s/predicates-alone")
	b.ReportMetric(own.Seconds()/float64(b.N), "own-CPU-s")
}
