package overwrite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestWhatAnOutputMayReplace(t *testing.T) {
	const result, foreign, input = `{"format": "naysay.sweep/1"}`, "not a result or report", "which this run reads"
	top := testtree.Write(t, map[string]string{
		"here/a.json": "{}", "here/empty.json": "", "here/empty.py": "", "here/result": result, "here/shard": result, "here/bundle/r.json": result,
		"here/receipt.json": `{"format": "naysay.receipt/1"}`, "here/page": "<!doctype html>\n<!-- naysay.report/1 -->", "here/log": "::notice title=naysay::",
		"other/package.json": "{}", "other/sub/a.json": "{}", "loose/a.JSON": "old", "loose/empty": "", "loose/a.py": "code",
	})
	if err := os.Link(top+"/here/shard", top+"/here/alias"); err != nil {
		t.Fatal(err)
	}
	in := Inputs{Dir: top + "/here", Files: []string{top + "/here/shard", top + "/here/planned"}, Folders: []string{top + "/here/bundle"}}
	for name, want := range map[string]string{
		"here/new.py": "", "here/empty.json": "", "here/result": "", "here/page": "", "here/log": "", "here/bundle/new.json": "", "loose/a.JSON": "", "loose/empty": "",
		"here/a.json": foreign, "here/empty.py": foreign, "here/receipt.json": foreign, "other/package.json": foreign, "other/sub/a.json": foreign, "loose/a.py": foreign,
		"here/shard": input, "here/alias": input, "here/planned": input, "here/bundle/r.json": input,
	} {
		err := Check(Output{Flag: "--json", Name: name, Path: filepath.Join(top, name), Extensions: []string{".json"}}, in)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if err := Check(Output{Path: os.DevNull}, Inputs{Files: []string{os.DevNull}}); err != nil {
		t.Errorf("a device: got %v", err)
	}
}
