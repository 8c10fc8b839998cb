package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// contents lists a tree as "file=text", "script*=text" and "link>target".
func contents(t *testing.T, root string) string {
	var found []string
	must(t, filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		must(t, err)
		name := strings.TrimPrefix(path, root+"/")
		if target, err := os.Readlink(path); err == nil {
			found = append(found, name+">"+target)
		} else if !d.IsDir() && !strings.HasPrefix(d.Name(), ".git") || d.Name() == ".git" {
			if info, _ := d.Info(); info.Mode()&0o100 != 0 {
				name += "*"
			}
			text, _ := os.ReadFile(path)
			found = append(found, name+"="+strings.TrimSpace(string(text)))
		}
		return nil
	}))
	return strings.Join(found, " ")
}

func TestExtract(t *testing.T) {
	testtree.Long(t)
	for name, c := range map[string]struct{ script, want string }{
		"the base":      {"echo 1 >x; chmod +x x; ln -s x y; tag; echo 2 >x; commit; rm -r sub; touch new", "sub/a=a x*=1 y>x"},
		"export-ignore": {"echo 'sub export-ignore' >.gitattributes; tag", "sub/a=a"},
		"sparse":        {"echo 1 >x; tag; git sparse-checkout set --cone --sparse-index other", "x=1"},
		"Git LFS, offline": {`git init -q; echo '*.bin filter=lfs' >.gitattributes; mkdir d; echo large >d/x.bin; git config filter.lfs.clean 'sed s/large/pointer/'; tag
			git config filter.lfs.smudge false; git config filter.lfs.required true`, "d/x.bin=large sub/a=a"},
		"ignored":          {"tag; mkdir -p ignored/d; echo 1 >ignored/d/x; chmod +x ignored/d/x; echo 2 >sub/ignored", "ignored/d/x*=1 sub/a=a sub/ignored=2"},
		"all ignored":      {"tag; mkdir -p gen/d; echo 1 >gen/d/ignored", "gen/d/ignored=1 sub/a=a"},
		"ignored since":    {"tag; git rm -qr --cached sub; echo sub >.gitignore; echo 2 >sub/a; echo 3 >sub/b", "sub/a=a sub/b=3"},
		"in a new package": {"tag; mkdir new; touch new/a new/ignored", "sub/a=a"},
		"below a link":     {"ln -s sub l; tag; rm l; mkdir l; touch l/a l/ignored", "l>sub sub/a=a"},
		"ignored links":    {"tag; ln -s a sub/ignored; ln -s ../out ignored", "ignored>PARENT/out sub/a=a sub/ignored>a"},
		"large":            {"tag; mkdir ignored; dd if=/dev/null of=ignored/big bs=1024 seek=70000 2>/dev/null", "ignored>TOP/ignored sub/a=a"},
		"submodule":        {"mkdir m; (cd m; start); tag; echo 1 >m/ignored", "m/ignored=1 m/sub/a=a sub/a=a"},
		"new submodule":    {"tag; mkdir m; (cd m; start); commit", "m/sub/a=a sub/a=a"},
	} {
		t.Run(name, func(t *testing.T) {
			co := checkout(t, "tag() { start; git tag base; }; "+c.script, ".")
			before := fingerprint(t, co.Dir)
			dest, temp := t.TempDir(), t.TempDir()
			d, err := co.Diff(t.Context(), "base", temp)
			must(t, err)
			must(t, co.Extract(t.Context(), d, scratch.Dir(dest), temp))
			want := strings.NewReplacer("TOP", d.Top, "PARENT", filepath.Dir(d.Top)).Replace(c.want)
			if got := contents(t, dest); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if after := fingerprint(t, co.Dir); after != before {
				t.Errorf("the repository was written to:\n%s\nwas:\n%s", after, before)
			}
		})
	}
}

func TestExtractIntoAnIgnoredFolder(t *testing.T) {
	c := checkout(t, "start", "sub")
	d := diff(t, c, "HEAD")
	dest := filepath.Join(d.Top, "ignored", "base")
	must(t, os.MkdirAll(dest, 0o755))
	must(t, c.Extract(t.Context(), d, scratch.Dir(dest), t.TempDir()))
	if got, want := contents(t, dest), "ignored>"+d.Top+"/ignored sub/a=a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASparseCloneFetchesNothingOutsideItsCone(t *testing.T) {
	c := checkout(t, `mkdir up; cd up; mkdir -p far/gone; echo 1 >far/x; echo 2 >far/gone/y; start; echo 3 >far/x; rm -r far/gone; echo 4 >sub/b; commit
		git config uploadpack.allowFilter true; git clone -q --sparse --filter=blob:none "file://$PWD" ../down
		cd ../down; git sparse-checkout set sub; rm -rf ../up`, "down")
	d, dest := diff(t, c, "HEAD~1"), t.TempDir()
	must(t, c.Extract(t.Context(), d, scratch.Dir(dest), t.TempDir()))
	if got := summary(d) + " " + contents(t, dest); got != ">sub/b; far/gone/y>; far/x>far/x sub/a=a" {
		t.Errorf("got %q", got)
	}
}

func TestAPartialCloneKeepsWhatItFetchesApart(t *testing.T) {
	c := checkout(t, `mkdir up; cd up; echo 1 >x; start; echo 2 >x; commit; git config uploadpack.allowFilter true
		git clone -q --filter=blob:none "file://$PWD" ../down`, "down")
	objects := filepath.Join(c.Dir, ".git", "objects")
	before := fingerprint(t, objects)
	d, dest := diff(t, c, "HEAD~1"), t.TempDir()
	must(t, c.Extract(t.Context(), d, scratch.Dir(dest), t.TempDir()))
	if got := summary(d) + " " + contents(t, dest); got != "x>x -1,1+1,1 sub/a=a x=1" || fingerprint(t, objects) != before {
		t.Errorf("got %q, and the objects\n%s\nwere:\n%s", got, fingerprint(t, objects), before)
	}
}

func TestExtractFails(t *testing.T) {
	c := checkout(t, "start", ".")
	d := diff(t, c, "HEAD")
	if err := c.Extract(t.Context(), d, scratch.Dir(c.Dir), t.TempDir()); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("over other files: %v", err)
	}
	d.Base = strings.Repeat("a", 40)
	if err := c.Extract(t.Context(), d, scratch.Dir(t.TempDir()), t.TempDir()); err == nil || !strings.Contains(err.Error(), d.Base) {
		t.Errorf("an absent commit: %v", err)
	}
}
