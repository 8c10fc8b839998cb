package python

import (
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/proc"
)

// Each case lays out the files that the tool leaves, for a project in "repo/app". TOP stands for the folder above both,
// and HASH for Hatch's digest of the project's path.
func TestEachToolsEnvironmentIsFound(t *testing.T) {
	const workspace = "[tool.uv.workspace]\nmembers = ['app']\n"
	for name, c := range map[string]struct {
		files map[string]string
		env   []string
		want  string
	}{
		"none":         {map[string]string{"repo/.venv/pyvenv.cfg": ""}, nil, ""},
		"uv workspace": {map[string]string{"repo/pyproject.toml": workspace, "repo/uv.lock": "", "repo/.venv/pyvenv.cfg": ""}, nil, "uv repo/.venv"},
		"uv elsewhere": {map[string]string{"repo/app/uv.lock": "", "e/pyvenv.cfg": ""}, []string{"UV_PROJECT_ENVIRONMENT", "TOP/e"}, "uv e"},
		"PDM":          {map[string]string{"repo/app/.pdm-python": "TOP/e/bin/python", "e/pyvenv.cfg": "", "repo/app/venv/pyvenv.cfg": ""}, nil, "PDM e"},
		"Poetry":       {map[string]string{"repo/app/poetry.lock": "", "bin/poetry": "#!/bin/sh\necho TOP/e\n", "e/pyvenv.cfg": ""}, nil, "Poetry e"},
		"Hatch": {
			map[string]string{"hatch/env/virtual/app/HASH/app/pyvenv.cfg": "", "hatch/env/virtual/app/HASH/hatch-test.py3.12/pyvenv.cfg": "", "hatch/env/virtual/app/HASH/lint/pyvenv.cfg": ""},
			nil, "Hatch hatch/env/virtual/app/HASH/hatch-test.py3.12",
		},
		"active conda": {map[string]string{"e/conda-meta/history": "", "e/bin/python": ""}, []string{"CONDA_PREFIX", "TOP/e"}, "the active conda e"},
		"conda's base": {map[string]string{"e/conda-meta/history": "", "e/bin/python": ""}, []string{"CONDA_PREFIX", "TOP/e", "CONDA_DEFAULT_ENV", "base"}, ""},
		"the usual name": {
			map[string]string{"repo/app/venv/pyvenv.cfg": "", "e/conda-meta/history": "", "e/bin/python": ""}, []string{"CONDA_PREFIX", "TOP/e"}, "the project repo/app/venv",
		},
		"another name": {map[string]string{"repo/app/.docs-env/pyvenv.cfg": ""}, nil, "an repo/app/.docs-env"},
		"a plain name": {map[string]string{"repo/app/.docs-env/pyvenv.cfg": "", "repo/app/env/pyvenv.cfg": ""}, nil, "an repo/app/env"},
		"Poetry before another name": {
			map[string]string{"repo/app/.docs-env/pyvenv.cfg": "", "repo/app/poetry.lock": "", "bin/poetry": "#!/bin/sh\necho TOP/e\n", "e/pyvenv.cfg": ""}, nil, "Poetry e",
		},
		"conda before another name": {
			map[string]string{"repo/app/.docs-env/pyvenv.cfg": "", "e/conda-meta/history": "", "e/bin/python": ""}, []string{"CONDA_PREFIX", "TOP/e"}, "the active conda e",
		},
		"named conda": {
			map[string]string{"repo/app/environment.yml": "name: lab\r\n", ".conda/environments.txt": "TOP/envs/x\nTOP/envs/lab\n", "envs/lab/conda-meta/history": "", "envs/lab/bin/python": ""},
			nil, "the conda envs/lab",
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := testtree.Write(t, map[string]string{"repo/app/pyproject.toml": ""})
			dir := filepath.Join(top, "repo", "app")
			sum := sha256.Sum256([]byte(dir))
			fill := strings.NewReplacer("TOP", top, "HASH", base64.URLEncoding.EncodeToString(sum[:])[:8]).Replace
			for path, content := range c.files {
				path = filepath.Join(top, fill(path))
				if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(fill(content)), 0o700) != nil {
					t.Fatal("cannot write", path)
				}
			}
			variables := append([]string{
				"HOME", top, "HATCH_DATA_DIR", "TOP/hatch", "PATH", "TOP/bin", "VIRTUAL_ENV", "", "CONDA_PREFIX", "", "CONDA_DEFAULT_ENV", "", "UV_PROJECT_ENVIRONMENT", "",
			}, c.env...)
			for i := 0; i < len(variables); i += 2 {
				t.Setenv(variables[i], fill(variables[i+1]))
			}
			procs, got := proc.NewFamily(), ""
			defer procs.Close()
			for _, e := range environments {
				if found := e.find(place{t.Context(), procs, dir, dir}); found != "" && got == "" {
					tool, _, _ := strings.Cut(e.name, " environment")
					got = strings.TrimSuffix(tool, "'s") + " " + strings.TrimPrefix(found, top+"/")
				}
			}
			if got != fill(c.want) {
				t.Errorf("got %q, want %q", got, fill(c.want))
			}
		})
	}
}

func TestTheHintForPytestSuitsTheEnvironment(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"`'/a b/python' -m pip install pytest`":          {"pyvenv.cfg": "home = /opt/uv = 1\n"},
		"`uv pip install --python '/a b/python' pytest`": {"pyvenv.cfg": "home = /usr/bin\nuv = 0.9.0\n"},
		"only for naysay itself":                         {"pyvenv.cfg": "uv = 0.9.0\n", "uv-receipt.toml": ""},
	} {
		python := interpreter{Executable: "/a b/python", Prefix: testtree.Write(t, files)}
		if got := python.howToGetPytest(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
