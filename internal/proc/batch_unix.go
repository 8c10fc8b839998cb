//go:build linux || darwin

package proc

import (
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A batcher reads a pipe every few milliseconds, without Go's poller. The poller would wake up for
// each small write, which costs as much as a Python program needs to produce a line.
type batcher struct {
	mu sync.Mutex
	// fd does not block, and is -1 once it is closed.
	fd int
}

// batched returns a reader that replaces pipe. The caller must close it, and not the pipe.
func batched(pipe *os.File) io.ReadCloser {
	b := &batcher{fd: -1}
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { b.fd, _ = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	}
	if b.fd < 0 {
		return pipe
	}
	pipe.Close()
	return b
}

func (b *batcher) Read(into []byte) (int, error) {
	for ; ; time.Sleep(2 * time.Millisecond) {
		b.mu.Lock()
		n, err := unix.Read(b.fd, into)
		b.mu.Unlock()
		if n > 0 {
			return n, nil
		}
		if err != unix.EAGAIN && err != unix.EINTR {
			return 0, io.EOF
		}
	}
}

func (b *batcher) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	fd := b.fd
	b.fd = -1
	return unix.Close(fd)
}
