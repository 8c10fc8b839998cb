//go:build linux

package supervisor

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/mutant"
)

// kill decides on kill(2), whose target may also be a process group, or every process.
func (s *Supervisor) kill(c caller) answer {
	switch target := c.number(0); {
	case target > 0:
		return s.signalOne(c)
	case target == 0 || !c.shares("pid"):
		return goOn // a trial's own group is in a session of its own
	case target == -1:
		return s.refuseSignal("every process")
	default:
		for _, pid := range allProcesses() {
			if p, _ := readProcess(pid); p.group == -target && isOutsider(pid) {
				return s.refuseSignal(fmt.Sprintf("process group %d (%s)", -target, p.name))
			}
		}
		return goOn
	}
}

// signalOne decides on a call whose first argument is a process or a thread.
func (s *Supervisor) signalOne(c caller) answer {
	if !c.shares("pid") {
		return goOn // in a PID namespace of its own, it can name only processes that a trial started
	}
	return s.signal(c.number(0))
}

func (s *Supervisor) signalByDescriptor(c caller) answer {
	info, _ := os.ReadFile(c.proc("fdinfo/" + strconv.Itoa(c.number(0))))
	_, rest, isPidfd := strings.Cut(string(info), "\nPid:\t")
	if !isPidfd {
		rest = strings.TrimPrefix(c.descriptor(c.number(0)), "/proc/") // an open /proc/PID will do too
	}
	digits, _, _ := strings.Cut(rest, "\n")
	pid, _ := strconv.Atoi(digits)
	return s.signal(pid)
}

func (s *Supervisor) signal(pid int) answer {
	if pid <= 0 || !isOutsider(pid) {
		return goOn
	}
	p, _ := readProcess(pid)
	return s.refuseSignal(fmt.Sprintf("process %d (%s)", pid, p.name))
}

func (s *Supervisor) refuseSignal(target string) answer {
	s.record(mutant.Blocked{Action: mutant.Signal, Target: target})
	return fail(unix.EPERM)
}
