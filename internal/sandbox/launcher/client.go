//go:build linux

package launcher

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// A Client is naysay's end of a launcher.
type Client struct {
	// Layers has the folders whose changes go to a throwaway layer.
	Layers policy.Paths

	process         *exec.Cmd
	complaints      bytes.Buffer
	messages, files *os.File
	// replies is closed when the launcher has ended.
	replies chan reply

	asking   sync.Mutex // held from a request to its reply
	requests *gob.Encoder
}

// A reply to a request to start a process comes with a channel for that process's end.
type reply struct {
	message
	ended chan syscall.WaitStatus
}

// ErrEnded says that a launcher ended before it was closed.
var ErrEnded = errors.New("the sandbox's own process has ended")

// Start starts a launcher, and waits until its sandbox is set up. args must make naysay call [Main].
func Start(args []string, setup Setup) (c *Client, err error) {
	setup.Hardware = hardwareAddress()
	for _, attributes := range waysToStart(setup) {
		if c, err = startProcess(args, attributes); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	go c.listen()
	ready, err := c.ask(setup, nil)
	if err != nil {
		c.Close()
		return nil, errors.Join(err, c.complaint())
	}
	c.Layers = ready.Layers
	return c, nil
}

func (c *Client) complaint() error {
	if c.complaints.Len() == 0 {
		return nil
	}
	return errors.New(proc.Clip(c.complaints.String(), 300))
}

func startProcess(args []string, attributes *syscall.SysProcAttr) (*Client, error) {
	c := &Client{replies: make(chan reply, 1)}
	c.process = &exec.Cmd{Path: "/proc/self/exe", Args: args, Dir: "/", Stderr: &c.complaints, SysProcAttr: attributes}
	for _, ours := range []**os.File{&c.messages, &c.files} {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
		if err != nil {
			return nil, err
		}
		theirs := os.NewFile(uintptr(ends[1]), "launcher")
		defer theirs.Close()
		*ours, c.process.ExtraFiles = os.NewFile(uintptr(ends[0]), "launcher"), append(c.process.ExtraFiles, theirs)
	}
	if err := c.process.Start(); err != nil {
		return nil, errors.Join(errors.Unwrap(err), c.messages.Close(), c.files.Close())
	}
	c.requests = gob.NewEncoder(c.messages)
	return c, nil
}

// listen passes on the launcher's messages. A process's end always comes after the reply that names it.
func (c *Client) listen() {
	running := map[int]chan syscall.WaitStatus{}
	for messages := gob.NewDecoder(c.messages); ; {
		var r reply
		if messages.Decode(&r.message) != nil {
			break
		}
		if r.Ended {
			running[r.Pid] <- r.Status
			delete(running, r.Pid)
			continue
		}
		if r.Pid != 0 {
			r.ended = make(chan syscall.WaitStatus, 1)
			running[r.Pid] = r.ended
		}
		c.replies <- r
	}
	_ = c.process.Wait() // it has no status to tell
	for _, ended := range running {
		ended <- syscall.WaitStatus(syscall.SIGKILL)
	}
	close(c.replies)
}

func (c *Client) ask(question any, files []int) (reply, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if len(files) > 0 && c.sendFiles(files) != nil || c.requests.Encode(question) != nil {
		return reply{}, ErrEnded
	}
	r, open := <-c.replies
	switch {
	case !open:
		return r, ErrEnded
	case r.Failure != "":
		return r, errors.New(r.Failure)
	}
	return r, nil
}

func (c *Client) sendFiles(files []int) error {
	raw, err := c.files.SyscallConn()
	if err != nil {
		return err
	}
	return errors.Join(raw.Control(func(fd uintptr) {
		err = unix.Sendmsg(int(fd), []byte{0}, unix.UnixRights(files...), nil, unix.MSG_NOSIGNAL)
	}), err)
}

// Launch is a [proc.Starter].
func (c *Client) Launch(cmd *exec.Cmd) (*proc.Process, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if _, err := os.Stat(cmd.Dir); cmd.Dir != "" && err != nil {
		return nil, &fs.PathError{Op: "chdir", Path: cmd.Dir, Err: errors.Unwrap(err)}
	}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	var files []int
	for _, stream := range []any{cmd.Stdin, cmd.Stdout, cmd.Stderr} {
		file, given := stream.(*os.File)
		if !given {
			file = null
		}
		files = append(files, int(file.Fd()))
	}
	for _, file := range cmd.ExtraFiles {
		files = append(files, int(file.Fd()))
	}
	r, err := c.ask(request{Start: &command{Path: cmd.Path, Dir: cmd.Dir, Args: cmd.Args, Env: cmd.Environ(), Orphaned: cmd.SysProcAttr.Pdeathsig}}, files)
	switch {
	case err != nil:
		return nil, err
	case r.Errno != 0:
		return nil, &fs.PathError{Op: "fork/exec", Path: cmd.Path, Err: r.Errno}
	}
	// Package proc has already killed the process's session by the time that it calls Kill.
	return &proc.Process{Pid: r.Pid, Wait: func() syscall.WaitStatus { return <-r.ended }, Kill: func() {}}, nil
}

// Reset empties the throwaway layers.
func (c *Client) Reset() error {
	if len(c.Layers) == 0 {
		return nil
	}
	if _, err := c.ask(request{Reset: true}, nil); err != nil {
		return fmt.Errorf("discarding a trial's changes: %w", err)
	}
	return nil
}

// EndTrial returns what has happened since it was last called.
func (c *Client) EndTrial(undo bool) (policy.Activity, error) {
	r, err := c.ask(request{EndTrial: true, Undo: undo}, nil)
	return r.Activity, err
}

// Close has the launcher kill what is left and end, and waits for that.
func (c *Client) Close() {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.messages.Close()
	c.files.Close()
	for range c.replies {
	}
}
