package action

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestARelease(t *testing.T) {
	testtree.Long(t)
	tar := exec.Command("tar", "-czf", "-", "naysay")
	tar.Dir = testtree.Write(t, with{"naysay": "#!/bin/sh\necho the released naysay\n"})
	archive, err := tar.Output()
	if err != nil {
		t.Fatal(err)
	}
	name := "naysay_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	checksums := func(content string) string {
		return fmt.Sprintf("%064d  %s.sbom\n%x  %s\n", 0, name, sha256.Sum256([]byte(content)), name)
	}
	tools := []string{"bash", "mktemp", "uname", "awk", "tar", "gzip", "chmod", "rm", "od", "tr", map[string]string{"linux": "sha256sum", "darwin": "shasum"}[runtime.GOOS]}
	noGo := only(t, append(tools, "curl")...)

	const builds = "to download, and building naysay needs Go"
	for _, c := range []struct {
		ref, path string
		// changes are to the release's files. Some contents stand for the server's faults.
		changes with
		status  int
		want    string
	}{
		{"v1.2.3", noGo, nil, 0, "the released naysay"},
		{"v1.2.4", noGo, nil, 2, "no release of v1.2.4 " + builds},
		{"main", noGo, nil, 2, "no release of main " + builds},
		{"v1.2.3", only(t, tools...), nil, 2, "needs curl"},
		{"v1.2.3", noGo, with{name: string(archive) + "\x00"}, 2, "does not match the release's checksum"},
		{"v1.2.3", noGo, with{name: "absent"}, 2, name + ": 404"},
		{"v1.2.3", noGo, with{name: "cut short"}, 2, name + ": curl exited with 18"},
		{"v1.2.3", noGo, with{name: "text", "checksums.txt": checksums("text")}, 2, "cannot unpack"},
		{"v1.2.3", noGo, with{"checksums.txt": "<html>"}, 2, "has no checksum for " + name},
		{"v1.2.3", noGo, with{"checksums.txt": "forbidden"}, 2, "checksums.txt: 403"},
	} {
		files := with{name: string(archive), "checksums.txt": checksums(string(archive))}
		maps.Copy(files, c.changes)
		mux := http.NewServeMux()
		// GitHub too keeps the files elsewhere.
		mux.HandleFunc("/maker/naysay/releases/download/v1.2.3/{name}", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/store/"+r.PathValue("name"), http.StatusFound)
		})
		mux.HandleFunc("/store/{name}", func(w http.ResponseWriter, r *http.Request) {
			switch content := files[r.PathValue("name")]; content {
			case "absent":
				w.WriteHeader(http.StatusNotFound)
			case "forbidden":
				w.WriteHeader(http.StatusForbidden)
			case "cut short":
				w.Header().Set("Content-Length", "100")
			default:
				fmt.Fprint(w, content)
			}
		})
		server := httptest.NewServer(mux)
		j := newJob(t, t.TempDir(), nil, c.path, "GITHUB_SERVER_URL="+server.URL)
		j.contexts["github.action_repository"], j.contexts["github.action_ref"] = "maker/naysay", c.ref
		j.steps("build").want(c.status, "", c.want)
		server.Close()
		if (j.output("program") != "") != (c.status == 0) || strings.Contains(j.log, "the released naysay") != (c.status == 0) {
			t.Errorf("%s: the program is %q, after\n%s", c.want, j.output("program"), j.log)
		}
	}
}
