package python

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
)

func TestInstalledCopiesAreTracedToTheirSources(t *testing.T) {
	top := testtree.Write(t, map[string]string{
		"p/pyproject.toml":                  "[tool.x]\nname = 'other'\n[project]\nname = 'Sea-Tides'\n",
		"p/code/__init__.py":                "",
		"p/code/height.py":                  "a = 1\nb = 2\nc = 3\nadded = 4\n",
		"p/extra/__init__.py":               "",
		"p/extra/height.py":                 "unrelated = 1\n",
		"p/tools/entry.py":                  "print('tides')\n",
		"site/sea/tides/__init__.py":        "",
		"site/sea/tides/height.py":          "a = 1\nb = 2\nc = 3\n",
		"site/sea/tides/_version.py":        "version = 1\n",
		"site/tides_cli.py":                 "print('tides')\n",
		"site/sea_tides-1.dist-info/RECORD": "sea/tides/__init__.py,,\nsea/tides/height.py,,\nsea/tides/_version.py,,\ntides_cli.py,,\n",
		"site/other/height.py":              "a = 1\nb = 2\nc = 3\n",
		"site/other-1.dist-info/RECORD":     "other/height.py,,\n",
	})
	in := func(path string) string { return filepath.Join(top, "p", path) }
	s := &subject{
		Project: hosted.Project{Options: lang.Options{WorkTree: func(path string) string { return path }}},
		layout:  layout{Layout: hosted.Layout{Root: in(""), Sources: []string{in("code/__init__.py"), in("code/height.py"), in("extra/__init__.py"), in("extra/height.py"), in("tools/entry.py")}}},
		python:  &interpreter{Sites: []string{filepath.Join(top, "site")}},
	}
	want := s.modules()
	want["sea.tides"], want["sea.tides.height"], want["tides_cli"] = in("code/__init__.py"), in("code/height.py"), in("tools/entry.py")
	if got := s.importNames(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
