package tamper

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/sign"
)

func original(form fileset.Form, salt string) *Original {
	s, data := &fileset.FileSet{Form: form}, "id,level,n\na,low,1\nb,low,0.5\nc,high,-3\n"+salt
	s.Add("d.csv", []byte(data))
	s.Add("m.json", fmt.Appendf(nil, `{"file": "d.csv", "sha256": "%x", "alg": "x1", "exp": 1900000000, "on": true, "day": "2026-01-01", "v": "1.2", "no": null,
		"signatures": [{"keyid": "a", "sig": "one"}, {"keyid": "b", "sig": "two"}], "a": 1, "text": "é", "empty": ""}`, sha256.Sum256([]byte(data))))
	s.Add("l.jsonl", []byte("{\"a\": []}\n{\"a\": \"7\"}\n"))
	s.Add("y.yaml", []byte("on: true\nn: 7\nlist:\n- word\n- k: v\n"))
	s.Add("t.jwt", document.Content(document.JWT, []byte("{\"alg\":\"HS256\"}\n.\n{\"a\":1}\n.\nc2lnbmF0dXJlc2lnbmF0dXJl")))
	s.Add("notes", []byte("3 of 4\n"))
	s.Add("blob", []byte{0, 1})
	s.Add("nothing", nil)
	read := Read(s)
	read.Seals, read.PublicKey = seal.Find(s), []sign.Form{{Name: "PEM", Content: []byte("key")}}
	return read
}

// Every class is produced, each tamper changes something, and a tamper with a value keeps the syntax
// valid.
func TestTheCatalogue(t *testing.T) {
	made := map[*Class]bool{Random: true}
	for _, form := range []fileset.Form{fileset.Folder, fileset.Archive} {
		s := original(form, "")
		s.Others = []*Original{original(form, "d,low,2\n")}
		all := s.Additions()
		for _, f := range s.Files {
			all = slices.Concat(all, f.Weakenings(nil), f.Malformations(), f.Displacements())
			if f.Root == nil {
				all = append(all, f.Lies(nil)...)
			}
			for n := range f.Root.All() {
				values := slices.Concat(f.Lies(n), f.Weakenings(n), f.Stretches(n), f.Rearrangements(n), f.Misdirections(n))
				for _, spelling := range Spellings {
					if n.Kind < document.Array {
						values = append(values, f.Disguised(n, spelling, n.Literal()))
					}
				}
				if n.Kind < document.Array {
					values = append(values, f.Crossing(n, s.Others[0]))
				}
				for _, lie := range f.Lies(n) {
					all, values = append(all, f.Ambiguities(lie)...), append(values, lie.AsDowngrade())
				}
				for _, value := range slices.DeleteFunc(values, func(t *Tamper) bool { return t == nil }) {
					e := s.Apply(value).Entry(f.Name)
					if _, err := document.Parse(e.Format, e.Text); err != nil {
						t.Errorf("%s#%s: %s: %v", f.Name, n.Pointer(), value.What, err)
					}
					all = append(all, value)
				}
			}
		}
		for _, tamper := range all {
			if made[tamper.Class] = true; s.Apply(tamper).Key(s.FileSet) == s.Key(s.FileSet) {
				t.Errorf("%s: %s changes nothing", tamper.Shape(), tamper.What)
			}
		}
	}
	page, _ := os.ReadFile("../../../docs/commands/forge.md")
	for _, class := range Classes {
		if !made[class] || !strings.Contains(string(page), "`"+class.Name+"`") {
			t.Errorf("%s is never made, or not in the docs", class.Name)
		}
	}
}

func TestRandomTampersGoTogetherAndRepeat(t *testing.T) {
	s := original(fileset.Archive, "")
	g, keys := NewGenerator(s), map[fileset.Key]bool{}
	for seed := range uint64(400) {
		next := func() fileset.Key { return s.Apply(g.Next(rand.New(rand.NewPCG(seed, 0)))...).Key(s.FileSet) }
		if keys[next()] = true; !keys[next()] {
			t.Fatalf("seed %d gives two inputs", seed)
		}
	}
	if len(keys) < 250 {
		t.Errorf("only %d differ", len(keys))
	}
}
