// Package textfile is the one place where bytes become text.
//
// A file that naysay only reads, such as its config, is decoded. Source is not: a mutant is a range of
// its bytes, so it must be in an encoding that extends ASCII, and its byte order mark is only skipped.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/naysay/naysay/internal/usage"
)

// BOM is the byte order mark of UTF-8.
const BOM = "\ufeff"

// HasNUL is the error message for a file with a NUL byte.
const HasNUL = "the file has NUL bytes, so it is UTF-16 or not text"

// Decode returns content as UTF-8 without a byte order mark. Only such a mark makes it read another encoding.
func Decode(content []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what does not decode becomes U+FFFD
	return decoded
}

// SkipBOM returns source without its byte order mark, and with no other byte changed.
func SkipBOM(source []byte) []byte { return bytes.TrimPrefix(source, []byte(BOM)) }

// Read returns a file as [Clean] does. Messages call the file name. The error is fs.ErrNotExist if there
// is nothing at path, and otherwise a *usage.Error.
func Read(path, name string, limit int64) ([]byte, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	}
	// Lstat succeeded, so "does not exist" now means a broken link. That is an error, not an absent file.
	info, err := os.Stat(path)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if !info.Mode().IsRegular() {
		return nil, usage.Errorf("%s: not a regular file", name).WithHint("put a plain file in its place")
	}
	if info.Size() > limit {
		return nil, usage.Errorf("%s: the file has %d bytes, and the limit is %d MiB", name, info.Size(), limit>>20).
			WithHint("check that it is the right file, or shorten it")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return Clean(name, data)
}

func unreadable(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return usage.Errorf("%s: cannot be read: %v", name, err).WithHint("check its permissions, and that any link leads to a file")
}

// Clean returns a file's content as UTF-8 with LF line ends. If it is not valid text, the error is a
// *usage.Error with the line and column.
func Clean(name string, data []byte) ([]byte, error) {
	data = bytes.ReplaceAll(Decode(data), []byte("\r\n"), []byte("\n"))
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return nil, usage.Errorf("%s: %s", Place(name, data, i), HasNUL).
			WithHint("save it as UTF-8")
	}
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return nil, usage.Errorf("%s: the byte 0x%02x is not UTF-8", Place(name, data, i), data[i]).
				WithHint("save the file as UTF-8")
		}
		if r == '\r' {
			return nil, usage.Errorf("%s: a carriage return stands without a line feed", Place(name, data, i)).
				WithHint("save the file with LF or CRLF line ends")
		}
		i += size
	}
	return data, nil
}

// Place returns name:line:col. Columns count bytes from 1.
func Place(name string, text []byte, offset int) string {
	before := text[:offset]
	return fmt.Sprintf("%s:%d:%d", name, 1+bytes.Count(before, []byte("\n")), offset-bytes.LastIndexByte(before, '\n'))
}
