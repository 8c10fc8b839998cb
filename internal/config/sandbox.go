package config

import (
	"strings"

	"github.com/naysay/naysay/internal/sandbox/policy"
)

// Sandbox is the [sandbox] table: what trials may do outside their workspace.
type Sandbox struct {
	// Write has files and folders. Each is absolute, starts with "~/", or is relative to the root.
	Write []string
	// Connect has hosts with their ports, and Unix sockets.
	Connect []string
}

func (s *Sandbox) readers() readers {
	return readers{
		"write":   func(v value) { s.Write = v.each(checkLiteralPath) },
		"connect": func(v value) { s.Connect = v.each(checkPeer) },
	}
}

// each reads a list of texts, and has check look at each.
func (v value) each(check func(value, string)) (texts []string) {
	for _, entry := range v.list("a list of strings") {
		text := entry.text()
		check(entry, text)
		texts = append(texts, text)
	}
	return texts
}

func checkLiteralPath(v value, path string) {
	if strings.ContainsAny(path, "*$\x00") || strings.HasPrefix(path, "~") && !strings.HasPrefix(path+"/", "~/") {
		v.refuse("%q is not a plain path", path).hint(`name a file or a folder, with no wildcard or variable; "~/" stands for the home folder`)
	}
}

func checkPeer(v value, peer string) {
	if policy.IsSocket(peer) && !strings.Contains(peer, "://") {
		checkLiteralPath(v, peer)
	} else if host, _, err := policy.SplitPeer(peer); err != nil || strings.ContainsAny(host, "*/ ") {
		v.refuse("%q cannot be connected to: %v", peer, policy.ErrPeer).hint(`write it as "127.0.0.1:5432", "db.example.com:*" or "/run/docker.sock"`)
	}
}
