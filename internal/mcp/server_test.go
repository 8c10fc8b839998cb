package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// An agent is the SDK's client, connected to a server that runs in a copy of an example project.
type agent struct {
	*testing.T
	*sdk.ClientSession
	dir string

	mu       sync.Mutex
	progress []*sdk.ProgressNotificationParams
}

func connect(t *testing.T, example string, without ...string) *agent {
	t.Setenv("NAYSAY_CACHE", t.TempDir())
	a := &agent{T: t, dir: filepath.Join(t.TempDir(), "project")}
	a.must(os.CopyFS(a.dir, os.DirFS("../../examples/"+example)))
	requests, toServer := io.Pipe()
	// The reply to a cancelled call may come after the client has stopped reading.
	replies, toClient, err := os.Pipe()
	a.must(err)
	t.Cleanup(func() { replies.Close() })
	served := make(chan error, 1)
	go func() {
		served <- Serve(context.Background(), session.Request{Dir: a.dir}, without, requests, toClient)
		toClient.Close()
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.progress = append(a.progress, note.Params)
	}})
	a.ClientSession, err = client.Connect(t.Context(), &sdk.IOTransport{Reader: io.NopCloser(replies), Writer: toServer}, nil)
	a.must(err)
	t.Cleanup(func() { a.must(errors.Join(a.Close(), <-served)) })
	return a
}

func (a *agent) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *agent) write(name, text string) {
	a.must(os.MkdirAll(filepath.Dir(filepath.Join(a.dir, name)), 0o700))
	a.must(os.WriteFile(filepath.Join(a.dir, name), []byte(text), 0o600))
}

// call returns a tool's text, and marks an error as one.
func (a *agent) call(tool, arguments string) string {
	a.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	params.SetProgressToken(tool)
	result, err := a.CallTool(a.Context(), params)
	a.must(err)
	return map[bool]string{true: "error: "}[result.IsError] + result.Content[0].(*sdk.TextContent).Text
}

func (a *agent) expect(tool, arguments string, parts ...string) string {
	a.Helper()
	got := a.call(tool, arguments)
	for _, part := range parts {
		if !strings.Contains(got, part) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(parts[0], "error: ") {
			a.Errorf("%s %s: no %s in %s", tool, arguments, part, got)
		}
	}
	return got
}

func (a *agent) tree() (listing string) {
	a.must(filepath.WalkDir(a.dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		listing += path + string(content)
		return err
	}))
	return listing
}

const signatureTest = `package verifier

import "testing"

func TestBadSignature(t *testing.T) {
	r := release()
	r.Signature[0]++
	if Verify(r, public, today) == nil {
		t.Fatal("accepted")
	}
}
`

func TestAnAgentClosesAGap(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "verifier")
	before := a.tree()
	a.expect("sweep", `{"ops":["refusal"]}`, `"passed":false`, `"score":{"caught":2,"scored":6}`, `"total_survivors":4`)
	var page survivorsOutput
	a.must(json.Unmarshal([]byte(a.expect("survivors", `{"file":"./verify.go","limit":1}`, "bad signature", "masked by", "verify_test.go", `29\t\tif !ed25519.Verify`, "+++ b/verify.go")), &page))
	a.expect("survivors", `{"offset":9}`, `"survivors":[]`, `"total_survivors":4`)
	a.expect("survivors", `{"file":"./..."}`, `"total_survivors":4`)
	id := fmt.Sprintf(`{"id":%q}`, page.Survivors[0].ID)
	a.expect("try_mutant", id, `"caught":false`)
	edit := `{"invariant":"it expires","file":"verify.go","find":"now.After(m.Expires)","replace":%q}`
	a.expect("propose_mutant", fmt.Sprintf(edit, "now.After(m.Expires.AddDate(0, 0, 1))"), `"status":"survived"`, "[[mutant]]")
	if a.tree() != before {
		t.Error("the project was written to")
	}
	a.write("signature_test.go", signatureTest)
	a.expect("try_mutant", id, `"caught":true`, "TestBadSignature")
	if listed := a.expect("survivors", `{}`, `"total_survivors":3`); strings.Contains(listed, page.Survivors[0].ID) {
		t.Error("a mutant that is now caught is still listed")
	}

	a.mu.Lock()
	notes := slices.DeleteFunc(slices.Clone(a.progress), func(p *sdk.ProgressNotificationParams) bool { return p.ProgressToken != "sweep" })
	a.mu.Unlock()
	for i := range max(len(notes), 3) {
		if len(notes) < 3 || notes[i].Message == "" || i > 0 && notes[i].Progress <= notes[i-1].Progress {
			t.Fatalf("the progress was %v", notes)
		}
	}

	a.write("verify.go", "package verifier\n")
	a.expect("survivors", `{}`, "the file has changed since the sweep")
}

// finish calls a tool that starts a job, and polls until that is done.
func (a *agent) finish(tool, arguments string, parts ...string) {
	a.Helper()
	for a.call(tool, arguments); strings.Contains(a.call("poll", `{}`), `"running":true`); {
	}
	a.expect("poll", `{}`, parts...)
}

func TestAnAgentFindsAnInputAndHasItsTestProved(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "verifier")
	a.finish("start_sweep", `{"wait_seconds":0}`, `"running":false`, `"score":{"caught":2,"scored":6}`)
	before := a.tree()
	a.finish("gaps", `{"limit":1}`, "`Verify` accepts a signature with one byte changed", "changed.Signature[", `"test_files":["verify_test.go"]`, "Only add lines")
	if a.tree() != before {
		t.Error("the project was written to")
	}
	a.finish("prove_tests", `{}`, `"proved":false`, `"reason":"no-change"`)
	a.write("signature_test.go", strings.Replace(signatureTest, "r.Signature[0]++", "r.Files = nil", 1))
	a.finish("prove_tests", `{}`, `"proved":false`, `"reason":"catches-nothing"`, `"total_survivors":4`)
	a.write("signature_test.go", signatureTest)
	a.finish("prove_tests", `{}`, `"proved":true`, `"name":"TestBadSignature"`, `"closes":["1d7fe0bcb107"]`, `"total_survivors":3`)
	a.write("signature_test.go", "package verifier\n")
	a.finish("prove_tests", `{}`, `"proved":false`, `"reason":"weakened"`)
}

func TestACallThatCannotBeAnsweredSaysWhy(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "verifier")
	a.expect("poll", `{}`, "error: nothing has been started")
	a.expect("survivors", `{}`, "error: there is no valid sweep yet")
	a.finish("prove_tests", `{}`, "error: there is no valid sweep yet")
	a.finish("gaps", `{}`, "error: there is no valid sweep yet")
	a.expect("sweep", `{}`, `"passed":false`)
	a.expect("survivors", `{"file":"verfy.go"}`, "error: the last sweep did not measure verfy.go")
	a.expect("propose_mutant", `{"invariant":"i","file":"verify.go","find":"now.After(m.Expires)","replace":"now.Later()"}`, "error: the edit is refused (does-not-build)")
	source, err := os.ReadFile(filepath.Join(a.dir, "verify.go"))
	a.must(err)
	a.write("verify.go", string(source)+"\n// edited\n")
	a.finish("gaps", `{}`, "error: nothing was measured (source-changed)")
	a.write("naysay.toml", "nonsense")
	a.finish("prove_tests", `{}`, "error: naysay.toml:1")
}

func TestAJobGoesOnBetweenCallsUntilItIsCancelled(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "verifier")
	a.write("slow_test.go", "package verifier\n\nimport (\"testing\"; \"time\")\n\nfunc TestSlow(*testing.T) { time.Sleep(time.Hour) }\n")
	a.expect("start_sweep", `{"wait_seconds":0}`, `"running":true`)
	a.expect("poll", `{"wait_seconds":0}`, `"running":true`, `"progress":"`)
	a.expect("start_sweep", `{}`, "error: start_sweep is still running")
	a.expect("survivors", `{}`, "error: start_sweep is still running")
	a.expect("poll", `{"cancel":true}`, "error: start_sweep was cancelled")
	a.expect("survivors", `{}`, "error: there is no valid sweep yet")
}

func TestARunThatMeasuredNothingIsAnError(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "verifier")
	a.expect("sweep", `{"ops":["refusl"]}`, "error: ", `did you mean "refusal"`)
	a.expect("try_mutant", `{"id":"nothing"}`, "error: no mutant here has the id")
	a.write("red_test.go", "package verifier\n\nimport \"testing\"\n\nfunc TestRed(t *testing.T) { t.Fatal(\"red\") }\n")
	a.expect("sweep", `{}`, "error: nothing was measured (baseline-red)", "TestRed")
	a.expect("try_mutant", `{"id":"1d7fe0"}`, "error: nothing was measured (baseline-red)")
	edit := `{"invariant":"i","file":"verify.go","find":"now.After(m.Expires)","replace":"false"}`
	a.expect("propose_mutant", edit, "error: nothing was measured (baseline-red)")
	a.write("naysay.toml", "[[exclude]]\nfile = 'verify.go'\nfragment = 'bad signature'\nmatches = 1\nreason = 'dangerous'\n")
	a.expect("try_mutant", `{"id":"1d7fe0"}`, "error: the mutant 1d7fe0bcb107 is excluded")
	a.write("naysay.toml", "nonsense")
	a.expect("propose_mutant", edit, "error: naysay.toml:1")
}

func TestForgeAndVerify(t *testing.T) {
	testtree.Long(t)
	a := connect(t, "forge")
	a.write("small.json", `{"n": 1, "m": 1}`)
	a.write("lax.sh", `touch naysay.lock; grep -q '^{"' "$1" && ! grep -q '"n": [02-9-]' "$1"`)
	a.write("naysay.toml", "[forge]\nreseal = ['sh', '-c', 'touch signed', '{}']\n[[detector]]\nname = 'own'\nkind = 'accepts'\ninputs = 'small.json'\ncommand = ['sh', 'lax.sh', '{}']\n")
	a.write("go.mod", "module m\n")
	a.write("cmd/yes/main.go", "package main\n\nfunc main() {}\n")
	before := a.tree()
	for _, verifier := range []string{"own", "lax.sh"} {
		a.expect("forge", `{"inputs":["small.json"],"verifier":"`+verifier+`"}`, `"passed":false`, `"pointer":"/n"`, `"unbound":1`)
	}
	if a.tree() != before {
		t.Error("the project was written to, or something was signed")
	}
	a.expect("forge", `{"inputs":["small.json"],"verifier":"cmd/yes"}`, "error: nothing was measured (control-failed)")
	a.expect("forge", `{"inputs":["small.json"],"verifier":"naysay pin"}`, `error: "naysay pin" is neither`)
	a.expect("forge", `{"inputs":[],"verifier":"own"}`, "error: forge needs")

	a.must(os.CopyFS(filepath.Join(a.dir, "receipt"), os.DirFS("../evidence/receipt/testdata/format1")))
	a.expect("verify", `{"path":"receipt"}`, `"passed":true`)
	a.expect("verify", `{"path":"receipt","require_gate":true}`, `"passed":false`, "gate-missed")
	a.expect("verify", `{"path":"receipt","source":true}`, `"passed":false`, "source-mismatch")
	a.expect("verify", `{"path":"nothing"}`, "error: ", "no such file")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := &server{request: session.Request{Dir: a.dir}}
	if _, err := s.verify(ctx, s.request, verifyInput{Path: "receipt"}); err == nil || !strings.Contains(err.Error(), "nothing was measured") {
		t.Error(err)
	}
}

func TestItOffersNoWayToAcceptExcludePinOrSign(t *testing.T) {
	a := connect(t, "verifier")
	tools, err := a.ListTools(t.Context(), nil)
	a.must(err)
	var offered []string
	for _, tool := range tools.Tools {
		// Some clients reject a list of types, and ask before each call of a tool that is not marked read-only.
		if schemas, _ := json.Marshal([]any{tool.InputSchema, tool.OutputSchema}); strings.Contains(string(schemas), `"type":[`) || tool.Annotations.ReadOnlyHint == (tool.Name == "propose_mutant") {
			t.Errorf("%s: %+v, %s", tool.Name, tool.Annotations, schemas)
		}
		for name := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			offered = append(offered, tool.Name+"."+name)
		}
	}
	// No tool's parameter may be a command, a flag, a key or a file to write.
	want := "forge.budget_seconds forge.inputs forge.verifier gaps.file gaps.limit gaps.offset gaps.wait_seconds poll.cancel poll.wait_seconds " +
		"propose_mutant.file propose_mutant.find propose_mutant.invariant propose_mutant.replace prove_tests.wait_seconds " +
		"start_sweep.budget_seconds start_sweep.diff start_sweep.ops start_sweep.patterns start_sweep.wait_seconds survivors.file survivors.limit survivors.offset " +
		"sweep.budget_seconds sweep.diff sweep.ops sweep.patterns try_mutant.id verify.min_score verify.path verify.require_gate verify.signers verify.source verify.strict"
	if slices.Sort(offered); strings.Join(offered, " ") != want {
		t.Error(offered)
	}
	if tools, err = connect(t, "verifier", Tools[1:]...).ListTools(t.Context(), nil); err != nil || len(tools.Tools) != 1 {
		t.Error(tools, err)
	}
	a.expect("sweep", `{"receipt":"r","key":"k"}`, "error: ", "additional properties")
}

func TestItStaysInsideTheProjectsFolder(t *testing.T) {
	a := connect(t, "verifier")
	outside := filepath.Join(filepath.Dir(a.dir), "outside")
	a.must(errors.Join(os.Mkdir(outside, 0o700), os.Symlink(outside, filepath.Join(a.dir, "link"))))
	for _, path := range []string{"../outside", outside, "link", "link/...", "link/../outside", "{a,..}/outside/*"} {
		for tool, arguments := range map[string][]string{
			"sweep": {`{"patterns":[".",%q]}`}, "propose_mutant": {`{"file":%q,"invariant":"i","find":"a","replace":"b"}`},
			"forge": {`{"inputs":[%q],"verifier":"v"}`, `{"inputs":["go.mod"],"verifier":%q}`}, "verify": {`{"path":%q}`, `{"path":".","signers":%q}`},
		} {
			for _, form := range arguments {
				a.expect(tool, fmt.Sprintf(form, path), "error: ", "is outside the project's folder")
			}
		}
	}
}

func TestAnImportPathDoesNotLeadOut(t *testing.T) {
	a := connect(t, "verifier")
	a.write("sub/sub.go", "package sub\n")
	s := &server{request: session.Request{Dir: filepath.Join(a.dir, "sub"), Confined: true}}
	if _, err := s.sweep(t.Context(), s.request, sweepInput{Patterns: []string{"example.com/verifier"}}); err == nil || !strings.Contains(err.Error(), "../verify.go, which is outside") {
		t.Error(err)
	}
}

func TestACallCanBeCancelled(t *testing.T) {
	testtree.Long(t)
	a, started := connect(t, "verifier"), filepath.Join(t.TempDir(), "started")
	a.write("naysay.toml", fmt.Sprintf("[sandbox]\nwrite = [%q]\n", filepath.Dir(started)))
	a.write("slow_test.go", fmt.Sprintf("package verifier\n\nimport (\"os\"; \"testing\"; \"time\")\n\nfunc TestSlow(*testing.T) { os.WriteFile(%q, nil, 0o600); time.Sleep(time.Hour) }\n", started))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(20 * time.Millisecond)
		}
		cancel()
	}()
	if _, err := a.CallTool(ctx, &sdk.CallToolParams{Name: "sweep"}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	// This call can start only once the cancelled sweep has ended.
	a.expect("survivors", `{}`, "error: there is no valid sweep yet")
}

func TestABrokenConnectionIsAnError(t *testing.T) {
	if err := Serve(t.Context(), session.Request{Dir: t.TempDir()}, nil, io.NopCloser(strings.NewReader("nonsense\n")), io.Discard); err == nil {
		t.Error("it was taken for a message")
	}
}

func TestAPageOfSurvivorsIsBounded(t *testing.T) {
	s := &server{last: &app.Sweeping{Project: &fix.Project{Swept: &mutant.Result{Mutants: slices.Repeat([]*mutant.Mutant{{Verdict: mutant.Verdict{Status: mutant.Unfired}}}, 30)}}}}
	if page, err := s.survivors(t.Context(), session.Request{}, survivorsInput{Limit: 1000}); err != nil || page.Total != 30 || len(page.Survivors) != 20 {
		t.Errorf("got %d of %d, and %v", len(page.Survivors), page.Total, err)
	}
}
