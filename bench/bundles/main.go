//go:build linux || darwin

// Bundles times `naysay verify` on made-up bundles of several sizes, against
// plain SHA-256 of the same bytes. See ../README.md.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"
)

func main() {
	naysay := flag.String("naysay", "naysay", "the `binary` to measure")
	sizes := flag.String("sizes", "10,30,100", "the bundles' sizes, a `list` in MB")
	rounds := flag.Int("rounds", 5, "runs of each, of which the median counts")
	flag.Parse()
	if err := run(os.Stdout, *naysay, *sizes, max(1, *rounds)); err != nil {
		fmt.Fprintln(os.Stderr, "bundles:", err)
		os.Exit(3)
	}
}

func run(out io.Writer, naysay, sizes string, rounds int) error {
	temp, err := os.MkdirTemp("", "bundles")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "shape\tform\tMB\trows\tseconds\tms/MB\tpeak MB\tpeak/size\tSHA-256 s\tx SHA-256\t")
	for _, s := range shapes {
		for text := range strings.SplitSeq(sizes, ",") {
			mb, err := strconv.ParseFloat(text, 64)
			if err != nil || mb <= 0 {
				return fmt.Errorf("-sizes: %q is not a size", text)
			}
			dir := filepath.Join(temp, "bundle")
			rows, err := s.write(dir, int(mb*1e6))
			if err == nil {
				err = exec.Command("tar", "-czf", dir+".tar.gz", "-C", dir, ".").Run()
			}
			if err != nil {
				return err
			}
			for _, form := range []string{"", ".tar.gz"} {
				m, err := measure(naysay, dir+form, filepath.Join(dir, s.file), rounds)
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\t%g\t%d\t%.3f\t%.1f\t%.0f\t%.1f\t%.3f\t%.1f\t\n",
					s.name, cmp.Or(form, "folder"), mb, rows, m.seconds, 1e3*m.seconds/mb, m.peak/1e6, m.peak/1e6/mb, m.hashing, m.seconds/m.hashing)
			}
		}
	}
	return table.Flush()
}

type measurement struct{ seconds, peak, hashing float64 }

func measure(naysay, bundle, evidence string, rounds int) (measurement, error) {
	var seconds, peaks, hashing []float64
	for range rounds {
		verify, started := exec.Command(naysay, "verify", "--strict", bundle), time.Now()
		// A refusal would be quick, and no measure of anything.
		if out, err := verify.CombinedOutput(); err != nil || !bytes.HasPrefix(out, []byte("structural verification: PASS")) {
			return measurement{}, fmt.Errorf("the bundle did not pass: %v\n%s", err, out)
		}
		peak := float64(verify.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		if runtime.GOOS == "linux" {
			peak *= 1024
		}
		seconds, peaks, started = append(seconds, time.Since(started).Seconds()), append(peaks, peak), time.Now()
		if _, err := digest(evidence); err != nil {
			return measurement{}, err
		}
		hashing = append(hashing, time.Since(started).Seconds())
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	return measurement{median(seconds), median(peaks), median(hashing)}, nil
}

func digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
