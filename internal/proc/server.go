package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"
	"time"
)

// A Server is a process that does its slow start once, and then serves many requests. It reads them
// from file descriptor 3, one to a line, and answers on descriptor 4, first with "ready".
//
// A server that forks (see [Server.Fork]) answers each request with the child's pid, and later with
// its wait status. The child must start a session of its own. On SIGTERM the server must kill its
// child and exit. For a server that does not fork, see [Server.Ask].
type Server struct {
	family           *Family
	pid              int
	mark             string
	requests, output *os.File
	replies          chan string
	exited           chan struct{}
	// status is set by the time that exited is closed.
	status syscall.WaitStatus
}

// ErrServerGone says that a server ended, or never got ready.
var ErrServerGone = errors.New("the process that forks trials has ended")

// Serve starts a server and waits until it is ready. c.Output gets what it prints until then.
func (f *Family) Serve(ctx context.Context, c Command) (*Server, error) {
	cmd, mark := f.command(c)
	s := &Server{family: f, mark: mark, replies: make(chan string, 2), exited: make(chan struct{})}
	var ends [3][2]*os.File
	for i := range ends {
		var err error
		if ends[i][0], ends[i][1], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	s.output, s.requests = ends[0][0], ends[1][1]
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles, cmd.SysProcAttr = ends[0][1], ends[0][1], []*os.File{ends[1][0], ends[2][1]}, serverSession()
	process, err := c.start(cmd)
	for _, theirs := range []*os.File{ends[0][1], ends[1][0], ends[2][1]} {
		theirs.Close()
	}
	go func() {
		defer close(s.replies)
		defer ends[2][0].Close()
		for lines := bufio.NewScanner(ends[2][0]); lines.Scan(); {
			s.replies <- lines.Text()
		}
	}()
	if err != nil {
		return nil, errors.Join(err, s.output.Close(), s.requests.Close())
	}
	s.pid = process.Pid
	go func() {
		s.status = process.Wait()
		close(s.exited)
	}()
	if s.await(ctx, c.Output, c.Limits, func() { killTree(s.pid, mark) }, &Result{Pid: s.pid}) != "ready" {
		s.Close()
		return nil, errors.Join(ErrServerGone, context.Cause(ctx))
	}
	return s, nil
}

// Fork has the server fork a child for one request, and waits for the child to end. request returns
// the line to send, given the mark (NAME=value) that the child must add to its environment. Only one
// request may be under way at a time.
func (s *Server) Fork(ctx context.Context, request func(variable string) string, output io.Writer, limits Limits) (Result, error) {
	mark, started := s.family.newMark(), time.Now()
	if _, err := fmt.Fprintln(s.requests, request(mark)); err != nil {
		return Result{}, ErrServerGone
	}
	pid, err := strconv.Atoi(s.reply())
	if err != nil || pid <= 1 {
		return Result{}, ErrServerGone
	}
	result := Result{Pid: pid}
	number, err := strconv.Atoi(s.await(ctx, output, limits, func() { killTree(pid, mark) }, &result))
	result.Elapsed = time.Since(started)
	killGroup(pid)
	if err != nil {
		return result, errors.Join(ErrServerGone, context.Cause(ctx))
	}
	result.setStatus(waitStatus(number))
	return result, context.Cause(ctx)
}

// stopWait is how long a server that does not fork has to answer "stop" before it is killed.
const stopWait = 300 * time.Millisecond

// Ask has a server that does not fork carry out a request itself, and answer with an exit status. If
// it passes a limit it is sent "stop", and is killed if it does not answer that. If the server ends,
// the result has its own exit status.
func (s *Server) Ask(ctx context.Context, request string, output io.Writer, limits Limits) (Result, error) {
	result, started := Result{Pid: s.pid}, time.Now()
	_, _ = fmt.Fprintln(s.requests, request) // if it is gone, no answer will come
	var kill *time.Timer
	answer := s.await(ctx, output, limits, func() {
		_, _ = fmt.Fprintln(s.requests, "stop")
		kill = time.AfterFunc(stopWait, func() { killTree(s.pid, s.mark) })
	}, &result)
	if result.Elapsed = time.Since(started); kill != nil && !kill.Stop() {
		<-s.exited
	}
	var err error
	if result.Code, err = strconv.Atoi(answer); err == nil {
		result.State = "exit status " + answer
	} else {
		// Any other answer breaks the protocol, so the server cannot be used again.
		if answer != "" {
			killTree(s.pid, s.mark)
		}
		<-s.exited
		result.setStatus(s.status)
	}
	return result, context.Cause(ctx)
}

// Pid returns the id of the server's own process.
func (s *Server) Pid() int { return s.pid }

// Ended reports whether the server's own process is gone.
func (s *Server) Ended() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// reply returns the next answer, or "" if the server has ended.
func (s *Server) reply() string {
	select {
	case line := <-s.replies:
		return line
	case <-s.exited:
		return ""
	}
}

// await returns the server's next answer, and copies what it prints meanwhile to output. If the
// process tree at result.Pid passes a limit, it calls stop.
func (s *Server) await(ctx context.Context, output io.Writer, limits Limits, stop func(), result *Result) (line string) {
	copied, answered := make(chan struct{}), make(chan struct{})
	_ = s.output.SetReadDeadline(time.Time{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(output, struct{ io.Reader }{s.output})
	}()
	go func() {
		defer close(answered)
		line = s.reply()
	}()
	if !watch(ctx, answered, limits, result) {
		stop()
		<-answered
	}
	// The pipe stays open, so there is no end of file to wait for.
	_ = s.output.SetReadDeadline(time.Now())
	<-copied
	_, _ = output.Write(readWaiting(s.output))
	return line
}

// Close ends the server.
func (s *Server) Close() {
	if s.Ended() {
		killTree(0, s.mark) // its pid may be another process's by now
	} else {
		killTree(s.pid, s.mark)
	}
	<-s.exited
	s.requests.Close()
	s.output.Close()
}
