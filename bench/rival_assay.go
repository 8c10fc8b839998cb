package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
)

var assayRan = map[string]bool{"killed": true, "timeout": true, "survived": true, "no-coverage": false, "not-built": false}

// assayRival times assay's index and its mutation run together, as a sweep's
// time includes its baseline.
func assayRival(binary string) rival {
	return rival{name: "assay", run: func(ctx context.Context, box sandbox, _ bool) (tally, error) {
		box, err := box.withEmptyCache("ASSAY_CACHE")
		if err != nil {
			return tally{}, err
		}
		jobs := strconv.Itoa(box.lab.bench.jobs)
		index, err := box.succeed(ctx, binary, "index", "--quiet", "--jobs", jobs)
		if err != nil {
			return tally{}, err
		}
		args := []string{binary, "mutate", "--whole", "--json", "--quiet", "--jobs", jobs}
		if box.lab.skip != "" {
			// It cannot skip a test, but can leave out one that fails.
			args = append(args, "--allow-failing-tests")
		}
		e, err := box.run(ctx, limits{}, args...)
		if err != nil {
			return tally{}, err
		}
		output, err := os.ReadFile(box.log())
		if err != nil {
			return tally{}, err
		}
		// It exits 1 for survivors and for errors alike. Warnings may surround the report.
		var report struct{ Mutants []struct{ Outcome string } }
		_, rest, _ := strings.Cut("\n"+string(output), "\n{")
		if json.NewDecoder(strings.NewReader("{"+rest)).Decode(&report) != nil || e.code != 0 && e.code != 1 {
			return tally{}, fmt.Errorf("mutate failed: %v", e)
		}
		var statuses []string
		for _, m := range report.Mutants {
			statuses = append(statuses, m.Outcome)
		}
		return count(statuses, assayRan, index.elapsed+e.elapsed)
	}}
}
