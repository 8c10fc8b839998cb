package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestDiff(t *testing.T) {
	testtree.Long(t)
	const (
		third = "; edit f 3s/line/LINE/"
		found = "f>f -3,1+3,1"
		crlf  = "; rm f; git checkout -q f; grep -q \"$(printf '\\r')\" f"
	)
	for name, c := range map[string]struct{ script, want string }{
		"unchanged":          {"base", ""},
		"only touched":       {"base; touch -t 200101010000 f", ""},
		"committed":          {"base" + third + "; commit", found},
		"staged":             {"base" + third + "; git add f", found},
		"unstaged":           {"base" + third, found},
		"staged and undone":  {"base" + third + "; git add f; lines f >f", ""},
		"all three":          {"base; edit f 1d; commit; edit f 3d; git add f; echo end >>f", "f>f -1,1+0,0 -4,1+2,0 -10,0+9,1"},
		"untracked":          {"base; mkdir d; echo x >d/new; touch empty ignored; ln -s f link", ">d/new; >empty; >link"},
		"intent to add":      {"base; echo x >new; git add -N new", ">new"},
		"added by force":     {"base; echo x >ignored; git add -f ignored", ">ignored"},
		"deleted":            {"base; rm f", "f>"},
		"out of the index":   {"base; git rm -q --cached f", ""},
		"no index":           {"base; rm .git/index" + third, found},
		"git mv":             {"base; git mv f g", "f>g"},
		"plain mv":           {"base; mv f sub/g", "f>sub/g"},
		"moved and edited":   {"base" + third + "; mv f g", "f>g -3,1+3,1"},
		"mode":               {"base; chmod +x f", "f>f"},
		"file to folder":     {"base; rm f; mkdir f; echo x >f/x", "f>; >f/x"},
		"folder to file":     {"base; rm -r sub; echo x >sub", ">sub; sub/a>"},
		"file to link":       {"base; rm f; ln -s sub f", "f>; >f"},
		"binary":             {`printf 'a\0' >b; base; printf 'b\0' >b; printf 'c\0' >c`, "b>b -1,1+1,1; >c"},
		"large":              {"echo x >big; echo '* -diff' >.gitattributes; base; head -c 9000000 /dev/zero >big" + third, "big>big; " + found},
		"text like a diff":   {`base; printf 'diff --git a b\n@@ -1 +1 @@\nrename to x' >>f`, "f>f -10,0+11,3"},
		"ref moved on":       {"base; git checkout -qb other; echo x >x; commit; git tag -f base; git checkout -q main" + third + "; commit", found},
		"file named as ref":  {"base; touch base HEAD", ">HEAD; >base"},
		"in conflict":        {"base; git checkout -qb other; edit f 3s/line/x/; commit; git checkout -q main" + third + "; commit; git merge -q other && exit 1; git checkout -q --ours f", found},
		"nested repository":  {"base; mkdir n; cd n; git init -q; echo x >x; echo y >.gitignore; touch y", ">n/.gitignore; >n/x"},
		"clean submodule":    {"mkdir m; (cd m; start); base", ""},
		"edited submodule":   {"mkdir m; (cd m; start); base; git config diff.ignoreSubmodules all; echo b >m/sub/a", "m>m -1,1+1,1"},
		"moved submodule":    {"mkdir m; (cd m; start); base; git config diff.submodule log; cd m; echo b >b; commit", "m>m -1,1+1,1"},
		"sha256":             {"export GIT_DEFAULT_HASH=sha256; base; touch new" + third, found + "; >new"},
		"assume-unchanged":   {"base; git update-index --assume-unchanged f sub/a" + third, found},
		"assumed, deleted":   {"base; git update-index --assume-unchanged f; rm f", "f>"},
		"skip-worktree":      {"base; git update-index --skip-worktree f" + third, found},
		"sparse":             {"base; git sparse-checkout set --cone --sparse-index other; test ! -e sub; touch new" + third, found + "; >new"},
		"ignoreStat":         {"git config --global core.ignoreStat true; base; touch new" + third, found + "; >new"},
		"split index":        {"git config --global core.splitIndex true; base; touch new" + third, found + "; >new"},
		"-diff":              {"echo '* -diff' >.gitattributes; base" + third, found},
		"binary, moved":      {"echo '* binary' >.gitattributes; base" + third + "; mv f g", "f>g -3,1+3,1"},
		"textconv":           {"echo '* diff=x' >.gitattributes; base; git config diff.x.textconv true; git config diff.x.command true" + third, found},
		"autocrlf":           {"base; git config core.autocrlf true; git config core.safecrlf true" + crlf + third, found},
		"autocrlf, moved":    {"base; git config core.autocrlf true" + crlf + "; mv f g", "f>g"},
		"eol":                {"echo 'f text eol=crlf' >.gitattributes; base" + crlf + third, found},
		"more than one call": {"base; i=100; while [ $i -lt 600 ]; do echo $i >n$i; i=$((i+1)); done", manyAdded()},
	} {
		t.Run(name, func(t *testing.T) {
			co := checkout(t, c.script, ".")
			before := fingerprint(t, co.Dir)
			if got := summary(diff(t, co, "base")); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if after := fingerprint(t, co.Dir); after != before {
				t.Errorf("the repository was written to:\n%s\nwas:\n%s", after, before)
			}
		})
	}
}

func manyAdded() string {
	var changes []string
	for i := 100; i < 600; i++ {
		changes = append(changes, fmt.Sprintf(">n%d", i))
	}
	return strings.Join(changes, "; ")
}

func TestDiffIgnoresTheUsersSettings(t *testing.T) {
	c := checkout(t, `base; edit f '3s/line/x/;5s/line/y/'; mv f é
		printf '#!/bin/sh\ntouch ran\n' >.git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
		for setting in diff.external=true diff.noprefix=true diff.mnemonicPrefix=true diff.relative=true \
			core.quotePath=false color.ui=always color.diff=always diff.context=9 diff.interHunkContext=9 \
			diff.renames=false diff.renameLimit=1 diff.algorithm=patience diff.orderFile=absent \
			core.bigFileThreshold=1 core.fsmonitor=.git/hooks/post-index-change status.showUntrackedFiles=no
		do git config "${setting%=*}" "${setting#*=}"; done`, "sub")
	t.Setenv("GIT_DIFF_OPTS", "-u5")
	t.Setenv("GIT_EXTERNAL_DIFF", "true")
	t.Setenv("GIT_LITERAL_PATHSPECS", "1")
	d := diff(t, c, "base")
	if got, want := summary(d), "f>é -3,1+3,1 -5,1+5,1"; got != want || d.Top != filepath.Dir(c.Dir) {
		t.Errorf("got %q in %s, want %q", got, d.Top, want)
	}
	if exists(filepath.Join(d.Top, "ran")) {
		t.Error("a hook ran")
	}
}

func TestOddNames(t *testing.T) {
	testtree.Long(t)
	for _, name := range []string{"a b", " a ", `"a"`, "'a'", "`a`", "a\nb", "a\tb", `a\b`, "日本", "-a", ":a", "*", "a,b", "git~1"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("NAME", name)
			c := checkout(t, `git config --global core.protectNTFS false; mkdir "./$NAME"; cd "./$NAME"; mkdir "./$NAME"
				lines a >"./$NAME/$NAME"; lines moved >"./${NAME}1"; base; git config --global --unset core.protectNTFS
				edit "./$NAME/$NAME" 2d; mv "./${NAME}1" "./${NAME}2"; echo x >"./${NAME}3"`, name+"/"+name)
			d := diff(t, c, "base")
			if got, want := summary(d), strings.ReplaceAll("N/N>N/N -2,1+1,0; N1>N2; >N3", "N", name); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if paths, _ := c.Files(t.Context()); !slices.Contains(paths, filepath.Join(c.Dir, name)) {
				t.Errorf("the file is not among %q", paths)
			}
		})
	}
}

func TestDiffThroughALinkToALinkedWorkTree(t *testing.T) {
	c := checkout(t, `mkdir r; cd r; base; git worktree add -q ../w; git rev-parse HEAD >../base
		cd ../w; edit f 1d; commit; echo x >new; ln -s w/sub ../link`, "link")
	root := filepath.Dir(c.Dir)
	base, err := os.ReadFile(filepath.Join(root, "base"))
	must(t, err)
	d := diff(t, c, "main")
	if d.Top != filepath.Join(root, "w") || d.Base+"\n" != string(base) || summary(d) != "f>f -1,1+0,0; >new" {
		t.Errorf("got %+v", d)
	}
}

func TestAnAddedFileIsTouchedEverywhere(t *testing.T) {
	if !(Change{New: "/f"}).Touches(7, 7) {
		t.Error("line 7 is untouched")
	}
}

// Every line is unique and none moves, so an edit has only one right diff.
func TestTouchesAndOldLineAgreeWithTheEdit(t *testing.T) {
	c := checkout(t, "base", ".")
	rapid.Check(t, func(rt *rapid.T) {
		var text strings.Builder
		origins := []int{0} // by new line: its old line, or 0 if it is new
		for old := 1; old <= 11; old++ {
			for range rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(rt, "inserted") {
				_, _ = fmt.Fprintf(&text, "new %d\n", len(origins))
				origins = append(origins, 0)
			}
			if old <= 10 && rapid.IntRange(0, 3).Draw(rt, "fate") < 3 {
				_, _ = fmt.Fprintf(&text, "line %d of f\n", old)
				origins = append(origins, old)
			}
		}
		must(rt, os.WriteFile(filepath.Join(c.Dir, "f"), []byte(text.String()), 0o644))
		d, err := c.Diff(t.Context(), "base", t.TempDir())
		must(rt, err)
		change := Change{Old: "f", New: "f"}
		if len(d.Changes) > 0 {
			change = d.Changes[0]
		}
		for first := 1; first < len(origins); first++ {
			if old := origins[first]; old != 0 && change.OldLine(first) != old {
				rt.Fatalf("line %d was %d, not %d: %+v", first, old, change.OldLine(first), change)
			}
			touched := false
			for last := first; last < len(origins); last++ {
				touched = touched || origins[last] == 0 || origins[last]-origins[first] != last-first
				if change.Touches(first, last) != touched {
					rt.Fatalf("lines %d to %d: want %v: %+v", first, last, touched, change)
				}
			}
		}
	})
}
