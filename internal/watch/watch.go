// Package watch does some work now, and again whenever one of a project's files is saved.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Tree is what to watch. All paths are absolute.
type Tree struct {
	Root string
	// Own has the files and folders that the work itself writes.
	Own []string
	// IsCode says of a saved file that the work under way is now useless. After any other, that work is finished first.
	IsCode func(path string) bool
}

// An editor saves a file in several steps, and a checkout saves many files. So the work starts once nothing has
// changed for the time quiet, or at the latest after longestWait.
const quiet, longestWait = 30 * time.Millisecond, time.Second

// draft matches the names of the files that editors, and naysay itself, write on the way to the real one.
var draft = regexp.MustCompile(`^(4913|sed[[:alnum:]]{6}|\.#.*|#.*#|.*~|\..*\.sw[a-px]|.*___jb_(tmp|old)___|\.goutputstream-.*|\.naysay-.*|\.DS_Store)$`)

type watcher struct {
	Tree
	*fsnotify.Watcher
	// saved has the paths that have changed since the work last began.
	saved map[string]bool
}

// Run calls work until ctx ends or work fails. saved is empty the first time. The context that work gets is
// cancelled if code is saved meanwhile.
func Run(ctx context.Context, tree Tree, work func(ctx context.Context, saved []string) error) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return refusal(tree.Root, err)
	}
	defer events.Close()
	w := &watcher{tree, events, map[string]bool{}}
	err = w.addFolders(w.ignoredByGit(ctx))
	for saved := []string(nil); err == nil && ctx.Err() == nil; {
		if err = w.during(ctx, func(ctx context.Context) error { return work(ctx, saved) }); err == nil {
			saved, err = w.next(ctx)
		}
	}
	return err
}

func refusal(dir string, err error) error {
	mistake := usage.Errorf("%s cannot be watched: %v", dir, err)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return mistake.WithHint("list large folders of output in .gitignore, or raise the system's limit: fs.inotify.max_user_watches and max_user_instances on Linux, `ulimit -n` on macOS")
	}
	return mistake
}

// during notes what is saved while work runs.
func (w *watcher) during(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = work(ctx)
	}()
	for path := w.receive(done); path != ""; path = w.receive(done) {
		if w.IsCode(path) {
			cancel()
		}
	}
	return err
}

// receive notes and returns the next path that changes. It returns "" once stop is closed.
func (w *watcher) receive(stop <-chan struct{}) string {
	for {
		path := w.Root // after an error, such as lost events, anything may have changed
		select {
		case <-stop:
			return ""
		case <-w.Errors:
		case event := <-w.Events:
			path = event.Name
		}
		if !w.isLeftOut(path) {
			w.saved[path] = true
			return path
		}
	}
}

func (w *watcher) isLeftOut(path string) bool {
	name := filepath.Base(path)
	return path != w.Root && (name == ".git" || name == "node_modules" || draft.MatchString(name) ||
		scratch.IsToolCache(fspath.Relative(w.Root, path)) || isInAny(w.Own, path))
}

func isInAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return fspath.Within(folder, path) })
}

// next waits until something that matters has been saved, and returns its paths. It returns none if ctx ends.
func (w *watcher) next(ctx context.Context) ([]string, error) {
	for len(w.saved) > 0 || w.receive(ctx.Done()) != "" {
		for began, more := time.Now(), true; more && time.Since(began) < longestWait; {
			pause, cancel := context.WithTimeout(ctx, quiet)
			more = w.receive(pause.Done()) != ""
			cancel()
		}
		saved := slices.Sorted(maps.Keys(w.saved))
		clear(w.saved)
		if !slices.ContainsFunc(saved, func(path string) bool { return !w.IsCode(path) }) {
			return saved, nil
		}
		ignored := w.ignoredByGit(ctx)
		saved = slices.DeleteFunc(saved, func(path string) bool { return !w.IsCode(path) && isInAny(ignored, path) })
		if slices.ContainsFunc(saved, isFolder) {
			return saved, w.addFolders(ignored)
		}
		if len(saved) > 0 {
			return saved, nil
		}
	}
	return nil, nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func (w *watcher) ignoredByGit(ctx context.Context) []string {
	procs := proc.NewFamily()
	defer procs.Close()
	return git.Checkout{Dir: w.Root, Procs: procs}.Ignored(ctx)
}

func (w *watcher) addFolders(ignored []string) error {
	return filepath.WalkDir(w.Root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == w.Root:
			return refusal(path, err)
		case err != nil || !entry.IsDir():
			return nil
		case path != w.Root && (w.isLeftOut(path) || slices.Contains(ignored, path) || scratch.IsEnvironment(path)):
			return fs.SkipDir
		}
		if err := w.Add(path); err != nil && (path == w.Root || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission)) {
			return refusal(path, err)
		}
		return nil
	})
}
