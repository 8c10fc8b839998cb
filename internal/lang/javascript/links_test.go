package javascript

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
)

// projects lists the packages of each project, with a space between projects.
func projects(all []*layout, root string) string {
	var report []string
	for _, l := range all {
		var dirs []string
		for _, p := range l.packages {
			dirs = append(dirs, fspath.Relative(root, p.dir))
		}
		report = append(report, strings.Join(dirs, "+"))
	}
	return strings.Join(report, " ")
}

func TestLinkedPackagesAreOneProject(t *testing.T) {
	const app, rules = `{"name": "app"}`, `{"name": "rules"}`
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"no link":              {map[string]string{"package.json": app}, ". rules"},
		"file:":                {map[string]string{"package.json": `{"dependencies": {"other-name": "file:./rules/"}}`}, ".+rules"},
		"link:":                {map[string]string{"package.json": `{"devDependencies": {"rules": "link:rules"}}`}, ".+rules"},
		"a relative import":    {map[string]string{"package.json": app, "a.js": "require('./rules/a')"}, ".+rules"},
		"an alias":             {map[string]string{"package.json": app, "a.ts": "import 'rules/a'"}, ".+rules"},
		"a published namesake": {map[string]string{"package.json": app, "a.js": "import 'rules'", "node_modules/rules/package.json": rules}, ". rules"},
		"a chain": {map[string]string{
			"package.json": `{"dependencies": {"z": "file:z"}}`, "z/package.json": `{"dependencies": {"rules": "../rules"}}`,
		}, ".+rules+z"},
		"within one that is apart": {map[string]string{
			"package.json": `{"dependencies": {"in": "file:rules/in"}}`, "rules/in/package.json": `{"name": "in"}`, "rules/in/a.js": "",
		}, ".+rules/in rules"},
		"no manifest at the top": {map[string]string{"app/package.json": `{"dependencies": {"rules": "file:../rules"}}`}, ".+app+rules"},
		"no code at the top":     {map[string]string{"package.json": "{}", "app/package.json": `{"dependencies": {"rules": "file:../rules"}}`}, ".+app+rules"},
		"an example": {map[string]string{
			"package.json": app, "a.test.js": "require('./examples/a')", "examples/a/package.json": `{"dependencies": {"app": "file:../..", "rules": "file:../../rules"}}`,
		}, ". examples/a rules"},
	} {
		maps.Copy(c.files, map[string]string{"rules/package.json": rules, "rules/a.js": ""})
		all, root, err := layoutsOf(t, c.files, ".")
		if got := projects(all, root); err != nil || got != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
		for _, l := range all {
			if at := slices.IndexFunc(l.Sources, func(path string) bool { return !l.holds(path) }); at >= 0 {
				t.Errorf("%s: the project in %s does not hold its source %s", name, l.Root, l.Sources[at])
			}
		}
	}
}

func withPatterns(patterns ...*lang.Pattern) lang.Options {
	return lang.Options{Scope: &lang.Scope{Patterns: patterns}, WorkTree: func(path string) string { return path }}
}

func TestANamedPackageIsJoinedWithTheOneBesideItThatUsesIt(t *testing.T) {
	all, root, err := layoutsOf(t, map[string]string{
		"package.json": "{}", "own.js": "", "app/package.json": `{"dependencies": {"rules": "file:../rules"}}`, "rules/package.json": `{"name": "rules"}`,
	}, ".")
	if got := projects(all, root); err != nil || got != ". app rules" {
		t.Fatalf("with no pattern, got %q and %v", got, err)
	}
	if got := projects(joinLinked(all, withPatterns(&lang.Pattern{Path: filepath.Join(root, "rules")})), root); got != ".+app+rules" {
		t.Errorf("got %q", got)
	}
}

func TestALinkInNodeModulesJoinsAPackage(t *testing.T) {
	all, root, err := layoutsOf(t, map[string]string{"package.json": "{}", "rules/package.json": `{"name": "rules"}`, "node_modules/.keep": ""}, ".")
	if err == nil {
		err = os.Symlink("../rules", filepath.Join(root, "node_modules/rules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := projects(joinLinked(all, withPatterns()), root); got != ".+rules" {
		t.Errorf("got %q", got)
	}
}
