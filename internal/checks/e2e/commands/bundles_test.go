//go:build shared

package commands

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
)

// The bundles are third-party data, and are kept outside the repository.
const realBundles = "../../../../../shared/data/bundles"

func TestRealBundles(t *testing.T) {
	testtree.Long(t)
	table, err := os.ReadFile(filepath.Join(realBundles, "EXPECTED.tsv"))
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma = '\t'
	rows, failure := reader.ReadAll()
	if err != nil || failure != nil || len(rows) < 25 {
		t.Fatalf("%d rows: %v %v", len(rows), err, failure)
	}
	for _, row := range rows[1:] {
		name, verdict, want := row[0], row[1], strings.TrimPrefix(row[2], "-")
		dir, inside, around := filepath.Join(realBundles, name), filepath.Join(t.TempDir(), "b.tar"), filepath.Join(t.TempDir(), "b.tar.gz")
		for _, args := range [][]string{{"-cf", inside, "-C", dir, "."}, {"-czf", around, "-C", realBundles, name}} {
			if err := exec.Command("tar", args...).Run(); err != nil {
				t.Fatal(err)
			}
		}
		for _, path := range []string{dir, inside, around} {
			var out bytes.Buffer
			code, counts := cli.Main([]string{"verify", path}, &out, &out), map[string]int{}
			for _, match := range regexp.MustCompile(`(?m)^FAIL ([\w-]+)`).FindAllStringSubmatch(out.String(), -1) {
				counts[match[1]]++
			}
			var got []string
			for _, reason := range slices.Sorted(maps.Keys(counts)) {
				got = append(got, fmt.Sprintf("%s:%d", reason, counts[reason]))
			}
			if code != map[string]int{"pass": 0, "refuse": 1}[verdict] || strings.Join(got, ",") != want {
				t.Errorf("%s as %s: want %s %s, got exit %d:\n%s", name, filepath.Base(path), verdict, want, code, &out)
			}
		}
	}
}

func TestTheRegistryOfTheFirstReleaseStillChecks(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../../../shared/released/b0a9915/registry")); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"check", "build", "check"} {
		var out bytes.Buffer
		if code := cli.Main([]string{"registry", command, "-C", dir, "--out", "site"}, &out, &out); code != 0 {
			t.Fatalf("%s: exit %d\n%s", command, code, &out)
		}
	}
}
