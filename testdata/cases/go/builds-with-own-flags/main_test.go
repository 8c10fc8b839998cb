package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestUsage(t *testing.T) {
	_, file, _, _ := runtime.Caller(0)
	binary := filepath.Join(t.TempDir(), "tool")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir, build.Env = filepath.Dir(file), append(os.Environ(), "GOFLAGS=-buildvcs=false")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if exec.Command(binary).Run() == nil {
		t.Fatal("accepted")
	}
}
