package lang

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/testtree"
)

func TestWhichSourceMayHelpTheTests(t *testing.T) {
	files := map[string]string{
		"test_a.py": "import shop, outcome, expecting, helpers", "test_b.py": "import alone", "test_c.py": "import driver", "conftest.py": "pytest_plugins = ['plugin']",
		"shop/__init__.py": "from shop import cart, fakes", "shop/cart.py": "", "shop/fakes.py": "",
		"outcome.py": "", "expecting.py": "import pytest, inner", "inner.py": "", "helpers.py": "import deep", "deep.py": "",
		"plugin.py": "", "alone.py": "", "driver.py": "import subprocess", "unused.py": "",
	}
	root := testtree.Write(t, files)
	im := Imports{Settings: []string{root + "/conftest.py"}, Index: "__init__", Statement: `(?m)^\s*(from|import)\s.*\b%s\b`}
	for name := range files {
		if strings.HasPrefix(name, "test_") {
			im.Tests = append(im.Tests, filepath.Join(root, name))
		} else if name != "conftest.py" {
			im.Sources = append(im.Sources, filepath.Join(root, name))
		}
	}
	for name, want := range map[string]bool{
		"outcome.py": true, "expecting.py": true, "inner.py": true, "deep.py": true, "plugin.py": true, "driver.py": true,
		"shop/cart.py": false, "shop/fakes.py": false, "alone.py": false, "unused.py": false,
	} {
		if got := im.HelpsTests(filepath.Join(root, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
