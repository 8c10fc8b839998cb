package change

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// A line that ends in "helper" is part of one, and one that ends in "product" is not.
func TestWhichLinesBelongToHelpers(t *testing.T) {
	for _, files := range []map[string]string{{
		"test_a.py":       "from kit import refuses, check\ndef test_it(clock):\n    assert refuses(check, BAD)\n",
		"kit/__init__.py": "from .util import refuses, check\n__all__ = ['refuses']\n",
		"kit/util.py": `import re  # product
LIMIT = 3  # product
BAD = [  # helper
    -1,  # helper
]
BAD.append(4)  # helper

def clean(n):
    return n  # product

def check(n):
    if clean(n) > LIMIT:  # product
        raise ValueError(n)

def attempt(f, x):
    f(x)  # helper

def refuses(f, x):
    try:
        attempt(f, x)
    except ValueError:
        return True
    raise RuntimeError("accepted")  # helper

@pytest.fixture(autouse=True)
def quiet():
    yield  # helper

def unused():
    return 1  # product
`}, {
		"test_a.go": "func TestIt(t *testing.T) { MustRefuse(t, Check(Bad[0])) }",
		"a.go": `package a

var (
	Bad = []int{-1} // helper
)

// MustRefuse is for tests of Check.
func MustRefuse(t T, err error) {
	if err == nil { // helper
		t.Errorf("accepted")
	}
}

func Check(n int) error {
	return errors.New("no") // product
}
`}, {
		"test_a.js": "const { refuses, check } = require('./kit'); const build = require('./maker');",
		"kit.js":    "function refuses(f) {\n  return !f(); // helper\n}\nconst check = () => {\n  throw new Error('no'); // product\n};\nmodule.exports = { refuses, check };\n",
		"maker.js":  "module.exports = function () {\n  return {}; // helper\n};\n",
	}} {
		root, h := testtree.Write(t, files), &Helpers{}
		for name := range files {
			if path := filepath.Join(root, name); strings.HasPrefix(name, "test_") {
				h.Tests = append(h.Tests, path)
			} else {
				h.Sources = append(h.Sources, path)
			}
		}
		for name, text := range files {
			for i, line := range strings.Split(text, "\n") {
				_, got := h.Touched(filepath.Join(root, name), func(first, last int) bool { return first <= i+1 && i+1 <= last })
				if got && strings.HasSuffix(line, "product") || !got && strings.HasSuffix(line, "helper") {
					t.Errorf("%s:%d: %s: got %v", name, i+1, line, got)
				}
			}
		}
	}
}
