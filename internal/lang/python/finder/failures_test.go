package finder_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/proc"
)

func TestASearchThatFailsFindsNothing(t *testing.T) {
	for _, c := range []struct{ python, inTheWay, want string }{
		{"echo", "script", "script: not a directory"},
		{"echo", "request.json/a", "request.json: is a directory"},
		{"false", "other", "exit status 1"},
		{"echo", "other", "reading the sites that echo found"},
	} {
		r := finder.Request{Python: c.python, Temp: testtree.Write(t, map[string]string{c.inTheWay: ""}), Procs: proc.NewFamily()}
		if found, err := finder.Find(t.Context(), r); found != nil || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, %v; want %s", found, err, c.want)
		}
	}
}
