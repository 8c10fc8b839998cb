package javascript

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

func (s *subject) setup() (setup lang.Setup) {
	var runners []string
	builds := len(s.Config.JavaScript.Build) > 0
	for _, p := range s.packages {
		plan := s.planOf(p)
		if builds = builds || len(plan.builds) > 0; plan.opaque {
			runners = append(runners, "npm test")
			continue
		}
		for _, run := range plan.runs {
			runners = append(runners, strings.Replace(run.runner, nodeTest, "node:test", 1))
		}
	}
	setup.Runner = strings.Join(slices.Compact(slices.Sorted(slices.Values(runners))), ", ")
	if builds || !slices.ContainsFunc(s.packages, hasBuildScript) {
		return setup
	}
	setup.Build, setup.NeedsBuild = []string{"npm", "run", "build"}, slices.ContainsFunc(s.packages, s.testsLoadOutput)
	if !hasBuildScript(s.packages[0]) {
		setup.Build = append(setup.Build, "--workspaces", "--if-present")
		if fspath.Exists(filepath.Join(s.Root, "pnpm-workspace.yaml")) {
			setup.Build = []string{"pnpm", "--recursive", "run", "build"}
		}
	}
	if s.Root != s.Config.Root {
		setup.Build = slices.Insert(setup.Build, 1, "--prefix="+fspath.Relative(s.Config.Root, s.Root))
	}
	return setup
}

func hasBuildScript(p *pkg) bool { return p.scripts["build"] != "" }

// testsLoadOutput reports whether a test imports from a package's output, or imports the package and its manifest leads there.
func (s *subject) testsLoadOutput(p *pkg) bool {
	folders := "dist|build|out"
	for _, output := range p.outputs {
		folders += "|" + regexp.QuoteMeta(fspath.Relative(p.dir, output))
	}
	targets := `(\.\.?/)+(` + folders + `)[/"']`
	entry := regexp.MustCompile(`"(main|exports|import|require|default|\.[^"]*)"\s*:\s*"(\./)?(` + folders + `)[/"]`)
	if lang.Mentions([]string{filepath.Join(p.dir, manifestName)}, entry) {
		targets += `|\.\./?["']`
		if p.name != "" {
			targets += "|" + regexp.QuoteMeta(p.name) + `[/"']`
		}
	}
	imports, err := regexp.Compile(`\b(from|import|require)[\s(]*["'](` + targets + `)`) // a folder's name may not be UTF-8
	return err == nil && hasBuildScript(p) && lang.Mentions(s.Tests, imports)
}
