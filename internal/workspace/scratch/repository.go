package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// addRepository adds entries at rel that give each mirror a git repository of its own. path is the
// real .git folder or file. The copy has the same settings, refs and index, and reads the real objects
// through git's "alternates". So if a mutated script commits, tags or prunes, it changes only the
// mirror, and Restore undoes that.
func (s *Snapshot) addRepository(rel, path string) {
	own := pointedAt(path, "gitdir:", path)
	common := pointedAt(filepath.Join(own, "commondir"), "", own)
	add := func(e entry) {
		e.path, e.modified = filepath.Join(rel, e.path), s.entries[0].modified
		if i, ok := s.index[e.path]; ok {
			s.entries[i] = e
			return
		}
		s.index[e.path], s.entries = len(s.entries), append(s.entries, e)
	}
	folder := func(name string) { add(entry{path: name, mode: fs.ModeDir | 0o755}) }
	write := func(name, content string) {
		add(entry{path: name, mode: 0o644, generate: func(string) []byte { return []byte(content) }})
	}
	folder(".")
	// A linked work tree's own HEAD and index replace the main one's.
	for _, dir := range []string{common, own} {
		dir, _ = filepath.EvalSymlinks(dir)
		_ = filepath.WalkDir(dir, func(from string, d fs.DirEntry, err error) error {
			name, _ := filepath.Rel(dir, from)
			info, gone := os.Stat(from)
			switch top, _, _ := strings.Cut(filepath.ToSlash(name), "/"); {
			case err != nil || gone != nil || name == ".":
			case name == "lfs" || d.Type() == fs.ModeSymlink && info.IsDir() && top == "hooks":
				add(entry{path: name, from: from, mode: fs.ModeSymlink})
			case d.IsDir() && (top == "refs" || top == "reftable" || top == "info" || top == "hooks"):
				folder(name)
				return nil
			case info.Mode().IsRegular() && name != "commondir" && name != "gitdir" && !strings.HasSuffix(name, ".lock") && !strings.HasSuffix(name, ".sample"):
				add(entry{path: name, from: from, mode: info.Mode()})
			}
			if d != nil && d.IsDir() && name != "." {
				return filepath.SkipDir
			}
			return nil
		})
	}
	folder("objects")
	folder("objects/info")
	objects := filepath.Join(common, "objects")
	if strings.Contains(objects, "\n") {
		objects = strconv.Quote(objects) // only if it must be, since `git clone` cannot read that form
	}
	write("objects/info/alternates", objects+"\n")
	// A submodule's settings name its real work tree, so point them at the mirror.
	for _, name := range []string{"config", "config.worktree"} {
		if i, ok := s.index[filepath.Join(rel, name)]; ok {
			settings, _ := os.ReadFile(s.entries[i].from)
			from := s.entries[i].from
			write(name, string(settings)+"\n[core]\n\tbare = false\n\tworktree = ..\n")
			s.entries[i].from = from
		}
	}
}

// RepositoryFiles returns the files that a mirror's git repository is made from, by their names in it. path is the
// real .git folder or file. The objects are left out: the refs and the index stand for them.
func RepositoryFiles(path string) map[string]string {
	s, files := newSnapshot(path), map[string]string{}
	s.put(entry{path: "."})
	s.addRepository(".", path)
	for _, e := range s.entries {
		if e.from != "" && e.mode.IsRegular() {
			files[e.path] = e.from
		}
	}
	return files
}

// pointedAt reads a file in which git stores a folder's path after a prefix, such as "gitdir:", and
// returns that folder. If there is no such file, it returns otherwise.
func pointedAt(file, prefix, otherwise string) string {
	content, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(content), prefix)
	if err != nil || !ok {
		return otherwise
	}
	if target = strings.TrimSpace(target); filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// addOuterRepository calls addRepository for the enclosing repository, if the tree is a subfolder of one.
func (s *Snapshot) addOuterRepository() {
	for dir, rel := s.root, ".git"; ; dir, rel = filepath.Dir(dir), filepath.Join("..", rel) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			if dir != s.root {
				s.addRepository(rel, filepath.Join(dir, ".git"))
				among, _ := filepath.Rel(s.around.root, filepath.Join(dir, ".git"))
				s.around.reserve(among)
			}
			return
		}
		if dir == filepath.Dir(dir) {
			return
		}
	}
}
