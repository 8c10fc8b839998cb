package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

const gremlinsVersion = "v0.6.0"

var gremlinsRan = map[string]bool{
	"KILLED": true, "LIVED": true, "TIMED OUT": true,
	"NOT COVERED": false, "NOT VIABLE": false, "SKIPPED": false,
}

// gremlinsRival installs gremlins into the work folder, unless it is there.
// It builds once per mutant, so it gets one round and its negation mutator only.
func gremlinsRival(ctx context.Context, b *bench) (rival, error) {
	folder := filepath.Join(b.work, "gremlins-"+gremlinsVersion)
	binary := filepath.Join(folder, "gremlins")
	if !exists(binary) {
		b.logf("installing gremlins %s", gremlinsVersion)
		if _, err := goOutput(ctx, b.temp, []string{"GOBIN=" + folder, "GOWORK=off"},
			"install", "github.com/go-gremlins/gremlins/cmd/gremlins@"+gremlinsVersion); err != nil {
			return rival{}, err
		}
	}
	return rival{name: "gremlins", once: true, run: func(ctx context.Context, box sandbox, warm bool) (tally, error) {
		// Its time limit is a multiple of one test run, which must not come from go's test cache.
		goflags := box.lab.goflags + " -count=1"
		if box.lab.skip != "" {
			goflags += " -skip=" + box.lab.skip
		}
		if box.lab.short {
			goflags += " -short"
		}
		path := filepath.Join(box.temp, "gremlins.json")
		e, err := box.with("GOFLAGS="+goflags).succeed(ctx, binary, "unleash", "--output", path,
			"--workers", strconv.Itoa(b.jobs), "--dry-run="+strconv.FormatBool(warm),
			"--arithmetic-base=false", "--conditionals-boundary=false", "--increment-decrement=false", "--invert-negatives=false")
		if err != nil || warm {
			return tally{}, err
		}
		var report struct {
			Files []struct{ Mutations []struct{ Status string } }
		}
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &report)
		}
		if err != nil {
			return tally{}, fmt.Errorf("no report: %w\n%s", err, e.output)
		}
		var statuses []string
		for _, file := range report.Files {
			for _, m := range file.Mutations {
				statuses = append(statuses, m.Status)
			}
		}
		return count(statuses, gremlinsRan, e.elapsed)
	}}, nil
}
