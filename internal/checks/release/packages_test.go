//go:build release

package release

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// withoutGo returns a setting of PATH that has git, a shell's basic tools and these programs.
func withoutGo(t *testing.T, programs ...string) string {
	dir := t.TempDir()
	for _, name := range append(programs, "git", "sh", "env", "sed", "dirname", "uname") {
		path, err := exec.LookPath(name)
		if err := errors.Join(err, os.Symlink(path, filepath.Join(dir, filepath.Base(name)))); err != nil {
			t.Fatal(err)
		}
	}
	return "PATH=" + dir
}

func matches(t *testing.T, pattern string, count int) []string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != count {
		t.Fatalf("%s matches %q, want %d files", pattern, paths, count)
	}
	return paths
}

func testWheel(t *testing.T, packages string) {
	wheel := matches(t, packages+"/*.whl", 1)[0]
	dir, venv := copyOf(t, "examples/python-verifier"), t.TempDir()
	run(t, 0, dir, "python3", "-m", "venv", venv)
	path := withoutGo(t, "uvx", "uv") + ":" + venv + "/bin"
	run(t, 0, dir, "env", path, "pip", "install", "--no-index", "--disable-pip-version-check", wheel)
	holds(t, run(t, 0, dir, "env", path, "naysay", "sweep", "--no-cache"), "12/12 caught")
	run(t, 0, dir, "rm", venv+"/bin/naysay")
	holds(t, run(t, 0, dir, "env", path, "uvx", "--offline", "--no-cache", "--python", venv+"/bin/python", "--from", wheel, "naysay", "version"), "naysay v1.2.3 (")
}

// registry serves these tarballs, and the parser with its dependencies, until it is closed.
func registry(t *testing.T, tarballs []string) *httptest.Server {
	store, modules := t.TempDir(), testtree.NodeModules(t)
	for _, name := range []string{"parser", "types", "helper-string-parser", "helper-validator-identifier"} {
		tarball := filepath.Join(store, name+".tgz")
		run(t, 0, modules+"/@babel", "tar", "-czf", tarball, name)
		tarballs = append(tarballs, tarball)
	}
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	documents := map[string]any{}
	for _, tarball := range tarballs {
		folder, _, _ := strings.Cut(run(t, 0, store, "tar", "-tzf", tarball), "/")
		var manifest map[string]any
		if err := json.Unmarshal([]byte(run(t, 0, store, "tar", "-xzOf", tarball, folder+"/package.json")), &manifest); err != nil {
			t.Fatal(err)
		}
		path, name, version := "/-/"+filepath.Base(tarball), manifest["name"].(string), manifest["version"].(string)
		manifest["dist"] = map[string]string{"tarball": server.URL + path}
		documents["/"+name] = map[string]any{"name": name, "dist-tags": map[string]string{"latest": version}, "versions": map[string]any{version: manifest}}
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, tarball) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if documents[r.URL.Path] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_ = json.NewEncoder(w).Encode(documents[r.URL.Path]) // the client reports a broken answer
	})
	return server
}

// testNPM installs the local tarballs by their paths, and a release's by name.
func testNPM(t *testing.T, local, released string) {
	server := registry(t, matches(t, released+"/*.tgz", 2))
	cache := t.TempDir()
	env := []string{
		"env", "-i", withoutGo(t, "node", "npm", "npx", testtree.NodeModules(t)+"/.bin/pnpm"), "HOME=" + t.TempDir(), "NAYSAY_CACHE=" + cache,
		"npm_config_registry=" + server.URL, "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_fetch_retries=0",
	}
	ways := []struct {
		install, naysay []string
		dir             string
	}{
		{install: append([]string{"npm", "install", "--save-dev"}, matches(t, local+"/*.tgz", 2)...), naysay: []string{"npx", "naysay"}},
		{install: []string{"npx", "--yes", "naysay", "version"}, naysay: []string{"npx", "--offline", "naysay"}},
		{install: []string{"pnpm", "add", "--save-dev", "naysay"}, naysay: []string{"pnpm", "exec", "naysay"}},
	}
	for i := range ways {
		ways[i].dir = copyOf(t, "testdata/cases/js/esm-and-cjs")
		run(t, 0, ways[i].dir, append(env, ways[i].install...)...)
	}
	server.Close()
	for _, way := range ways {
		holds(t, run(t, 1, way.dir, append(append(env, way.naysay...), "sweep", "--no-cache")...), "2/4 caught")
	}
	matches(t, cache+"/babel-parser-*", 0)
}
