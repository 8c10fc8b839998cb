//go:build linux && !amd64

package proc

// epollWait is the number of no call: newer architectures have only epoll_pwait.
const epollWait = 1 << 32
