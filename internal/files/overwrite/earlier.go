package overwrite

import (
	"io"
	"os"
	"regexp"
)

// outputStart matches the start of a command's JSON, of a report, or of GitHub annotations. It does not
// match the files of a receipt or a registry, which are evidence and must not be overwritten.
var outputStart = regexp.MustCompile(`^\{\s*("properties"\s*:\s*\{\s*)?"format"\s*:\s*"naysay\.` +
	`(sweep|list|show|pin|operators|init|version|clocks|forge|prove|verify|seal|registry|review|adversary|fix|report)/` +
	`|^(<[!?][^>]*>\s*)?<!-- naysay\.report/|^::(notice|warning|error) title=naysay`)

// IsOutput reports whether a file holds what --json or --report wrote.
func IsOutput(path string) bool {
	file, _ := os.Open(path) // a nil file reads as empty, which is no output either
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headSize))
	return StartsAsOutput(head)
}

const headSize = 256

// StartsAsOutput is [IsOutput] for a file's content.
func StartsAsOutput(content []byte) bool {
	return outputStart.Match(content[:min(len(content), headSize)])
}
