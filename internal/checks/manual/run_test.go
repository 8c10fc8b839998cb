package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// binary is naysay, as built from this tree.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "manual")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "naysay")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", binary, top+"/cmd/naysay").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

var marker = regexp.MustCompile(`^(?:in ([\w.-]+)|then)?(?:: ([\d ]+)|(?:, )?append to (\S+))$`)

func TestCommandsRun(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	for _, p := range pagesIn(t, "README.md", "docs") {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			var s *session
			var output *string
			for _, b := range p.blocks {
				if b.language == "text" && (output == nil || !b.adjoins) {
					t.Errorf("%s: this output does not follow a block that ran", b.place)
				} else if b.language == "text" && !shows(*output, b.code) {
					t.Errorf("%s shows\n%s\nbut the output is\n%s", b.place, b.code, *output)
				}
				if output = nil; strings.HasPrefix(b.marker, "not run: ") || b.marker == "" && b.language != "sh" {
					continue
				}
				found := marker.FindStringSubmatch(b.marker)
				if found == nil || found[1] == "" && s == nil {
					t.Fatalf("%s needs a comment that says where it runs, or why not; see doc.go", b.place)
				}
				if found[1] != "" {
					s = newSession(t, found[1])
				}
				if found[3] != "" {
					s.append(found[3], b.code)
				} else {
					output = new(s.run(b, strings.Fields(found[2])))
				}
			}
		})
	}
}

// shows reports whether the output has these whole lines together, where "…" stands for any lines.
func shows(output, lines string) bool {
	return regexp.MustCompile(`(?m)^` + strings.ReplaceAll(regexp.QuoteMeta(lines), "…\n", `(.*\n)*`)).MatchString(output)
}

func TestShows(t *testing.T) {
	for lines, want := range map[string]bool{
		"b\nc\n": true, "a 1\n…\nc\n": true, "a 1\nc\n": false, "c\n…\nb\n": false, "a\n": false, "1\n": false, ".\n": false,
	} {
		if shows("a 1\nb\nc\n", lines) != want {
			t.Errorf("%q: want %t", lines, want)
		}
	}
}

// A session is a reader's shell, in a copy of an example. The folder above that is its own too.
type session struct {
	*testing.T
	dir string
	env []string
}

func newSession(t *testing.T, example string) *session {
	// The name in t.TempDir is long, and a sweep's sockets need a short one.
	home, err := os.MkdirTemp("", "manual")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	s := &session{T: t, dir: filepath.Join(home, "project")}
	// Under a git hook, GIT_DIR would lead these commits to the real repository.
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "GIT_") {
			s.env = append(s.env, entry)
		}
	}
	s.env = append(s.env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"NAYSAY_CACHE="+filepath.Join(home, "cache"), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	into := s.dir
	if example == "." {
		into = filepath.Join(s.dir, "examples")
	}
	if err := os.CopyFS(into, os.DirFS(filepath.Join(top, "examples", example))); err != nil {
		t.Fatal(err)
	}
	if out, code := s.shell(`git init -b main && git config user.name test && git config user.email test@example.com &&
		git add . && git commit -m Start && git update-ref refs/remotes/origin/main HEAD`); code != 0 {
		t.Fatal(out)
	}
	return s
}

func (s *session) shell(line string) (output string, code int) {
	command := exec.CommandContext(s.Context(), "sh", "-c", line)
	command.Dir, command.Env = s.dir, s.env
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		s.Fatal(err)
	}
	return string(out), command.ProcessState.ExitCode()
}

func (s *session) run(b block, codes []string) (output string) {
	statements := parseShell(s.T, b).Stmts
	if len(statements) != len(codes) {
		s.Fatalf("%s has %d commands, and %d exit codes", b.place, len(statements), len(codes))
	}
	for i, statement := range statements {
		line := source(b, statement)
		out, code := s.shell(line)
		if output += out; strconv.Itoa(code) != codes[i] {
			s.Fatalf("%s: `%s` exits %d, not %s:\n%s", b.place, line, code, codes[i], out)
		}
	}
	return output
}

func (s *session) append(name, text string) {
	file, err := os.OpenFile(filepath.Join(s.dir, name), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		s.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString("\n" + text); err != nil {
		s.Fatal(err)
	}
}
