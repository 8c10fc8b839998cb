//go:build linux || darwin

package main

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestLimitsStopACommand(t *testing.T) {
	for want, lim := range map[string]limits{"time": {time: time.Millisecond}, "memory": {memory: 1}} {
		dir := t.TempDir()
		e, err := execute(t.Context(), dir, nil, filepath.Join(dir, "log"), lim, []string{"sleep", "600"})
		if err != nil || e.ok() || e.stopped != want {
			t.Errorf("%s limit: got %v, %v", want, e, err)
		}
	}
}

func TestNoChildOutlivesItsCommand(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	// The pipe ends only when the child that holds it is gone.
	ended := make(chan error)
	go func() {
		f, err := os.Open(pipe)
		if err == nil {
			_, _ = io.ReadAll(f)
			err = f.Close()
		}
		ended <- err
	}()
	e, err := execute(t.Context(), dir, nil, filepath.Join(dir, "log"), limits{}, []string{"sh", "-c", "exec 3>pipe; sleep 3600 &"})
	if err != nil || !e.ok() {
		t.Fatal(e, err)
	}
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
}
