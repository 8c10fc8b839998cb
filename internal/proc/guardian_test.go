//go:build linux || darwin

package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// startHolder starts a shell whose child sleeps with a pipe open. The pipe ends once both are dead.
func startHolder(t *testing.T, cmd *exec.Cmd) io.Reader {
	t.Helper()
	r, w, err := os.Pipe()
	if cmd.Stdout, cmd.SysProcAttr = w, detached(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Close()
	t.Cleanup(func() { r.Close(); _ = cmd.Wait() })
	output := bufio.NewReader(r)
	if line, err := output.ReadString('\n'); line != "started\n" {
		t.Fatalf("%q: %v", line, err)
	}
	return output
}

const holder = "(sleep 120; echo survived) & echo started; wait"

func expectNoSurvivor(t *testing.T, output io.Reader) {
	t.Helper()
	if rest, err := io.ReadAll(output); len(rest) > 0 || err != nil {
		t.Errorf("%q: %v", rest, err)
	}
}

func TestATreeIsKilledEvenIfProcessesCannotBeListed(t *testing.T) {
	cmd := exec.Command("sh", "-c", holder)
	output := startHolder(t, cmd)
	killTreeIn(func() []process { return nil }, cmd.Process.Pid, "")
	expectNoSurvivor(t, output)
}

func TestTheGuardianKillsWhatAKilledNaysayLeaves(t *testing.T) {
	if os.Getenv("BE_NAYSAY") != "" {
		family := NewFamily()
		guard(family.mark)
		cmd, _ := family.command(Command{Args: []string{"sh", "-c", holder}})
		cmd.Stdout, cmd.SysProcAttr = os.Stdout, detached()
		fmt.Println(cmd.Run())
		return
	}
	naysay := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	naysay.Env = append(os.Environ(), "BE_NAYSAY=1")
	output := startHolder(t, naysay)
	kill(naysay.Process.Pid)
	expectNoSurvivor(t, output)
}
