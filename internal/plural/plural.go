// Package plural words a number of things for a message.
package plural

import "strconv"

// Count returns "1 file" or "2 files". The noun's plural must be formed with an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
