//go:build newergo

package golang

import (
	"bytes"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
)

// Go 1.27 has generic methods, and math/rand/v2 declares one. The go command downloads that toolchain.
func TestANewerToolchainDoesNotStopASweep(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", "go1.27.3")
	dir := testtree.Write(t, map[string]string{
		"go.mod": "module x\ngo 1.27\n",
		"a.go": `package x

import (
	"errors"
	"math/rand/v2"
	"strconv"
)

type Box struct{ n int }

func (b Box) Map[T any](f func(int) T) (result T, err error) {
	if b.n < 0 {
		return result, errors.New("negative")
	}
	return f(b.n), nil
}

func Pick(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, err
	}
	return rand.IntN(n + 1), nil
}
`,
		"a_test.go": `package x

import "testing"

func TestMap(t *testing.T) {
	if _, err := (Box{-1}).Map(func(int) int { return 1 }); err == nil {
		t.Fatal("accepted")
	}
}
`,
	})
	var out bytes.Buffer
	if code := cli.Main([]string{"sweep", "-C", dir, "--no-cache"}, &out, &out); code != 1 || !strings.Contains(out.String(), "1/2 caught") {
		t.Errorf("exit %d:\n%s", code, &out)
	}
}
