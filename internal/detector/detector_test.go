package detector

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

func setting(t *testing.T, files map[string]string) Setting {
	template := workspacetest.Template(t, testtree.Write(t, files), sandbox.Options{Off: true})
	t.Cleanup(template.Procs.Close)
	return Setting{Dir: template.Root, Workspace: template.InPlace(template.Sandbox.NewBox(workspacetest.Folder(template, "w")))}
}

// wantVerdicts runs each script. Its key is the expected verdict or, for a crash, the expected cause.
func wantVerdicts(t *testing.T, interpreter string, scripts map[string][]string) {
	for want, list := range scripts {
		for _, script := range list {
			got, err := Verifier{Command: []string{interpreter, "v", "{}"}}.Ask(t.Context(), setting(t, map[string]string{"v": script}), Fixture{Path: "in"})
			if err != nil || string(got.Verdict) != want && (got.Verdict != Crashed || got.Why != want) {
				t.Errorf("%s\ngot %+v, %v; want %s", script, got, err, want)
			}
		}
	}
}

func TestShellVerdicts(t *testing.T) {
	wantVerdicts(t, "sh", map[string][]string{
		"accepted":        {`test "$1" = in`, "python3 -c 1/0; exit 0"},
		"refused":         {"exit 1", "echo 'panic: bad input'; echo 'SyntaxError: in the input' >&2; exit 1"},
		"exit status 127": {"./absent"},
		"signal: killed":  {"kill -9 $$"},
		noModule:          {"python3 -m absent", "python3 -m absent.too", "echo 'Error: Could not find or load main class V'; exit 1"},
		uncaught: {
			"python3 -c 1/0 2>&1 || { echo refused; exit 1; }",
			"yes | head -c 300000 >&2; head -c 300000 /dev/zero >&2; python3 -c 1/0",
			`printf 'panic: x\n\ngoroutine 1 [running]:\n' >&2; exit 1`,
			`echo 'Exception in thread "main" java.lang.Error' >&2; exit 1`,
			`echo "thread 'main' panicked at src/main.rs:2:5:" >&2; exit 1`,
		},
	})
}

func TestPythonVerdicts(t *testing.T) {
	testtree.Long(t)
	handled := func(then string) string {
		return "import sys, traceback\ndef main():\n try: 1/0\n except Exception: traceback.print_exc()\n " + then + "\nmain()"
	}
	wantVerdicts(t, "python3", map[string][]string{
		"refused": {"raise SystemExit('no')", handled("sys.exit('no')"), handled("print('no'); sys.exit(1)")},
		uncaught: {
			"print('no'); raise ValueError('one\\n\\ntwo')", "def (", "if 1:\npass", "x = '\xff'", "import absent",
			handled("sys.exit(1)"), handled("print('no'); 1/0"), "raise ExceptionGroup('a', [ValueError()])",
		},
	})
}

func TestLimitsAndOwnCodes(t *testing.T) {
	v := Verifier{AcceptCodes: []int{3}, RefuseCodes: []int{4}}
	for ended, want := range map[proc.Result]string{
		{Code: 3}: "accepted ", {Code: 4}: "refused ", {Code: 0}: "crashed exit status 0", {Code: 1}: "crashed exit status 1",
		{Code: 4, Stopped: proc.OutOfTime}:   "crashed it ran out of time",
		{Code: 4, Stopped: proc.OutOfMemory}: "crashed it ran out of memory",
	} {
		if verdict, why := v.judge(ended, ""); string(verdict)+" "+why != want {
			t.Errorf("%+v: got %s %s; want %s", ended, verdict, why, want)
		}
	}
}

func TestReasonsInLongOutput(t *testing.T) {
	s := setting(t, map[string]string{"bin/v": "#!/bin/sh\nyes | head -c 99999; echo \"$PWD/$1 tamper-expired bad hash\"; yes | head -c 99999; printf '\\377late' >&2; exit 1"})
	s.Env = []string{"PATH=none", "PATH=bin:" + os.Getenv("PATH")}
	v, f := Verifier{Command: []string{"v", "{}"}}, Fixture{"f/tamper-expired.json", []string{"expired", "bad hash", "late"}}
	got, err := v.Ask(t.Context(), s, f)
	if err != nil || !slices.Equal(got.Missing, []string{"expired"}) || len(got.Output) > 3*keep || !strings.HasSuffix(got.Output, "\ufffdlate") {
		t.Errorf("got %+v, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := v.Ask(ctx, s, f); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end: got %v", err)
	}
}

func TestSearchIgnoresHowOutputIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"x-old.j", "ol", "d", "x-", ".j", "      "})).Draw(t, "text"), "")
		s := newSearch([]string{"old"}, []string{"x-old.j"})
		for chunk := range slices.Chunk([]byte(text), rapid.IntRange(1, 30).Draw(t, "size")) {
			s.write(chunk)
		}
		s.close()
		if want := strings.Contains(strings.ReplaceAll(text, "x-old.j", "|"), "old"); s.found[0] != want || len(s.window) > 3*s.reach {
			t.Fatalf("got %+v; want %v", s, want)
		}
	})
}

func TestProgramsThatCannotStart(t *testing.T) {
	s := setting(t, map[string]string{
		"plain": "", "crlf": "#!/usr/bin/env sh\r\n", "lost": "#!/absent/sh\n", "env": "#!/usr/bin/env absent-sh\n",
		"bom": "\ufeff#!/bin/sh\n", "bare": "exit 1\n", "dir/x": "",
	})
	if err := os.Chmod(filepath.Join(s.Dir, "plain"), 0o644); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{
		"": "names no program", "absent": "not found in PATH", "./absent": "not found", "bare": `write "./bare"`,
		"./plain": "not executable", "./dir": "a folder", "./crlf": "carriage return", "./lost": `"/absent/sh"`,
		"./env": `"absent-sh"`, "./bom": "byte order mark", "./bare": "no #! line",
	} {
		_, err := Verifier{Command: strings.Fields(program)}.Ask(t.Context(), s, Fixture{})
		if got, ok := errors.AsType[*StartError](err); !ok || got.Program != program || !strings.Contains(got.Why+got.Hint, want) {
			t.Errorf("%s: got %#v; want %q", program, err, want)
		}
	}
}
