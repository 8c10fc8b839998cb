package lang

import (
	"fmt"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

func TestUnreadFrameworks(t *testing.T) {
	for _, c := range []struct{ language, uses, other, want string }{
		{"go", "import (\n\tweb \"github.com/beego/beego/v2/server/web\"\n)", `const a = "github.com/beego/beego"`, "github.com/beego/beego"},
		{"python", "import tornado.web\nfrom tornado import gen", "import tornadoes  # not tornado", "tornado"},
		{"javascript", `const { server } = require("@hapi/hapi");`, `import h from "h3-js";`, "@hapi/hapi"},
	} {
		dir := testtree.Write(t, map[string]string{"uses": c.uses, "other": c.other})
		if got := fmt.Sprint(UnreadFrameworks(c.language, dir, []mutant.File{{Path: "other"}, {Path: "uses"}})); got != "[{"+c.want+" [uses]}]" {
			t.Errorf("%s: got %s", c.language, got)
		}
	}
}
