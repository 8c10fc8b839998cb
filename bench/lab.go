package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A lab is one subject's part of the work folder. One run holds it at a time.
type lab struct {
	subject
	bench  *bench
	home   string
	source tree
	env    []string
	cache  buildCache
	lock   *os.File
}

func openLab(ctx context.Context, b *bench, s subject) (*lab, error) {
	s.short = s.short || b.short
	if s.skip != "" && b.skip != "" {
		s.skip += "|"
	}
	s.skip += b.skip

	l := &lab{subject: s, bench: b, home: filepath.Join(b.work, s.name)}
	dir, err := s.fetch(ctx, b)
	if err != nil {
		return nil, err
	}
	if l.source, err = readTree(dir, b.work); err != nil {
		return nil, err
	}
	goflags, err := goOutput(ctx, b.temp, nil, "env", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	// The copies lie inside naysay's own checkout, which neither git nor go may see.
	l.env = []string{
		"GIT_CEILING_DIRECTORIES=" + l.home,
		"GOFLAGS=" + strings.TrimSpace(goflags+" -buildvcs=false"),
		"NAYSAY_CACHE=" + filepath.Join(l.home, "naysay-cache"),
	}
	if !b.sharedCache {
		l.cache.dir = filepath.Join(l.home, "gocache")
		l.env = append(l.env, "GOCACHE="+l.cache.dir)
	}

	if err := os.MkdirAll(l.home, 0o755); err != nil {
		return nil, err
	}
	if l.lock, err = os.Create(filepath.Join(l.home, "lock")); err != nil {
		return nil, err
	}
	if err := tryLock(l.lock); err != nil {
		_ = l.lock.Close()
		return nil, fmt.Errorf("cannot lock %s (is another run using it?): %w", l.home, err)
	}
	return l, nil
}

func (l *lab) close() {
	l.cache.trim()
	_ = l.lock.Close()
}

func (l *lab) logf(format string, args ...any) {
	l.bench.logf("%s: %s", l.name, fmt.Sprintf(format, args...))
}

// A sandbox is a private copy of the subject, with its own temporary folder.
type sandbox struct {
	lab       *lab
	dir, temp string
}

func (l *lab) sandbox(name string) sandbox {
	return sandbox{lab: l, dir: filepath.Join(l.home, name), temp: filepath.Join(l.bench.temp, name)}
}

// reset undoes every edit and removes all litter.
func (s sandbox) reset() error {
	if err := emptyDir(s.temp); err != nil {
		return err
	}
	return s.lab.source.write(s.dir)
}

func (s sandbox) edit(file string, content []byte) error {
	return os.WriteFile(filepath.Join(s.dir, file), content, 0o644)
}

func (s sandbox) env() []string {
	gowork := "off"
	if _, ok := s.lab.source["go.work"]; ok {
		gowork = filepath.Join(s.dir, "go.work")
	}
	return append([]string{"GOWORK=" + gowork, "TMPDIR=" + s.temp, "TMP=" + s.temp}, s.lab.env...)
}

func (s sandbox) run(ctx context.Context, lim limits, args ...string) (exit, error) {
	return execute(ctx, s.dir, s.env(), s.log(), lim, args)
}

// log is the file that holds the output of the last run.
func (s sandbox) log() string { return s.dir + ".log" }
