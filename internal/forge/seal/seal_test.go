package seal

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
)

func TestEachSpellingOfADigestIsRedoneForItsOwnFile(t *testing.T) {
	manifest := func(a, b string) string {
		long := sha512.Sum512([]byte(a))
		return fmt.Sprintf(`[{"path": "a", "hashes": {"sha256": "%x"}, "length": %d}, {"path": "b", "hashes": {"sha256": "%x"}, "length": %d},
			{"path": "a", "short": "%.8X", "integrity": "sha512-%s"}]`,
			sha256.Sum256([]byte(a)), len(a), sha256.Sum256([]byte(b)), len(b), sha256.Sum256([]byte(a)), base64.StdEncoding.EncodeToString(long[:]))
	}
	original := &fileset.FileSet{Form: fileset.Folder}
	original.Add("a", []byte("twin"))
	original.Add("b", []byte("twin"))
	original.Add("m", []byte(manifest("twin", "twin")))
	original.Entry("m").Format = document.JSON
	seals := Find(original)
	for _, c := range [][2]string{{"a longer text", "twin"}, {"twin", ""}, {"x", "y"}} {
		copied := original.Clone()
		copied.Entry("a").Text, copied.Entry("b").Text = []byte(c[0]), []byte(c[1])
		if !Redo(seals, original, copied) || string(copied.Entry("m").Text) != manifest(c[0], c[1]) {
			t.Errorf("%q:\n%s\nwant\n%s", c, copied.Entry("m").Text, manifest(c[0], c[1]))
		}
	}
	if Redo(seals, original, original.Clone()) || !strings.Contains(string(original.Entry("m").Text), `"length": 4`) {
		t.Error("an unchanged copy was resealed, or the original was changed")
	}
}
