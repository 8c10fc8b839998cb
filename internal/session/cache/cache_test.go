package cache

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// checkOut makes a project, and then runs a script in it.
func checkOut(t *testing.T, script string) string {
	root := t.TempDir()
	shell(t, root, "echo code >code.py; echo '$GITHUB_SHA GITHUB_EVENT_{name}' >>code.py; mkdir data; echo a >data/a; "+script)
	return root
}

func open(t *testing.T, s Store, root string, environ ...string) *Cache {
	c, err := Open(s, Project{
		Root: root, WorkTree: root, Scratch: t.TempDir(), Environ: append(environ, "PATH=/bin", "GITHUB_ACTIONS=true"), Since: time.Now().Add(3 * time.Second),
		Inputs: []lang.Inputs{{Code: []string{filepath.Join(root, "code.py")}}},
	})
	must(t, err)
	return c
}

var topic = sweep.Topic{ID: "m"}

// remember adds a run that depended on one name.
func remember(c *Cache, n name) {
	c.load()
	var f trial.Footprint
	f.Add(c.number(n))
	c.used = f.Union(c.common)
	c.Remember(topic, []sweep.Past{{Showed: sweep.PassedAlone, Footprint: c.used}})
}

func TestWhichChangesBreakAFact(t *testing.T) {
	for _, c := range []struct {
		name
		script, environ string
		holds           bool
	}{
		{name{file, "./data/a"}, "touch -t 200001010000 data/a; echo b >data/b", "", true},
		{name{file, "./data/a"}, "echo b >data/a", "", false},
		{name{file, "./data/a"}, "chmod +x data/a", "", false},
		{name{file, "./data/a"}, "mv data/a data/b; ln -s b data/a", "", false},
		{name{file, "./data/b"}, "", "", true},
		{name{file, "./data/b"}, "mkdir data/b", "", false},
		{name{listing, "./data"}, "echo b >data/a; mkdir data/__pycache__", "", true},
		{name{listing, "./data"}, "echo b >data/b", "", false},
		{name{variable, "A"}, "", "B=1", true},
		{name{variable, "A"}, "", "A=", false},
		{name{variable, "A"}, "", "GOFLAGS=-race", false},
		{name{Kind: environment}, "", "GITHUB_RUN_ID=1 TERM=dumb PWD=/", true},
		{name{Kind: environment}, "", "GITHUB_SHA=1", false},
		{name{Kind: environment}, "", "GITHUB_EVENT_NAME=push", false},
		{name{Kind: environment}, "", "CI_STRICT=1", false},
		{name{Kind: environment}, "", "B=1", false},
	} {
		s := Store{Dir: t.TempDir()}
		first := open(t, s, checkOut(t, ""))
		remember(first, c.name)
		must(t, errors.Join(first.Save(), first.PutWhole(nil, Whole{})))
		second := open(t, s, checkOut(t, c.script), strings.Fields(c.environ)...)
		holding, _ := second.Recall(topic)
		if _, whole := second.Whole(nil); whole != c.holds || (len(holding) == 1) != c.holds {
			t.Errorf("%+v: %d runs hold, and the whole result: %v", c, len(holding), whole)
		}
	}
}

func TestNothingIsStoredAboutCodeThatChangedMeanwhile(t *testing.T) {
	s, root := Store{Dir: t.TempDir()}, checkOut(t, "")
	c := open(t, s, root)
	remember(c, name{variable, "A"})
	c.world.Since = time.Now().Add(-time.Hour)
	_, openErr := Open(s, c.world.Project)
	for i, err := range []error{c.Save(), c.PutWhole(nil, Whole{}), openErr} {
		if !errors.Is(err, ErrUnusable) {
			t.Errorf("%d: got %v", i, err)
		}
	}
	if entries, _ := os.ReadDir(s.Dir); len(entries) > 0 {
		t.Errorf("the store has %v", entries)
	}
}

func TestAnEditThatIsTakenBackFindsItsRunsAgain(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	for i, value := range []string{"1", "2", "3", "1", "4", "5", "2"} {
		c := open(t, s, checkOut(t, ""), "A="+value)
		if holding, _ := c.Recall(topic); (len(holding) > 0) != (i == 3) {
			t.Errorf("sweep %d: %d runs hold", i, len(holding))
		}
		remember(c, name{variable, "A"})
		must(t, c.Save())
	}
}

func TestAnInvalidRoundLeavesNothing(t *testing.T) {
	s, root := Store{Dir: t.TempDir()}, checkOut(t, "")
	c := open(t, s, root)
	remember(c, name{variable, "A"})
	must(t, c.Save())
	c.Forget()
	if holding, _ := open(t, s, root).Recall(topic); len(holding) > 0 {
		t.Errorf("got %v", holding)
	}
}
