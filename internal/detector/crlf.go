package detector

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// HasCRLF reports whether the fixture, or a text file inside it, has CRLF line ends, and returns the first
// such file relative to root. When git converts line ends, every hash in a fixture breaks, and the
// verifier refuses it for that and not for the intended reason.
func HasCRLF(root string, f Fixture) (file string, yes bool) {
	// WalkDir follows a link only if it is the starting path.
	_ = fs.WalkDir(os.DirFS(root), path.Clean(f.Path), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && isCRLFText(filepath.Join(root, name)) {
			file = name
			return fs.SkipAll
		}
		return nil
	})
	return file, file != ""
}

// isCRLFText reports whether a file is text with a CRLF in it. Like git, it takes any file without NUL
// bytes for text.
func isCRLFText(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false //naysay:ignore a nil file fails its first read, with nothing found
	}
	defer f.Close()
	found := false
	// buffer[0] holds the last byte of the previous read, to find a CRLF that is split between two reads.
	buffer := make([]byte, 1+32<<10)
	for {
		n, err := f.Read(buffer[1:])
		if bytes.IndexByte(buffer[1:1+n], 0) >= 0 {
			return false
		}
		found = found || bytes.Contains(buffer[:1+n], []byte("\r\n"))
		if err != nil {
			return found
		}
		buffer[0] = buffer[n]
	}
}
