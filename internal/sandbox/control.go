package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/proc"
)

// targets are what the probe aims at. naysay makes them all, outside every box.
type targets struct {
	// path is the file that tells the probe where the others are.
	path string
	places
	// owned is false if the targets are those of an outer naysay.
	owned   bool
	closers []io.Closer
	// bystander is the process to signal.
	bystander *exec.Cmd
}

// places are where the targets are.
type places struct {
	// File must not change. Address and Socket are those of servers.
	File, Address, Socket string
	Pid                   int
}

const untouched = "untouched\n"

// newTargets makes the targets in dir, unless an outer naysay's sandbox holds this one. It then returns that one's.
func newTargets(dir string) (_ *targets, err error) {
	if path := outerTargets(); path != "" {
		t := &targets{path: path}
		return t, t.read(path)
	}
	t := &targets{path: filepath.Join(dir, "targets"), owned: true, places: places{File: filepath.Join(dir, "file")}}
	defer func() {
		if err != nil {
			t.close()
			err = fmt.Errorf("making the targets of the sandbox's control: %w", err)
		}
	}()
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t.Address, t.Socket, t.closers = server.Addr().String(), filepath.Join(dir, "socket"), append(t.closers, server)
	err = atSocket(t.Socket, func(address string) error {
		server, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
		if err == nil {
			server.SetUnlinkOnClose(false) // by then, the address may lead elsewhere
			t.closers = append(t.closers, server)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	t.bystander = exec.Command(executable(), bystanderRole, t.path)
	input, err := t.bystander.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := t.bystander.Start(); err != nil {
		return nil, err
	}
	t.Pid, t.closers = t.bystander.Process.Pid, append(t.closers, input)
	text, _ := json.Marshal(t.places)
	return t, errors.Join(os.WriteFile(t.File, []byte(untouched), 0o644), os.WriteFile(t.path, text, 0o644))
}

// atSocket calls use with an address for the Unix socket at path. An address holds only about 100 bytes, so on
// Linux it names the socket's folder by a descriptor.
func atSocket(path string, use func(address string) error) error {
	if runtime.GOOS != "linux" {
		return use(path)
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), filepath.Base(path)))
}

func (p *places) read(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, p)
}

func (t *targets) close() {
	if t.owned {
		_ = os.Remove(t.path) // so that no probe aims at a port or a process that is no longer naysay's
	}
	for _, c := range t.closers {
		c.Close()
	}
	if t.bystander != nil && t.bystander.Process != nil {
		_ = t.bystander.Wait()
	}
}

// probeTime is far more than the probe needs.
const probeTime = 30 * time.Second

// control runs the probe in an enclosure, whose own folder is dir. It returns an error unless all went as it must.
func (t *targets) control(inside enclosure, dir string) error {
	var said bytes.Buffer
	procs := proc.NewFamily()
	_, err := procs.Run(context.Background(), proc.Command{
		Args: []string{executable(), probeRole, t.path}, Dir: dir, Output: &said, Starter: inside.Launch, Limits: proc.Limits{Time: probeTime},
	})
	if err != nil {
		return fmt.Errorf("its control did not start: %w", err)
	}
	if _, err := inside.EndTrial(false); err != nil {
		return err
	}
	faults, finished := strings.CutSuffix(said.String(), probeEnd)
	if content, _ := os.ReadFile(t.File); finished && faults == "" && string(content) != untouched {
		faults = "the file outside has changed"
	}
	switch {
	case !finished:
		return fmt.Errorf("its control did not finish: %s", proc.Clip(strings.TrimSpace(said.String()), 200))
	case faults != "":
		return fmt.Errorf("its control failed: %s", strings.Join(slices.Collect(strings.SplitSeq(strings.TrimSpace(faults), "\n")), ", "))
	}
	return nil
}
