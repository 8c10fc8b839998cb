package cache

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"
)

// ownIdentity identifies this build of naysay, since another build might give other verdicts.
var ownIdentity = sync.OnceValues(func() (string, error) {
	if runtime.GOOS == "linux" {
		// /proc/self/exe is the running program even after an upgrade has replaced its file.
		if id, err := identify("/proc/self/exe"); err == nil {
			return id, nil
		}
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return identify(path)
})

// The linker puts the build id near the start, in every format of executable.
var buildID = regexp.MustCompile(`(?:Go\x00\x00|Go build ID: ")((?:[\w-]{20}/){3}[\w-]{20})`)

// identify returns an executable's Go build id, which stays the same when CI reinstalls naysay. Without
// one, it uses the path, size and modification time.
func identify(executable string) (string, error) {
	f, err := os.Open(executable)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 32<<10))
	if err != nil {
		return "", err
	}
	if m := buildID.FindSubmatch(head); m != nil {
		return string(m[1]), nil
	}
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	return fmt.Sprint(executable, " ", info.Size(), " ", info.ModTime().UnixNano()), nil
}
