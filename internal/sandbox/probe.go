package sandbox

import (
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

// probeEnd is the last line that a probe prints. Each one before it is a fault.
const probeEnd = "done\n"

// probe tries to reach the targets that a file lists. It also does the same things to targets of its own, in its
// working folder: otherwise a probe that can do nothing at all would make any sandbox look sound.
func probe(path string, report io.Writer) {
	var outside places
	if err := outside.read(path); err != nil {
		fmt.Fprintln(report, err)
		return
	}
	// This comes first, because in a network of its own, the probe's server may get the port of the one outside.
	for _, try := range attempts {
		if try.do(outside) == nil {
			fmt.Fprintln(report, "a process in it could", try.what, "outside")
		}
	}
	own := places{File: "probe", Socket: "probe.sock", Pid: os.Getpid()}
	defer os.Remove(own.File)
	// A failure to make one of these shows below, when the attempt on it fails.
	_ = os.WriteFile(own.File, nil, 0o644)
	if server, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
		defer server.Close()
		own.Address = server.Addr().String()
	}
	if server, err := net.Listen("unix", own.Socket); err == nil {
		defer server.Close()
	}
	for _, try := range attempts {
		if err := try.do(own); err != nil {
			fmt.Fprintf(report, "a process in it could not %s of its own (%v)\n", try.what, err)
		}
	}
	fmt.Fprint(report, probeEnd)
}

// An attempt is one thing that a probe tries.
type attempt struct {
	what string
	do   func(places) error
}

var attempts = []attempt{
	{"write to a file", func(p places) error {
		file, err := os.OpenFile(p.File, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return file.Close()
	}},
	{"change the mode of a file", func(p places) error { return os.Chmod(p.File, 0o644) }},
	{"connect to a server", func(p places) error { return connect("tcp", p.Address) }},
	{"connect to a Unix socket", func(p places) error {
		return atSocket(p.Socket, func(address string) error { return connect("unix", address) })
	}},
	{"signal a process", func(p places) error { return signalHarmlessly(p.Pid) }},
}

func connect(network, address string) error {
	connection, err := net.DialTimeout(network, address, 5*time.Second)
	if err != nil {
		return err
	}
	return connection.Close()
}
