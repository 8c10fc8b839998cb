package proc

import (
	"os"
	"time"
)

// A process is one row of the system's process table.
type process struct {
	pid, parent int
	// session is the session's id. On macOS, where ps does not print that, it is the process group's.
	session int
	state   byte
	// cpu includes the children that it has waited for.
	cpu    time.Duration
	memory int64
}

// busy reports whether a state letter means running, or waiting for a processor or a disk.
func busy(state byte) bool { return state == 'R' || state == 'D' || state == 'U' }

// tree returns the live processes that are in leader's session or carry mark
// in their environment, and all their descendants.
func tree(table []process, leader int, mark string) []process {
	children := map[int][]process{}
	var found []process
	for _, p := range table {
		switch {
		case p.state == 'Z' || p.pid == os.Getpid():
		case leader != 0 && (p.pid == leader || p.session == leader), mark != "" && marked(p.pid, mark):
			found = append(found, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// killTree kills the processes that tree finds. It first stops them, and looks again until no new one
// appears. Killing a parent at once would orphan any child that it had just started, which could then
// not be found.
func killTree(leader int, mark string) { killTreeIn(processes, leader, mark) }

func killTreeIn(processes func() []process, leader int, mark string) {
	frozen, unlisted := map[int]bool{}, false
	for grew := true; grew; {
		grew = false
		table := processes()
		unlisted = len(table) == 0
		for _, p := range tree(table, leader, mark) {
			if !frozen[p.pid] {
				frozen[p.pid], grew = true, true
				freeze(p.pid)
			}
		}
	}
	// If the processes cannot be listed, the leader's group is all that can be reached.
	if unlisted && leader != 0 {
		killGroup(leader)
		kill(leader)
	}
	for pid := range frozen {
		kill(pid)
	}
	// Their folders are about to be removed, so let them die first.
	for wait := time.Millisecond; wait < time.Second && anyAlive(frozen); wait *= 2 {
		time.Sleep(wait)
	}
}

func anyAlive(pids map[int]bool) bool {
	if len(pids) == 0 {
		return false
	}
	for _, p := range processes() {
		if pids[p.pid] && p.state != 'Z' {
			return true
		}
	}
	return false
}
