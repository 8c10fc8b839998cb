//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

func host() platform { return must(platformOf(built("0", runtime.GOOS, runtime.GOARCH))) }

// installed returns a node_modules folder in which naysay is a shell that takes its script as an argument.
func installed(t *testing.T, offered []platform) string {
	testtree.Long(t)
	modules := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "node_modules")
	r := release{version: version{npm: "1.2.3"}, platform: host(), binary: []byte("#!/bin/sh\nscript=$1; shift; eval \"$script\"\n")}
	for name, content := range map[string][]byte{
		"naysay": r.npmLauncher(offered).content, host().npmName(): r.npmBinary().content, "@babel/parser": r.npmPackage("parser", map[string]any{}).content,
	} {
		check(os.MkdirAll(filepath.Join(modules, name), 0o755))
		tar := exec.Command("tar", "-xzf", "-", "--strip-components=1", "-C", filepath.Join(modules, name))
		tar.Stdin = bytes.NewReader(content)
		check(tar.Run())
	}
	return modules
}

func launch(t *testing.T, modules string, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join(modules, "naysay", "launcher.cjs"), args...)
}

func TestTheLauncherPassesOnArgumentsStreamsAndStatus(t *testing.T) {
	modules := installed(t, platforms)
	command := launch(t, modules, `cat; printf '[%s]' "$@" "$`+finder.ParserVariable+`" >&2; exit 42`, "", "--version", "a $b")
	input := strings.Repeat("\x00\xff\r\n", 1<<16)
	var stdout, stderr strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	err := command.Run()
	if want := "[][--version][a $b][" + modules + "/@babel/parser]"; command.ProcessState.ExitCode() != 42 || stdout.String() != input || stderr.String() != want {
		t.Errorf("%v, with %d of %d bytes and %q; want %q", err, stdout.Len(), len(input), &stderr, want)
	}
}

func TestTheLauncherPassesOnSignals(t *testing.T) {
	modules := installed(t, platforms)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2} {
		command := launch(t, modules, fmt.Sprintf("trap 'exit 3' %d; echo ready; for _ in $(seq 600); do sleep 0.05; done", signal))
		stdout := bufio.NewReader(must(command.StdoutPipe()))
		check(command.Start())
		must(stdout.ReadString('\n'))
		check(command.Process.Signal(signal))
		if err := command.Wait(); command.ProcessState.ExitCode() != 3 {
			t.Errorf("%v: got %v, want the handler's status", signal, err)
		}
	}
}

func TestTheLauncherDiesAsTheProgramDoes(t *testing.T) {
	modules := installed(t, platforms)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGPIPE} {
		if signal == syscall.SIGPIPE && exec.Command("node", "-e", "process.execve.name").Run() == nil {
			continue // The program replaces this Node, which ignores SIGPIPE. Go undoes that, but a shell cannot.
		}
		command := launch(t, modules, fmt.Sprintf("kill -%d $$", signal))
		if err := command.Run(); command.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal {
			t.Errorf("%v: got %v", signal, err)
		}
	}
}

func TestTheLauncherNamesWhatIsWrong(t *testing.T) {
	refuses := func(modules, want string) {
		t.Helper()
		command := launch(t, modules)
		var stderr strings.Builder
		command.Stderr = &stderr
		if stdout, err := command.Output(); command.ProcessState.ExitCode() != 3 || len(stdout) > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("got %v, %q and %q; want %q", err, stdout, &stderr, want)
		}
	}
	refuses(installed(t, nil), "has no program for "+host().os)
	modules := installed(t, platforms)
	binary := filepath.Join(modules, host().npmName())
	check(os.Chmod(binary+"/bin/naysay", 0o644))
	refuses(modules, "cannot start the program: EACCES")
	check(os.WriteFile(binary+"/package.json", []byte(`{"version": "1.0.0"}`), 0o644))
	refuses(modules, "has version 1.0.0, not 1.2.3")
	check(os.RemoveAll(binary))
	refuses(modules, host().npmName()+", which holds the program, is not installed")
}
