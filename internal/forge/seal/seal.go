// Package seal finds where one file of an input holds the digest of another, and recomputes those digests
// after a tamper, as a dishonest issuer would.
package seal

import (
	"bytes"
	"crypto"
	_ "crypto/md5" // these register their hashes
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
)

// A Seal is a digest of the file Of, as it is written in File.
type Seal struct {
	File      string `json:"file"`
	Of        string `json:"of"`
	Algorithm string `json:"algorithm"`
	// Token is the digest as it is written, which may be only a prefix.
	Token string `json:"-"`

	hash   crypto.Hash
	encode func([]byte) string
	// sized is set if the file's length is written next to the digest. twins are the other files with the
	// same digest.
	sized bool
	twins []string
}

var (
	hashes    = []crypto.Hash{crypto.SHA256, crypto.SHA512, crypto.SHA384, crypto.SHA224, crypto.SHA1, crypto.MD5}
	encodings = []func([]byte) string{
		hex.EncodeToString, func(sum []byte) string { return strings.ToUpper(hex.EncodeToString(sum)) },
		base64.RawStdEncoding.EncodeToString, base64.RawURLEncoding.EncodeToString,
	}
)

// shortest is the shortest prefix of a digest that is recognised.
const shortest = 12

func sumOf(hash crypto.Hash, content []byte) []byte {
	sum := hash.New()
	sum.Write(content)
	return sum.Sum(nil)
}

// Find returns the seals among an input's files, the longest tokens first.
func Find(s *fileset.FileSet) (found []Seal) {
	if len(s.Entries) < 2 {
		return nil
	}
	byStart := map[string][]Seal{}
	for _, e := range s.Entries {
		for _, hash := range hashes {
			if e.Kind != fileset.Regular {
				break
			}
			sum := sumOf(hash, e.Content())
			for _, encode := range encodings {
				token := encode(sum)
				byStart[token[:shortest]] = append(byStart[token[:shortest]], Seal{Of: e.Name, Algorithm: hash.String(), Token: token, hash: hash, encode: encode})
			}
		}
	}
	for _, e := range s.Entries {
		found = append(found, findIn(s, &e, byStart)...)
	}
	slices.SortStableFunc(found, func(a, b Seal) int { return len(b.Token) - len(a.Token) })
	return found
}

func findIn(s *fileset.FileSet, holder *fileset.Entry, byStart map[string][]Seal) (found []Seal) {
	seen := map[[2]string]bool{}
	var d *document.Document
	for at := 0; at+shortest <= len(holder.Text); at++ {
		candidates := byStart[string(holder.Text[at:at+shortest])]
		for _, seal := range candidates {
			n := 0
			for n < len(seal.Token) && at+n < len(holder.Text) && holder.Text[at+n] == seal.Token[n] {
				n++
			}
			if seal.File, seal.Token = holder.Name, seal.Token[:n]; seen[[2]string{seal.Of, seal.Token}] || seal.Of == holder.Name {
				continue
			}
			for _, other := range candidates {
				if other.Of != seal.Of {
					seal.twins = append(seal.twins, other.Of)
				}
			}
			if !seal.owns(holder.Text, at) {
				continue
			}
			if d == nil {
				d, _ = document.Parse(holder.Format, holder.Text)
			}
			seal.sized = sizeBeside(d, at, len(s.Entry(seal.Of).Content())) != nil
			seen[[2]string{seal.Of, seal.Token}], found = true, append(found, seal)
		}
	}
	return found
}

// owns reports whether the token at an offset refers to this seal's file, and not to a twin with the same
// digest. The file whose name is nearest wins.
func (s *Seal) owns(text []byte, at int) bool {
	if len(s.twins) == 0 {
		return true
	}
	// Line breaks and closing braces add to the distance, so that a name on the same line or in the same
	// object wins.
	distance := func(name string) int {
		least := 4 * len(text)
		for _, span := range regexp.MustCompile(`\b`+regexp.QuoteMeta(path.Base(name))+`\b`).FindAllIndex(text, -1) {
			between := text[min(span[1], at+len(s.Token)):max(span[0], at)]
			least = min(least, len(between)+100*bytes.Count(between, []byte("}"))+20*bytes.Count(between, []byte("\n")))
		}
		return least
	}
	own := distance(s.Of)
	return !slices.ContainsFunc(s.twins, func(twin string) bool { return distance(twin) < own })
}

// sizeBeside returns the member whose value is length, in the object that contains offset at or in its
// parent.
func sizeBeside(d *document.Document, at, length int) *document.Node {
	if d == nil {
		return nil
	}
	n := d.At(at)
	for range 2 {
		if n == nil || n.Parent == nil || n.Parent.Kind != document.Object {
			break
		}
		n = n.Parent
		if i := slices.IndexFunc(n.Children, func(c *document.Node) bool { return c.Kind == document.Number && c.Value == strconv.Itoa(length) }); i >= 0 {
			return n.Children[i]
		}
	}
	return nil
}

// Redo recomputes the seals in a changed copy of original, and reports whether it changed anything. A seal
// that was itself tampered with is no longer found, and so stays as it is.
func Redo(seals []Seal, original, copied *fileset.FileSet) (changed bool) {
	seals = slices.Clone(seals)
	// sealed[i] is the content that seals[i] currently describes.
	sealed := make([]fileset.Entry, len(seals))
	for i, seal := range seals {
		sealed[i] = *original.Entry(seal.Of)
	}
	// Updating a seal changes its file, which may be sealed in turn. Repeat until nothing changes.
	for range len(original.Entries) {
		settled := true
		for i := range seals {
			target := copied.Entry(seals[i].Of)
			if target == nil || target.Kind == fileset.Directory || fileset.Same(target.Text, sealed[i].Text) {
				continue
			}
			if holder := copied.Entry(seals[i].File); holder != nil && seals[i].redo(holder, sealed[i].Content(), target.Content()) {
				changed, settled = true, false
			}
			sealed[i] = *target
		}
		if settled {
			break
		}
	}
	return changed
}

func (s *Seal) redo(holder *fileset.Entry, before, after []byte) bool {
	token := s.encode(sumOf(s.hash, after))[:len(s.Token)]
	var splices []document.Splice
	var d *document.Document
	if s.sized && len(before) != len(after) {
		d, _ = document.Parse(holder.Format, holder.Text) // a tamper may have broken it
	}
	for from := 0; token != s.Token; {
		skip := bytes.Index(holder.Text[from:], []byte(s.Token))
		if skip < 0 {
			break
		}
		at := from + skip
		if from = at + len(s.Token); !s.owns(holder.Text, at) {
			continue
		}
		splices = append(splices, document.Splice{Start: at, End: from, Text: token})
		if size := sizeBeside(d, at, len(before)); size != nil && !slices.ContainsFunc(splices, d.Set(size, "0").Overlaps) {
			splices = append(splices, d.Set(size, strconv.Itoa(len(after))))
		}
	}
	if s.Token = token; len(splices) > 0 {
		holder.Text = document.Apply(holder.Text, splices...)
	}
	return len(splices) > 0
}
