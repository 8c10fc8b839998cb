package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// personalVariables name the folders in which programs keep a user's settings and data.
var personalVariables = []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}

// goCache returns where the go command keeps what it has compiled. It refuses to work without that folder.
func goCache() string {
	base, _ := os.UserCacheDir()
	return cmp.Or(os.Getenv("GOCACHE"), filepath.Join(base, "go-build"))
}

// makePrivate gives the box its own copy of each personal folder and cache that is not among writable. The
// personal ones go in dir.
func (b *Box) makePrivate(dir string, writable policy.Paths, mode mutant.SandboxMode) error {
	s := b.sandbox
	b.private, b.env = nil, nil
	copies := map[string]string{}
	var copied policy.Paths
	for _, name := range personalVariables {
		for _, real := range existing(os.Getenv(name)) {
			if writable.Hold(real) {
				continue
			}
			if !copied.Hold(real) {
				private := s.Scratch.Copy(s.listing(real), filepath.Join(dir, strconv.Itoa(len(copied))))
				if err := private.Restore(); err != nil {
					return err
				}
				b.private, copied, copies[real] = append(b.private, private), append(copied, real), private.Root
			}
			holder := copied.Holder(real)
			b.env = append(b.env, name+"="+filepath.Join(copies[holder], real[len(holder):]))
		}
	}
	for _, real := range s.policy.Caches {
		private := filepath.Join(b.Dir, "gocache")
		switch {
		case writable.Hold(real) && len(copied) > 0:
			private = real // its default place has moved with the home folder
		case writable.Hold(real):
			continue
		case mode != mutant.Seatbelt: // there, nothing would expand a lazy link, so the cache starts empty
			if err := s.Scratch.LinkLazily(real, private); err != nil {
				return err
			}
		}
		b.env = append(b.env, "GOCACHE="+private)
	}
	return nil
}

// listing lists a personal folder, once for all boxes.
func (s *Sandbox) listing(folder string) *scratch.Snapshot {
	list, _ := s.homes.LoadOrStore(folder, sync.OnceValue(func() *scratch.Snapshot {
		return scratch.SnapHome(folder, append([]string{string(s.Scratch), s.policy.Project}, s.policy.Write...)...)
	}))
	return list.(func() *scratch.Snapshot)()
}
