package cache

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangeToWhatWasSeenIsAMiss(t *testing.T) {
	const large = "dd if=/dev/null of=large bs=1024 seek=300000 2>/dev/null"
	for script, hit := range map[string]bool{
		"echo b >file":                   false,
		"chmod +x file":                  false,
		"rm file":                        false,
		"rm file; mkfifo file":           false,
		"touch absent":                   false,
		"mkdir absent":                   false,
		"touch folder/b":                 false,
		"rm folder/a; mkdir folder/a":    false,
		"echo b >target":                 false,
		"rm link; ln -s file link":       false,
		"touch -t 200101010000 large":    false,
		"touch -t 200101010000 file":     true,
		"echo b >folder/a; touch unseen": true,
		"rm pipe":                        true,
	} {
		t.Run(script, func(t *testing.T) {
			dir := t.TempDir()
			shell(t, dir, "mkdir folder; echo a | tee file target >folder/a; ln -s target link; mkfifo pipe;"+large)
			var paths []string
			for name := range strings.FieldsSeq("file file folder absent link pipe large") {
				paths = append(paths, filepath.Join(dir, name))
			}
			s := Store{Dir: t.TempDir()}
			must(t, s.Put("k", &Entry{Seen: Observe(nil, paths, nil)}))
			shell(t, dir, script)
			if _, ok := s.Get("k", nil); ok != hit {
				t.Errorf("hit: %v, want %v", ok, hit)
			}
		})
	}
}

func TestSeenVariables(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	must(t, s.Put("k", &Entry{Seen: Observe([]string{"SET", "EMPTY", "UNSET"}, nil, []string{"SET=secret", "EMPTY=", "OTHER=1"})}))
	for environ, hit := range map[string]bool{
		"EMPTY= SET=secret OTHER=2": true,
		"EMPTY= SET=other":          false,
		"SET=secret":                false,
		"EMPTY= SET=secret UNSET=":  false,
	} {
		if _, ok := s.Get("k", strings.Fields(environ)); ok != hit {
			t.Errorf("%s: hit: %v, want %v", environ, ok, hit)
		}
	}
	if strings.Contains(string(stored(t, s, "k")), "secret") {
		t.Error("a value was stored")
	}
}

func TestTheSystemsFilesArePassedOver(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "ln -s /dev link")
	s := Observe(nil, []string{"/proc/self/stat", "/sys", "/dev/null", "/dev/absent", dir + "/link", "/devious"}, nil)
	if _, ok := s.Paths["/devious"]; !ok || len(s.Paths) != 1 {
		t.Errorf("got %v", s.Paths)
	}
}
