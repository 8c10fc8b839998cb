//go:build linux

package launcher

import (
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/supervisor"
)

// A server is the launcher's own end.
type server struct {
	supervisor supervisor.Supervisor
	// view is nil without namespaces.
	view *view
	// starts go to the confined thread, and started tells the reaper that there is a child again.
	starts  chan *command
	started chan struct{}

	mu      sync.Mutex // guards what follows
	replies *gob.Encoder
	// children has the processes whose end naysay waits for.
	children map[int]bool
}

// Main is the launcher. It returns when naysay has closed it, or has died.
func Main() {
	for _, fd := range []int{messagesDescriptor, filesDescriptor} {
		unix.CloseOnExec(fd)
		_ = unix.SetNonblock(fd, false)
	}
	messages := os.NewFile(messagesDescriptor, "naysay")
	s := &server{replies: gob.NewEncoder(messages), children: map[int]bool{}, starts: make(chan *command), started: make(chan struct{}, 1)}
	requests := gob.NewDecoder(messages)
	var setup Setup
	if requests.Decode(&setup) != nil {
		return
	}
	if err := s.setUp(setup); err != nil {
		s.send(message{Failure: err.Error()})
		return
	}
	s.send(message{Layers: s.supervisor.Layers})
	go s.reap()
	s.takeOverCollection()
	defer killAll()
	for {
		var r request
		switch err := requests.Decode(&r); {
		case err != nil:
			return
		case r.Start != nil:
			s.starts <- r.Start
		case r.EndTrial:
			s.send(message{Activity: s.supervisor.EndTrial(r.Undo)})
		default:
			var m message
			if err := s.supervisor.ResetLayers(s.view.reset); err != nil {
				m.Failure = err.Error()
			}
			s.send(m)
		}
	}
}

// send ignores errors: if naysay is gone, the next request is an end of file.
func (s *server) send(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.replies.Encode(m)
}

func (s *server) setUp(setup Setup) (err error) {
	sup := &s.supervisor
	sup.Policy, sup.Outside = setup.Policy, os.Getppid()
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("adopting orphans: %w", err)
	}
	landlock := 0
	if setup.Mode == mutant.Namespaces {
		if s.view, err = newView(setup.Policy, setup.Work); err != nil {
			return err
		}
		sup.ReadOnly, sup.Layers, sup.OwnNetwork = true, s.view.paths(), !setup.Connect.NeedNetwork()
		if sup.OwnNetwork {
			err = raiseLoopback(setup.Hardware)
		}
	} else {
		landlock, err = landlockVersion(setup.NewestLandlock)
		sup.MovesFiles = landlock < landlockMoves
	}
	if err != nil {
		return err
	}
	confined := make(chan error)
	go s.startAll(landlock, confined)
	return <-confined
}

// startAll confines its thread, and then starts processes from it. The thread is never unlocked, so Go's
// runtime neither reuses it nor makes other threads from it.
func (s *server) startAll(landlock int, confined chan<- error) {
	runtime.LockOSThread()
	listener := make(chan int)
	go func() {
		err := s.supervisor.Serve(<-listener)
		fmt.Fprintln(os.Stderr, "supervising system calls:", err)
		killAll()
		os.Exit(1)
	}()
	fd, err := s.confine(landlock)
	if confined <- err; err != nil {
		return
	}
	listener <- fd
	for c := range s.starts {
		s.start(c)
	}
}

func (s *server) confine(landlock int) (listener int, err error) {
	if err := dropPowers(); err != nil {
		return 0, fmt.Errorf("dropping capabilities: %w", err)
	}
	if landlock > 0 {
		if err := restrictWrites(s.supervisor.Policy, landlock); err != nil {
			return 0, err
		}
	}
	if listener, err = supervisor.Install(s.supervisor.Observe); err != nil {
		return 0, fmt.Errorf("seccomp: %w", err)
	}
	return listener, nil
}

func (s *server) start(c *command) {
	files, err := receiveFiles()
	s.mu.Lock() // so that the reaper finds the child listed, and reports its end after its start
	defer s.mu.Unlock()
	var m message
	if err == nil {
		s.supervisor.ExpectStart()
		m.Pid, err = syscall.ForkExec(c.Path, c.Args, &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Files: files, Sys: &syscall.SysProcAttr{Setsid: true, Pdeathsig: c.Orphaned}})
	}
	for _, fd := range files {
		unix.Close(int(fd))
	}
	if err != nil && !errors.As(err, &m.Errno) {
		m.Failure = err.Error()
	}
	if err == nil {
		s.children[m.Pid] = true
	}
	_ = s.replies.Encode(m)
	select {
	case s.started <- struct{}{}:
	default:
	}
}

// takeOverCollection makes garbage collection run only between the starts of processes. A start holds one of Go's
// processors, and cannot be interrupted, until the supervisor has answered the child's execve. A collection at that
// moment would stop the supervisor, and then wait for the start for ever.
func (s *server) takeOverCollection() {
	runtime.GOMAXPROCS(2)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(math.MaxInt64)
	go func() {
		const garbage = 8 << 20
		allocated, collected := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}, uint64(0)
		for range time.Tick(200 * time.Millisecond) {
			s.mu.Lock()
			if metrics.Read(allocated); allocated[0].Value.Uint64() > collected+garbage {
				runtime.GC()
				collected = allocated[0].Value.Uint64()
			}
			s.mu.Unlock()
		}
	}()
}

func receiveFiles() (files []uintptr, err error) {
	const most = 16
	control := make([]byte, unix.CmsgSpace(4*most))
	_, n, _, _, err := unix.Recvmsg(filesDescriptor, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	for _, m := range messages {
		fds, _ := unix.ParseUnixRights(&m)
		for _, fd := range fds {
			files = append(files, uintptr(fd))
		}
	}
	return files, err
}

// reap waits for all children, adopted ones included, and tells naysay of those that it asked for.
func (s *server) reap() {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if err == syscall.ECHILD {
			<-s.started
		}
		s.mu.Lock()
		if s.children[pid] {
			delete(s.children, pid)
			_ = s.replies.Encode(message{Ended: true, Pid: pid, Status: status})
		}
		s.mu.Unlock()
	}
}

// killAll kills all descendants, and waits until they are gone, but not for ever.
func killAll() {
	for wait := time.Millisecond; wait < 2*time.Second; wait *= 2 {
		if unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == unix.ECHILD {
			return
		}
		for _, pid := range supervisor.Descendants() {
			_ = unix.Kill(pid, unix.SIGKILL) // it may have ended
		}
		time.Sleep(wait)
	}
}
