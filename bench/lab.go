package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A lab is one subject's part of the work folder. One run holds it at a time.
type lab struct {
	subject
	bench   *bench
	home    string
	source  tree
	goflags string
	venv    venv
	modules string // the installed node_modules
	env     []string
	cache   buildCache
	lock    *os.File
}

func openLab(ctx context.Context, b *bench, s subject) (*lab, error) {
	s.short = s.short || b.short
	if s.skip != "" && b.skip != "" {
		s.skip += "|"
	}
	s.skip += b.skip

	if s.skip != "" {
		if err := s.needGo("-skip"); err != nil {
			return nil, err
		}
	}

	l := &lab{subject: s, bench: b, home: filepath.Join(b.work, s.name)}
	if err := os.MkdirAll(l.home, 0o755); err != nil {
		return nil, err
	}
	var err error
	if l.lock, err = os.Create(filepath.Join(l.home, "lock")); err != nil {
		return nil, err
	}
	if err := tryLock(l.lock); err != nil {
		_ = l.lock.Close()
		return nil, fmt.Errorf("cannot lock %s (is another run using it?): %w", l.home, err)
	}
	if err := l.stock(ctx); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// stock reads the subject's source, and settles the environment of its commands.
func (l *lab) stock(ctx context.Context) error {
	// The copies lie inside naysay's own checkout, which neither git nor go may see.
	l.env = []string{"GIT_CEILING_DIRECTORIES=" + l.home, "NAYSAY_CACHE=" + filepath.Join(l.home, "naysay-cache")}
	setUp := l.setUpGo
	if l.python != nil {
		setUp = l.setUpPython
	} else if l.npm != nil {
		setUp = l.setUpNpm
	}
	dir, err := setUp(ctx)
	if err != nil {
		return err
	}
	if l.source, err = readTree(dir, l.bench.work, string(l.venv), l.modules); err != nil {
		return err
	}
	maps.DeleteFunc(l.source, func(file string, _ entry) bool { return l.leavesOut(file) })
	if l.npm != nil {
		return l.source.linkModules(l.modules)
	}
	return nil
}

func (l *lab) setUpGo(ctx context.Context) (source string, err error) {
	goflags, err := goOutput(ctx, l.bench.temp, nil, "env", "GOFLAGS")
	if err != nil {
		return "", err
	}
	l.goflags = strings.TrimSpace(goflags + " -buildvcs=false")
	l.env = append(l.env, "GOFLAGS="+l.goflags)
	if !l.bench.sharedCache {
		l.cache.dir = filepath.Join(l.home, "gocache")
		l.env = append(l.env, "GOCACHE="+l.cache.dir)
	}
	return l.fetch(ctx, l.bench)
}

func (l *lab) setUpPython(ctx context.Context) (source string, err error) {
	source, l.venv, err = l.python.setUp(ctx, l)
	l.env = append(l.env, l.venv.env()...)
	return source, err
}

func (l *lab) setUpNpm(ctx context.Context) (source string, err error) {
	source, err = l.npm.setUp(ctx, l)
	l.modules = filepath.Join(source, "node_modules")
	l.env = append(l.env, nodeEnv...)
	return source, err
}

func (l *lab) close() {
	l.cache.trim()
	unlock(l.lock)
	_ = l.lock.Close()
}

func (l *lab) logf(format string, args ...any) {
	l.bench.logf("%s: %s", l.name, fmt.Sprintf(format, args...))
}

// A sandbox is a private copy of the subject, with its own temporary folder.
type sandbox struct {
	lab       *lab
	dir, temp string
	extraEnv  []string
	// binary, if set, is run in place of the naysay to measure.
	binary string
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
	return slices.Concat([]string{"GOWORK=" + gowork, "TMPDIR=" + s.temp, "TMP=" + s.temp}, s.lab.env, s.extraEnv)
}

// with returns the same copy, for commands that need more in their environment.
func (s sandbox) with(env ...string) sandbox {
	s.extraEnv = slices.Concat(s.extraEnv, env)
	return s
}

// withEmptyCache returns the same copy, with variable naming a folder of its own.
func (s sandbox) withEmptyCache(variable string) (sandbox, error) {
	dir := s.cacheFolder(variable)
	return s.with(variable + "=" + dir), emptyDir(dir)
}

func (s sandbox) cacheFolder(variable string) string { return s.dir + "." + strings.ToLower(variable) }

func (s sandbox) run(ctx context.Context, lim limits, args ...string) (exit, error) {
	return execute(ctx, s.dir, s.env(), s.log(), lim, args)
}

// succeed runs a command whose failure leaves nothing to measure.
func (s sandbox) succeed(ctx context.Context, args ...string) (exit, error) {
	e, err := s.run(ctx, limits{}, args...)
	if err == nil && !e.ok() {
		err = fmt.Errorf("%s %s: %v", filepath.Base(args[0]), args[1], e)
	}
	return e, err
}

// log is the file that holds the output of the last run.
func (s sandbox) log() string { return s.dir + ".log" }

// printHeading says what the figures below it were measured on.
func (s sandbox) printHeading(ctx context.Context, rounds int) error {
	program, flag := "go", "version"
	if s.lab.python != nil {
		program, flag = s.lab.venv.bin("python"), "--version"
	} else if s.lab.npm != nil {
		program, flag = "node", "--version"
	}
	toolchain, err := output(ctx, s.dir, s.env(), program, flag)
	if err == nil {
		s.lab.bench.printf("%s: %d rounds, %d workers, %d CPUs, %s", s.lab.name, rounds, s.lab.bench.jobs, runtime.NumCPU(), toolchain)
	}
	return err
}
