//go:build linux

package launcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/sandbox/policy"
)

// A view is the launcher's own set of mounts. From the bottom up:
//
//  1. The machine's mounts, read-only.
//  2. Layers: an overlay on each folder that ordinary tests write to. It looks the same, and takes any change,
//     but keeps the change in a folder of naysay's.
//  3. The real folders that trials may write to, and the sockets that they may use, mounted again on top.
type view struct {
	policy.Policy
	// work is the folder for the layers' changes. hidden reaches it by a mount that lies under the layers, so
	// that it stays where it is while a layer is replaced.
	work, hidden string
	layers       []*layer
	// onTop has the mounts of step 3, and the layers of caches, which may lie on other layers.
	onTop policy.Paths
	count int
}

type layer struct {
	// lower reaches the real folder at path. changes is the layer's folder in work.
	path, lower, changes string
}

// byDescriptor opens a file for as long as the launcher lives, and returns a path that reaches it whatever is
// later mounted on it.
func byDescriptor(path string) (string, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	return "/proc/self/fd/" + strconv.Itoa(fd), err
}

// A copiedMount is a second mount of a folder, which is not yet attached.
type copiedMount struct {
	path string
	fd   int
}

func copyMount(path string) (copiedMount, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	return copiedMount{path, fd}, mountError(path, err)
}

func (m copiedMount) attach() error {
	defer unix.Close(m.fd)
	return mountError(m.path, unix.MoveMount(m.fd, "", unix.AT_FDCWD, m.path, unix.MOVE_MOUNT_F_EMPTY_PATH))
}

func mountError(path string, err error) error {
	if err != nil {
		return fmt.Errorf("mounting %s: %w", path, err)
	}
	return nil
}

// newView makes the mounts. work is an unused path in the scratch folder.
func newView(p policy.Policy, work string) (*view, error) {
	v := &view{Policy: p, work: work}
	if err := mountError("/", unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")); err != nil {
		return nil, err
	}
	if err := p.Scratch.MkdirAll(filepath.Join(work, "next")); err != nil {
		return nil, err
	}
	// The scratch folder is one mount, so that a file can move within it. The supervisor guards its parts.
	writable := append(slices.Clone(p.Write), string(p.Scratch)).Outermost()
	// The copies must be made while the originals are still writable.
	copies := map[string]copiedMount{}
	for _, path := range slices.Concat(writable, p.Temporary, p.Connect.Sockets, []string{work}) {
		if _, made := copies[path]; made || !exists(path) {
			continue
		}
		var err error
		if copies[path], err = copyMount(path); err != nil {
			return nil, err
		}
	}
	chosen, caches := v.choose(writable)
	if err := v.freeze(copies[work]); err != nil {
		return nil, err
	}
	// A folder that cannot have a layer stays read-only. That is so if it has mounts below it.
	for _, l := range slices.Concat(chosen, caches) {
		switch {
		case v.lay(l, l.path) != nil:
		case slices.Contains(caches, l):
			v.onTop = append(v.onTop, l.path)
		default:
			v.layers = append(v.layers, l)
		}
	}
	return v, v.attach(copies, writable)
}

func exists(path string) bool { return unix.Access(path, unix.F_OK) == nil }

// choose returns the layers to try.
func (v *view) choose(writable policy.Paths) (chosen, caches []*layer) {
	var folders policy.Paths
	for _, path := range slices.Concat(v.Temporary, v.Personal, []string{v.Project}) {
		folders = append(folders, widest(path))
	}
	add := func(to []*layer, paths policy.Paths) []*layer {
		for _, path := range paths {
			if lower, err := byDescriptor(path); err == nil && !writable.Hold(path) {
				to = append(to, &layer{path: path, lower: lower})
			}
		}
		return to
	}
	return add(nil, slices.DeleteFunc(folders, func(path string) bool { return path == "" }).Outermost()), add(nil, v.Caches)
}

// widest returns the highest folder at or above path that can have a layer, or "" if there is none.
func widest(path string) (top string) {
	for ; path != "/" && path != "/dev" && hasNoMounts(path); path = filepath.Dir(path) {
		if unix.Access(path, unix.W_OK) != nil {
			break
		}
		top = path
	}
	return top
}

// hasNoMounts asks the kernel, which copies a mount without those below it only if that would uncover nothing.
func hasNoMounts(path string) bool {
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	return err == nil && unix.Close(fd) == nil
}

func makeReadOnly(descriptor int, path string) error {
	return unix.MountSetattr(descriptor, path, unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

// freeze makes all mounts read-only, but for /proc and the work folder.
func (v *view) freeze(work copiedMount) (err error) {
	if err := makeReadOnly(unix.AT_FDCWD, "/"); err != nil {
		return fmt.Errorf("making the mounts read-only: %w", err)
	}
	// A browser writes to /proc/self to set up its own sandbox. If /proc was read-only before, it stays so.
	_ = unix.MountSetattr(unix.AT_FDCWD, "/proc", 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
	if err := work.attach(); err != nil {
		return err
	}
	v.hidden, err = byDescriptor(v.work)
	return err
}

// attach mounts on top what must be the real thing.
func (v *view) attach(copies map[string]copiedMount, writable policy.Paths) error {
	layered := v.paths()
	real := slices.Clone(writable)
	for _, path := range v.Temporary {
		// The supervisor allows only new entries there. The copy would cover any layer below.
		if !layered.Hold(path) && !slices.ContainsFunc(layered, policy.Paths{path}.Hold) {
			real = append(real, path)
		}
	}
	// A socket that is seen through an overlay accepts no connection. Through a read-only mount it does.
	sockets := slices.DeleteFunc(slices.Clone(v.Connect.Sockets), func(path string) bool { return !layered.Hold(path) || !exists(path) || real.Hold(path) })
	for _, path := range sockets.Outermost() {
		if err := cmp.Or(mountError(path, makeReadOnly(copies[path].fd, "")), copies[path].attach()); err != nil {
			return err
		}
	}
	for _, path := range real.Outermost() {
		if err := copies[path].attach(); err != nil {
			return err
		}
	}
	v.onTop = slices.Concat(v.onTop, real, sockets).Outermost()
	return nil
}

// paths returns the folders that have a layer.
func (v *view) paths() (paths policy.Paths) {
	for _, l := range v.layers {
		paths = append(paths, l.path)
	}
	for _, cache := range v.Caches {
		if slices.Contains(v.onTop, cache) {
			paths = append(paths, cache)
		}
	}
	return paths
}

// lay mounts an empty layer at target.
func (v *view) lay(l *layer, target string) error {
	v.count++
	l.changes = strconv.Itoa(v.count)
	upper, work := filepath.Join(v.hidden, l.changes, "upper"), filepath.Join(v.hidden, l.changes, "work")
	var real unix.Stat_t
	if err := cmp.Or(unix.Stat(l.lower, &real), os.MkdirAll(upper, 0o700), os.Mkdir(work, 0o700)); err != nil {
		return err
	}
	// The layer's root takes its owner and mode from the upper folder. Only root can give that away.
	_ = unix.Chown(upper, int(real.Uid), int(real.Gid))
	_ = unix.Chmod(upper, real.Mode&^unix.S_IFMT)
	// Without extended attributes, an overlay mounts, but cannot make a folder where one was removed.
	if err := unix.Setxattr(work, "user.naysay", nil, 0); err != nil {
		return mountError(l.path, err)
	}
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s,userxattr,volatile", l.lower, upper, work)
	return mountError(l.path, unix.Mount("naysay", target, "overlay", 0, options))
}

// reset replaces each layer that holds a change.
func (v *view) reset() error {
	for _, l := range v.layers {
		if changes, err := os.ReadDir(filepath.Join(v.hidden, l.changes, "upper")); err != nil || len(changes) > 0 {
			if err := v.replace(l); err != nil {
				return err
			}
		}
	}
	return nil
}

// replace moves the mounts on top to a new layer, and does not make them again, because a warm test runner has its
// working folder in one of them.
func (v *view) replace(l *layer) error {
	old, next := filepath.Join(v.work, l.changes), filepath.Join(v.hidden, "next")
	if err := v.lay(l, next); err != nil {
		return err
	}
	for _, path := range v.onTop {
		if (policy.Paths{l.path}).Hold(path) {
			if err := unix.Mount(path, filepath.Join(next, path[len(l.path):]), "", unix.MS_MOVE, ""); err != nil {
				return mountError(path, err)
			}
		}
	}
	if err := unix.Unmount(l.path, unix.MNT_DETACH); err != nil {
		return mountError(l.path, err)
	}
	if err := unix.Mount(next, l.path, "", unix.MS_MOVE, ""); err != nil {
		return mountError(l.path, err)
	}
	return v.Scratch.Remove(old)
}
