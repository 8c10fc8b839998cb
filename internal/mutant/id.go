package mutant

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// IDs hands out mutant ids. An id hashes a site's content and not its position, so it survives moved
// lines. Sites with identical content are told apart by their order.
type IDs struct{ seen map[[sha256.Size]byte]int }

// Next returns the id for a site described by parts, which the caller has
// stripped of layout and comments.
func (ids *IDs) Next(parts ...string) string {
	if ids.seen == nil {
		ids.seen = map[[sha256.Size]byte]int{}
	}
	var text []byte
	for _, part := range parts {
		text = fmt.Appendf(text, "%d:%s", len(part), part)
	}
	key := sha256.Sum256(text)
	sum := sha256.Sum256(fmt.Appendf(key[:], "%d", ids.seen[key]))
	ids.seen[key]++
	return hex.EncodeToString(sum[:6])
}
