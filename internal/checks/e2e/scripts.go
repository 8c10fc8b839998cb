// Package e2e runs naysay as a user does, with real toolchains. The tests are in the
// packages below it, which are apart so that none comes near go test's time limit.
package e2e

import (
	"cmp"
	"crypto/rand"
	"errors"
	"flag"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
)

// Main is the TestMain of each of those packages. It makes the test binary the naysay that transcripts run.
func Main(m *testing.M) {
	testscript.Main(withOwnCache{m}, map[string]func(){"naysay": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }})
}

type withOwnCache struct{ *testing.M }

func (m withOwnCache) Run() int {
	dir, err := os.MkdirTemp("", "cache")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("NAYSAY_CACHE", dir)
	if flag.Parse(); !testing.Short() {
		tools, err := pythonTools()
		if err != nil {
			panic(err)
		}
		os.Setenv("VIRTUAL_ENV", tools)
	}
	if err := os.Mkdir(sharedBytecode(), 0o700); err != nil {
		panic(err)
	}
	return m.M.Run()
}

// sharedBytecode is where naysay keeps the bytecode of installed Python packages.
func sharedBytecode() string { return filepath.Join(os.Getenv("NAYSAY_CACHE"), "bytecode") }

// Scripts runs the transcripts in testdata: with -short, only those that are named as quick.
func Scripts(t *testing.T, quick ...string) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if testing.Short() {
		files = nil
		for _, name := range quick {
			files = append(files, "testdata/"+name+".txtar")
		}
	}
	if len(quick) == 0 {
		testtree.Long(t)
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: files,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("GOPATH", filepath.Join(env.WorkDir, ".gopath"))
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			cache := filepath.Join(env.WorkDir, ".cache")
			env.Setenv("NAYSAY_CACHE", cache)
			env.Setenv("GIT_CEILING_DIRECTORIES", env.WorkDir)
			env.Setenv("PYTOOLS", os.Getenv("VIRTUAL_ENV"))
			env.Setenv("NAYSAY_LANDLOCK", os.Getenv("NAYSAY_LANDLOCK"))
			env.Setenv("GOGC", os.Getenv("GOGC"))
			// Scripts run side by side, so a second worker in each would only add the cost of its start.
			env.Setenv("GOMAXPROCS", cmp.Or(os.Getenv("GOMAXPROCS"), "1"))
			// Each script has a cache of its own, but need not compile pytest again.
			return errors.Join(os.Mkdir(cache, 0o700), os.Symlink(sharedBytecode(), filepath.Join(cache, "bytecode")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "example": example, "replace": replace, "await": await, "dead": dead, "empty": empty, "same": same,
			"commit": commit, "rewrite": rewrite, "install": installIn, "listen": listen,
		},
	})
}

// exits CODE ARG... runs naysay.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("naysay", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// example copies examples/verifier to a folder of that name, and enters it.
func example(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("verifier"), os.DirFS(filepath.Join(testtree.Repository, "examples", "verifier"))))
	ts.Check(ts.Chdir("verifier"))
}

// install [DIR] gives a project the npm tools, whose folder is then $NODETOOLS.
func installIn(ts *testscript.TestScript, _ bool, args []string) {
	tools, err := testtree.InstallNodeModules()
	ts.Check(errors.Join(err, Install(ts.MkAbs(append(args, ".")[0]))))
	ts.Setenv("NODETOOLS", tools)
}

// listen starts servers at the loopback address $SERVER and the Unix socket $SOCKET. A client of either makes
// the file $WORK/clients.
func listen(ts *testscript.TestScript, _ bool, _ []string) {
	socket, clients := filepath.Join(os.TempDir(), "naysay-test-"+rand.Text()+".sock"), ts.Getenv("WORK")+"/clients"
	for _, s := range [][3]string{{"SERVER", "tcp", "127.0.0.1:0"}, {"SOCKET", "unix", socket}} {
		server, err := net.Listen(s[1], s[2])
		ts.Check(err)
		ts.Defer(func() { server.Close() })
		ts.Setenv(s[0], server.Addr().String())
		go func() {
			for client, err := server.Accept(); err == nil; client, err = server.Accept() {
				_ = os.WriteFile(clients, nil, 0o644)
				client.Close()
			}
		}()
	}
}

// replace FILE OLD NEW edits a file. In both texts, \n is a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, lines := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
	if !strings.Contains(content, lines.Replace(args[1])) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, lines.Replace(args[1]), lines.Replace(args[2]), 1)), 0o644))
}

// await FILE [REGEXP] waits until a file holds a whole line, or a match.
func await(ts *testscript.TestScript, _ bool, args []string) {
	wanted := regexp.MustCompile("(?m)" + append(args, `\n\z`)[1])
	for range 6000 {
		if content, _ := os.ReadFile(ts.MkAbs(args[0])); wanted.Match(content) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	ts.Fatalf("%s never matched %s:\n%s", args[0], wanted, ts.ReadFile(args[0]))
}

// dead FILE checks that the processes whose ids the file holds are gone.
func dead(ts *testscript.TestScript, _ bool, args []string) {
	pids := strings.Fields(ts.ReadFile(args[0]))
	if len(pids) == 0 {
		ts.Fatalf("%s names no process", args[0])
	}
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		ts.Check(err)
		process, _ := os.FindProcess(pid)
		state, _ := exec.Command("ps", "-o", "state=", "-p", text).Output()
		if process.Signal(syscall.Signal(0)) == nil && !strings.HasPrefix(string(state), "Z") {
			ts.Fatalf("process %d is still there, in state %s", pid, state)
		}
	}
}

// empty DIR checks that a folder holds nothing.
func empty(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}

// same A B checks that two results differ in nothing but their timing.
func same(ts *testscript.TestScript, _ bool, args []string) {
	a, _, _ := strings.Cut(ts.ReadFile(args[0]), `"timing"`)
	b, _, _ := strings.Cut(ts.ReadFile(args[1]), `"timing"`)
	took := regexp.MustCompile(`\(\d+\.\d+s\)`)
	if took.ReplaceAllString(a, "") != took.ReplaceAllString(b, "") || !strings.Contains(a, `"status"`) {
		ts.Fatalf("%s:\n%s\n%s:\n%s", args[0], a, args[1], b)
	}
}
