package cache

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// resultStart matches the JSON of any command, and the mark at the top of each report.
var resultStart = regexp.MustCompile(`^\{\s*("properties"\s*:\s*\{\s*)?"format"\s*:\s*"naysay\.|^(<[!?][^>]*>\s*)?<!-- naysay\.report/`)

// resultHead is how much of a file tells whether it is a result.
const resultHead = 256

// IsResult reports whether the file at path is one of naysay's own results, which are not inputs of a
// sweep.
func IsResult(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false //naysay:ignore a nil file reads as empty, which is no result either
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, resultHead))
	return startsResult(path, head)
}

func startsResult(path string, content []byte) bool {
	return resultStart.Match(content[:min(len(content), resultHead)]) && !strings.Contains(filepath.ToSlash(path), "/testdata/")
}
