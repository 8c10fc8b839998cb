// Package action tests the GitHub Action, on a stand-in for the runner that follows action.yml.
package action

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, If, Run, Uses string
			Env, With         map[string]string
		}
	}
}

// top is the action's checkout, and shared a folder that outlives each test.
var top, shared string

func TestMain(m *testing.M) {
	top, _ = filepath.Abs("..")
	text, err := os.ReadFile("../action.yml")
	if err = errors.Join(err, yaml.Unmarshal(text, &manifest)); err == nil {
		shared, err = os.MkdirTemp("", "action")
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared)
	m.Run()
}

// A job is one use of the action.
type job struct {
	*testing.T
	workspace string
	env       []string
	// contexts has the value of each expression.
	contexts     map[string]string
	log, summary string
	status       int
	// caches stands in for GitHub's cache. It has a folder for each key.
	caches string
}

func newJob(t *testing.T, workspace string, inputs map[string]string, env ...string) *job {
	temp := t.TempDir()
	j := &job{T: t, workspace: workspace, caches: t.TempDir(), contexts: map[string]string{"github.action_ref": "v1.2.3", "toJSON(matrix)": "null"}}
	j.env = append([]string{
		"GITHUB_ACTION_PATH=" + top, "GITHUB_WORKSPACE=" + workspace, "GITHUB_REPOSITORY=owner/project", "GITHUB_WORKFLOW=naysay", "GITHUB_JOB=naysay",
		"RUNNER_OS=Linux", "RUNNER_TEMP=" + temp, "RUNNER_TOOL_CACHE=" + temp, "NAYSAY_CACHE=" + filepath.Join(shared, "cache"),
	}, env...)
	for name, input := range manifest.Inputs {
		j.contexts["inputs."+name] = strings.Replace(input.Default, "${{ github.token }}", "the-token", 1)
	}
	j.contexts["inputs.reports"] = ""
	for name, value := range inputs {
		if _, known := manifest.Inputs[name]; !known {
			t.Fatalf("the action has no input %s", name)
		}
		j.contexts["inputs."+name] = value
	}
	return j
}

var (
	expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	stepOutput = regexp.MustCompile(`(?ms)^([a-z]+)<<[0-9a-f]{32}\n(.*?)\n[0-9a-f]{32}$`)
)

func (j *job) evaluate(text string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		return j.contexts[strings.TrimPrefix(expression.FindStringSubmatch(match)[1], "!cancelled() && ")]
	})
}

func (j *job) output(name string) string { return j.evaluate(manifest.Outputs[name].Value) }

// steps runs those with these ids.
func (j *job) steps(ids string) *job {
	for _, step := range manifest.Runs.Steps {
		if !strings.Contains(ids, step.ID) || step.If == "" && j.status != 0 || step.If != "" && j.evaluate(step.If) == "" {
			continue
		}
		if step.Uses != "" {
			j.cache(step.Uses, j.evaluate(step.With["path"]), j.evaluate(step.With["key"]), j.evaluate(step.With["restore-keys"]))
			continue
		}
		files := j.TempDir()
		command := exec.CommandContext(j.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Dir, command.Env = j.workspace, append(os.Environ(), j.env...)
		for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH"} {
			command.Env = append(command.Env, name+"="+filepath.Join(files, name))
		}
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+j.evaluate(value))
		}
		log, err := command.CombinedOutput()
		if command.ProcessState == nil {
			j.Fatal(err)
		}
		read := func(name string) string {
			content, _ := os.ReadFile(filepath.Join(files, name))
			return string(content)
		}
		j.log, j.summary, j.status = j.log+string(log), j.summary+read("GITHUB_STEP_SUMMARY"), max(j.status, command.ProcessState.ExitCode())
		for _, match := range stepOutput.FindAllStringSubmatch(read("GITHUB_OUTPUT"), -1) {
			j.contexts["steps."+step.ID+".outputs."+match[1]] = match[2]
		}
		if changes := read("GITHUB_ENV") + read("GITHUB_PATH"); changes != "" {
			j.Errorf("the step %s changes the job's environment: %s", step.ID, changes)
		}
	}
	return j
}

// cache does what actions/cache would.
func (j *job) cache(action, path, key, prefix string) {
	from, to := path, filepath.Join(j.caches, key)
	if strings.Contains(action, "/restore@") {
		entries, _ := filepath.Glob(filepath.Join(j.caches, prefix+"*"))
		if len(entries) == 0 {
			return
		}
		from, to = entries[0], path
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		j.Fatal(err)
	}
}

// want checks the exit status and the outcome, and that the log holds each text.
func (j *job) want(status int, outcome string, texts ...string) *job {
	j.Helper()
	if j.status != status || j.output("outcome") != outcome {
		j.Fatalf("exit %d and %q, want %d and %q:\n%s", j.status, j.output("outcome"), status, outcome, j.log)
	}
	for _, text := range texts {
		if !strings.Contains(j.log, text) {
			j.Errorf("the log lacks %q:\n%s", text, j.log)
		}
	}
	return j
}

var program string

// built runs the step that builds, once, in a job whose settings are for some other project.
func built(t *testing.T) string {
	if program == "" {
		j := newJob(t, t.TempDir(), nil, "RUNNER_TEMP="+shared, "GOOS=plan9", "GOFLAGS=-mod=vendor", "GOWORK=/no/go.work", "GOTOOLCHAIN=go1.21.0")
		program = j.steps("build").want(0, "", "naysay v1.2.3 (").output("program")
	}
	return program
}

// use runs the action, with the program that is built already.
func use(t *testing.T, workspace string, inputs map[string]string, env ...string) *job {
	j := newJob(t, workspace, inputs, env...)
	j.contexts["steps.build.outputs.program"] = built(t)
	return j.steps("cache run comment")
}
