package sandbox

import (
	"context"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// newPolicy turns the options into the policy that all boxes share.
func (s *Sandbox) newPolicy() (policy.Policy, error) {
	p := policy.Policy{
		Scratch: s.Scratch, Project: s.Project, Claims: policy.Claims(filepath.Join(s.Dir, "made")),
		Temporary: existing("/tmp", "/var/tmp", "/dev/shm"), Caches: existing(goCache()), Write: existing(s.Writable...),
		Internal: existing(s.Writable...), Observe: s.Observe,
	}
	if real := existing(s.Project); len(real) > 0 {
		p.Project = real[0]
	}
	for _, name := range personalVariables {
		p.Personal = append(p.Personal, existing(os.Getenv(name))...)
	}
	for _, entry := range s.Write {
		p.Write = append(p.Write, existing(s.expand(entry))...)
	}
	for _, entry := range s.Connect {
		if err := s.addPeer(&p.Connect, entry); err != nil {
			return p, mutant.Invalidf(mutant.ToolFailed, "[sandbox] connect has %q: %v", entry, err).WithHint("correct that entry of naysay.toml, or give the host's address")
		}
	}
	return p, s.Scratch.MkdirAll(string(p.Claims))
}

// existing returns the real paths of those absolute paths that exist.
func existing(paths ...string) (real policy.Paths) {
	for _, path := range paths {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) && !slices.Contains(real, resolved) {
			real = append(real, resolved)
		}
	}
	return real
}

// lookupTime bounds the look-up of one host's name.
const lookupTime = 10 * time.Second

func (s *Sandbox) addPeer(peers *policy.Peers, entry string) error {
	if strings.HasPrefix(entry, "@") {
		peers.Abstract = append(peers.Abstract, entry)
		return nil
	}
	if policy.IsSocket(entry) {
		// The socket may not exist yet, or may be a link to the real one.
		path := s.expand(entry)
		for _, dir := range existing(filepath.Dir(path)) {
			peers.Sockets = slices.Concat(peers.Sockets, existing(path), []string{filepath.Join(dir, filepath.Base(path))})
		}
		return nil
	}
	host, port, err := policy.SplitPeer(entry)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTime)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	_, notLiteral := netip.ParseAddr(host)
	for _, a := range addresses {
		peers.Addresses = append(peers.Addresses, netip.AddrPortFrom(a.Unmap().WithZone(""), port))
		peers.Names = peers.Names || notLiteral != nil && !a.Unmap().IsLoopback()
	}
	return err
}

// expand returns the absolute form of a path in the config.
func (s *Sandbox) expand(entry string) string {
	if rest, ok := strings.CutPrefix(entry+"/", "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	return fspath.From(s.Root, entry)
}

// shorten writes the paths of something blocked as the config would, so that they hold on another machine.
func (s *Sandbox) shorten(b mutant.Blocked) mutant.Blocked {
	for _, path := range []*string{&b.Target, &b.Allow} {
		home := existing(os.Getenv("HOME")).Holder(*path)
		switch {
		case !filepath.IsAbs(*path):
		case fspath.Within(s.Root, *path) && b.Action == mutant.Connect:
			*path = "./" + fspath.Relative(s.Root, *path)
		case fspath.Within(s.Root, *path):
			*path = fspath.Relative(s.Root, *path)
		case fspath.Within(string(s.Scratch), *path):
			b.Allow = "" // it has another name in every run
		case home != "" && home != "/":
			*path = "~" + (*path)[len(home):]
		}
		*path = strings.ToValidUTF8(*path, "\uFFFD")
	}
	return b
}
