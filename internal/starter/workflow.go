package starter

import (
	"bytes"
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/mod/semver"

	"github.com/naysay/naysay/internal/usage"
)

// WorkflowPath is relative to the top of the repository.
const WorkflowPath = ".github/workflows/naysay.yml"

// MaxShards is the size of the largest matrix that GitHub runs.
const MaxShards = 256

const action, branch = "naysay/naysay", "main"

//go:embed workflow.yml.tmpl
var workflowText string

var workflowTemplate = template.Must(template.New("").Delims("<<", ">>").Funcs(template.FuncMap{"literal": literal}).Parse(workflowText))

// A Workflow gates pull requests with GitHub Actions.
type Workflow struct {
	// Top is the repository's top folder, and Dir is the config's root relative to it.
	Top, Dir string
	// Shards below 2 give a single job.
	Shards int
	// Version is naysay's own.
	Version string
	// Ratchet is set if the lock records the gaps. Without such a lock, --ratchet would be an error.
	Ratchet bool
	// Skip is passed as --skip. It is empty if the config says which tests to leave out.
	Skip string
}

// args returns the Action's input of that name, which has an argument on each line.
func (w Workflow) args() string {
	switch {
	case w.Skip != "" && w.Ratchet:
		return literal("--ratchet\n--skip="+w.Skip) + " # --ratchet allows the gaps that naysay.lock records"
	case w.Skip != "":
		return literal("--skip=" + w.Skip)
	case w.Ratchet:
		return "--ratchet # allows the gaps that naysay.lock records"
	}
	return ""
}

// skipFlag returns what another command needs in order to run the same tests as the workflow.
func (w Workflow) skipFlag() string {
	if w.Skip == "" {
		return ""
	}
	return " --skip " + usage.ShellWord(w.Skip)
}

// command returns the command that writes the workflow again.
func (w Workflow) command() string {
	if w.Shards > 1 {
		return "naysay init --ci --force --shards " + strconv.Itoa(w.Shards) + w.skipFlag()
	}
	return "naysay init --ci --force" + w.skipFlag()
}

// ref returns the git ref of the action to use: this naysay's version if it is a release, or else the main
// branch.
func (w Workflow) ref() string {
	if w.Version != "" && semver.Canonical(w.Version) == w.Version && semver.Prerelease(w.Version) == "" {
		return w.Version
	}
	return branch
}

// Render returns the workflow for a project.
func (w Workflow) Render(s Survey) ([]byte, error) {
	s.Projects = slices.Clone(s.Projects)
	for i, p := range s.Projects {
		dir := path.Join(w.Dir, p.Dir)
		if !canQuote(dir) || !canQuote(w.Dir) {
			return nil, usage.Errorf("a workflow cannot name the folder %q, which is not UTF-8", path.Join(w.Dir, p.Dir)).WithHint("rename the folder")
		}
		if dir == ".." || strings.HasPrefix(dir, "../") {
			return nil, usage.Errorf("the %s project at %s lies outside the repository, so a workflow would not find it", p.Language, shown(p.Dir)).
				WithHint("give the repository a project file of its own; for Go, GOWORK=off leaves a workspace out")
		}
		s.Projects[i].Dir = dir
	}
	var matrix []string
	for shard := 1; w.Shards > 1 && shard <= w.Shards; shard++ {
		matrix = append(matrix, strconv.Itoa(shard))
	}
	var out bytes.Buffer
	err := workflowTemplate.Execute(&out, map[string]any{
		"Action": action + "@" + w.ref(), "Dir": w.Dir, "Shards": len(matrix), "Matrix": strings.Join(matrix, ", "), "Steps": repository(w.Top).setUp(s),
		"Args": w.args(), "SetUpNode": setUpNode,
	})
	return out.Bytes(), err
}
