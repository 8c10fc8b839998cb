package action

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

type comment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// serve stands in for GitHub's API, with the comments of pull request 7.
func serve(t *testing.T, comments *[]comment) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/owner/project/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		_ = json.NewEncoder(w).Encode((*comments)[min(page*100-100, len(*comments)):min(page*100, len(*comments))])
	})
	write := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-token" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		id, err := strconv.Atoi(r.PathValue("id"))
		if err != nil {
			id = len(*comments)
			*comments = append(*comments, comment{ID: id, User: map[string]string{"type": "Bot"}})
		}
		_ = json.NewDecoder(r.Body).Decode(&(*comments)[id])
	}
	mux.HandleFunc("POST /repos/owner/project/issues/7/comments", write)
	mux.HandleFunc("PATCH /repos/owner/project/issues/comments/{id}", write)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestComment(t *testing.T) {
	testtree.Long(t)
	comments, dir := make([]comment, 100), t.TempDir()
	event, push, report := filepath.Join(dir, "event.json"), filepath.Join(dir, "push.json"), filepath.Join(dir, "report.md")
	if err := errors.Join(os.WriteFile(event, []byte(`{"pull_request": {"number": 7}}`), 0o644), os.WriteFile(push, []byte("{}"), 0o644),
		os.WriteFile(report, []byte("a \"later\" $report\n"), 0o644)); err != nil {
		t.Fatal(err)
	}
	env := []string{"GITHUB_API_URL=" + serve(t, &comments), "GITHUB_EVENT_PATH=" + event, "no_proxy=*"}
	again := func(inputs with, more ...string) *job {
		j := newJob(t, dir, inputs, append(env, more...)...)
		j.contexts["steps.run.outputs.comment"] = report
		return j.steps("comment")
	}
	last := func(count int, text string) {
		t.Helper()
		if body := comments[len(comments)-1].Body; len(comments) != count || !strings.Contains(body, text) {
			t.Fatalf("there are %d comments, and the last is %q; want %d and %q", len(comments), body, count, text)
		}
	}

	use(t, checkout(t), with{"working-directory": folder, "comment": "true"}, env...).want(1, "failed")
	last(101, "bad signature")
	// A person quotes it, on the first page.
	comments[0] = comment{Body: comments[100].Body, User: map[string]string{"type": "User"}}
	again(with{"working-directory": folder}).want(0, "")
	last(101, "a \"later\" $report\n")
	again(with{"working-directory": "another"}).want(0, "")
	last(102, "later")

	again(with{"token": "read-only"}).want(0, "", "::warning title=naysay::the comment was not written")
	again(nil, "GITHUB_EVENT_PATH="+push).want(0, "", "not for a pull request")
	again(nil, only(t, "bash", "jq")).want(2, "", "the action needs curl")
	last(102, "later")

	// Each job of a matrix keeps its own comment from run to run, and so does a job's second sweep.
	inMatrix := func(values string) {
		j := newJob(t, dir, nil, env...)
		j.contexts["steps.run.outputs.comment"], j.contexts["toJSON(matrix)"] = report, values
		j.steps("comment").want(0, "")
	}
	for range 2 {
		inMatrix("{\n  \"os\": \"linux\"\n}")
		inMatrix("{\n  \"os\": \"mac\\n@os\"\n}")
		last(104, "-->\n\n    naysay {\"os\":\"mac\\n@os\"}\n\na \"later\"")
	}
	if body := comments[102].Body; !strings.Contains(body, "linux") {
		t.Errorf("the first job's comment is now %q", body)
	}
	again(with{"working-directory": folder, "patterns": "./auth"}).want(0, "")
	last(105, "later")
}
