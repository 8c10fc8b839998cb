package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// A result is what naysay sweep or naysay list wrote.
type result struct {
	Format  string `json:"format"`
	Valid   bool   `json:"valid"`
	Invalid *struct {
		Reason string `json:"reason"`
		Detail string `json:"detail"`
	} `json:"invalid"`
	Scope struct {
		Quick bool `json:"quick"`
	} `json:"scope"`
	Files []struct {
		Path string `json:"path"`
	} `json:"files"`
	Mutants []mutant `json:"mutants"`
	Timing  struct {
		Cached     int                `json:"cached"`
		Runs       int                `json:"runs"`
		Phases     map[string]float64 `json:"phases"`
		PeakMemory int64              `json:"peak_memory"`
	} `json:"timing"`

	json    []byte
	elapsed time.Duration // zero unless we ran it
}

// executed returns the mutants that needed a run, and is an error if there is none.
func (r result) executed() ([]mutant, error) {
	executed := slices.DeleteFunc(slices.Clone(r.Mutants), func(m mutant) bool { return !m.executed() })
	if len(executed) == 0 {
		return nil, fmt.Errorf("naysay executed none of its %d mutants", len(r.Mutants))
	}
	return executed, nil
}

// readResult accepts the output of the given naysay command, if it is valid and has mutants.
func readResult(path, command string) (result, error) {
	var r result
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	r.json = data
	const sweepFormat = "naysay.sweep/1" // A sweep also serves as a list.
	switch want := "naysay." + command + "/1"; {
	case r.Format != want && r.Format != sweepFormat:
		return r, fmt.Errorf("%s: the format is %q, not %q", path, r.Format, want)
	case r.Invalid != nil:
		return r, fmt.Errorf("%s: the %s is invalid: %s: %s", path, command, r.Invalid.Reason, r.Invalid.Detail)
	case command == "sweep" && !r.Valid:
		return r, fmt.Errorf("%s: the sweep is not marked valid", path)
	case len(r.Mutants) == 0:
		return r, fmt.Errorf("%s: no mutants", path)
	}
	return r, nil
}

// naysay runs sweep or list for the operators of -ops, with no verdict cache.
func (s sandbox) naysay(ctx context.Context, command string) (result, error) {
	if command == "sweep" {
		return s.invoke(ctx, command, s.lab.bench.ops, "--no-cache")
	}
	return s.invoke(ctx, command, s.lab.bench.ops)
}

// invoke runs naysay on the sandbox, and leaves the JSON in the lab.
func (s sandbox) invoke(ctx context.Context, command, ops string, flags ...string) (result, error) {
	b := s.lab.bench
	binary, err := b.binary(ctx)
	if err != nil {
		return result{}, err
	}
	binary = cmp.Or(s.binary, binary)
	path := filepath.Join(s.lab.home, command+".json")
	if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return result{}, err
	}
	// Otherwise naysay would look further up, and find the config of its own checkout.
	if !exists(filepath.Join(s.dir, "naysay.toml")) && !exists(filepath.Join(s.dir, ".git")) {
		if err := s.edit("naysay.toml", nil); err != nil {
			return result{}, err
		}
	}
	args := slices.Concat([]string{binary, command}, s.lab.patterns(), []string{"--json", path}, flags)
	if ops != "" {
		args = append(args, "--ops="+ops)
	}
	if command == "sweep" {
		args = slices.Concat(args, []string{"-j", strconv.Itoa(b.jobs)}, s.lab.sweepArgs())
	}
	e, err := s.run(ctx, limits{}, args...)
	if err != nil {
		return result{}, err
	}
	// 1 is a missed gate, which is a result like any other.
	if e.code != 0 && e.code != 1 {
		return result{}, fmt.Errorf("naysay %s: %v", command, e)
	}
	r, err := readResult(path, command)
	r.elapsed = e.elapsed
	return r, err
}

// binary returns the naysay to measure, building it at most once.
func (b *bench) binary(ctx context.Context) (string, error) {
	if b.naysay != "" {
		return filepath.Abs(b.naysay)
	}
	root, err := moduleRoot(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.temp, "bin", "naysay")
	if _, err := goOutput(ctx, root, nil, "build", "-o", path, "./cmd/naysay"); err != nil {
		return "", err
	}
	b.naysay = path
	return path, nil
}
