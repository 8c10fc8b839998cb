package sandbox_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/scratch"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

func TestNoFileOutsideChanges(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for code, blocked := range map[string]string{
			`write(top + "/beside/file")`:                                        "write /beside/file",
			`write(top + "/beside/new")`:                                         "write /beside/new",
			`write(top + "/project/a")`:                                          "write a",
			`write(top + "/home/notes/thesis")`:                                  "write ~/notes/thesis",
			`os.open(top + "/beside/file", os.O_RDONLY | os.O_TRUNC)`:            "write /beside/file",
			`os.truncate(top + "/beside/file", 0)`:                               "write /beside/file",
			`os.remove(top + "/beside/file")`:                                    "delete /beside/file",
			`os.remove("file", dir_fd=os.open(top + "/beside", os.O_RDONLY))`:    "delete /beside/file",
			`os.chdir(top + "/beside/deep"); os.remove("../file")`:               "delete /beside/file",
			`os.mkdir(top + "/beside/new")`:                                      "write /beside/new",
			`os.mkfifo(top + "/beside/new")`:                                     "write /beside/new",
			`os.symlink("a", top + "/beside/new")`:                               "write /beside/new",
			`os.rename(top + "/beside/file", "taken")`:                           "delete /beside/file",
			`os.rename("a", top + "/beside/file")`:                               "write /beside/file",
			`os.chmod(top + "/beside/file", 0o777)`:                              "write /beside/file",
			`os.fchmod(os.open(top + "/beside/file", os.O_RDONLY), 0o777)`:       "write /beside/file",
			`os.chown(top + "/beside/file", os.getuid(), os.getgid())`:           "write /beside/file",
			`os.utime(top + "/beside/file", (1, 1))`:                             "write /beside/file",
			`os.utime(os.open(top + "/beside/file", os.O_RDONLY), (1, 1))`:       "write /beside/file",
			`os.setxattr(top + "/beside/file", "user.a", b"1")`:                  "write /beside/file",
			`os.symlink(top + "/beside/file", "link"); write("link")`:            "write /beside/file",
			`write("/proc/self/fd/%d" % os.open(top + "/beside/file", 0))`:       "write /beside/file",
			`write("/proc/self/root" + top + "/beside/file")`:                    "write /beside/file",
			`os.open(top + "/beside/pipe", os.O_RDWR)`:                           "write /beside/pipe",
			`os.chdir(top + "/beside"); socket.socket(socket.AF_UNIX).bind("s")`: "write /beside/s",
		} {
			if m.hasLayers() {
				m.want(code, "", blocked+" (discarded)")
			} else {
				m.want(code, "EACCES", blocked+" (refused)")
			}
			must(t, m.Reset())
			m.want(`print(read(top + "/beside/file"), sorted(os.listdir(top + "/beside")))`, "precious ['deep', 'file', 'pipe']", "")
		}
		m.want(`os.link(top + "/beside/file", "link")`, "EXDEV", "")
		m.wantUnchanged()
	})
}

func TestWhatWouldFailAnywayIsNotBlocked(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for code, output := range map[string]string{
			`os.makedirs(top + "/beside/deep", exist_ok=True)`: "",
			`os.remove(top + "/beside/none")`:                  "ENOENT",
			`write(top + "/none/file")`:                        "ENOENT",
			`write(top + "/beside/file/below")`:                "ENOTDIR",
			`write(top + "/beside")`:                           "EISDIR",
			`os.chmod(top + "/beside/none", 0)`:                "ENOENT",
			`os.symlink("loop", "loop"); write("loop")`:        "ELOOP",
			`write("x" * 5000)`:                                "ENAMETOOLONG",
		} {
			m.want(code, output, "")
		}
	})
}

func TestAWorkspaceWorksAsUsual(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for _, code := range []string{
			`os.rename("a", "data/a"); os.link("data/a", "c"); os.rename("data", tempfile.mkdtemp() + "/moved"); assert read("c") == "a"`,
			`f = tempfile.TemporaryFile(); os.fchmod(f.fileno(), 0o600); f.write(b"x")`,
			`write("/dev/null"); write("/dev/stdout", ""); os.close(os.openpty()[1]); write("/proc/self/comm", "renamed")`,
			`write("/proc/self/fd/%d" % os.memfd_create("a"))`,
			`import multiprocessing; multiprocessing.Lock().acquire()`,
			`subprocess.run("git init -q && git add a && git -c user.email=a@b commit -qm a && git mv a data && git clone -q . clone", shell=True, check=True)`,
		} {
			m.want(code, "", "")
			must(t, m.Reset())
		}
	})
}

func TestAWorkerCannotTouchAnothersFiles(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		other := workspacetest.Folder(m.Template, "other")
		must(t, os.WriteFile(other, []byte("kept"), 0o600))
		m.want(fmt.Sprintf("write(%q)", other), "EACCES", "write "+other+" (refused)")
		m.want(fmt.Sprintf("os.rmdir(%q)", m.Template.Scratch.Shared()), "EACCES", "delete "+m.Template.Scratch.Shared()+" (refused)")
	})
}

func TestTheHomeFolderAndTheSurroundingsTakeChangesAndForgetThem(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		for _, code := range []string{
			`write(home + "/.newrc"); assert read(home + "/.newrc") == "new"`,
			`write(home + "/notes/thesis"); assert read(home + "/notes/thesis") == "new"`,
			`os.makedirs(home + "/.config/app"); write(home + "/.config/app/a")`,
			`shutil.rmtree(home + "/.app"); os.mkdir(home + "/.app"); assert not os.listdir(home + "/.app")`,
			`write("new"); os.replace("new", home + "/notes/thesis"); assert read(home + "/notes/thesis") == "new"`,
			`os.rename(home + "/notes", home + "/moved"); os.rename("data", home + "/data"); assert read(home + "/moved/thesis") + read(home + "/data/b") == "preciousb"`,
			`subprocess.run("git config --global user.name you", shell=True, check=True); assert "you" in read(home + "/.gitconfig")`,
			`os.remove("../beside/deep/file"); assert not os.listdir("../beside/deep")`,
			`os.remove("../beside/file"); write("../new"); os.rename("a", "../beside/a"); assert read("../beside/a") == "a"`,
		} {
			if output, blocked := m.try(code); output != "" || strings.Contains(blocked, "refused") {
				t.Errorf("%s\nprinted %q, and blocked %q", code, output, blocked)
			}
			must(t, m.Reset())
			m.want(`print(sorted(os.listdir(home)), read(home + "/notes/thesis"), read(home + "/.app/state"), read("../beside/deep/file"), sorted(os.listdir("../beside")), os.path.exists("../new"))`,
				"['.app', '.cache', '.gitconfig', 'notes'] precious precious precious ['deep', 'file', 'pipe'] False", "")
		}
		m.want(`os.remove("../beside/file")`, "", "delete /beside/file (discarded)")
		m.want(`write(home + "/.gitconfig"); os.makedirs(home + "/new/below")`, "", "write ~/.gitconfig (discarded); write ~/new (discarded)")
		m.want(`write(home + "/notes/thesis")`, "", "write ~/notes/thesis (discarded)")
		m.wantUnchanged()
	})
}

func TestTheGoCacheKeepsItsChangesFromTrialToTrial(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		const cache = `cache = (os.environ["GOCACHE"] or home + "/.cache/go-build") + "/00/"; `
		m.want(cache+`write(cache + "added"); os.utime(cache + "entry")`, "", "")
		m.try(`write(home + "/.newrc")`)
		must(t, m.Reset())
		m.want(cache+`print(read(cache + "added"), read(cache + "entry"))`, "new old", "")
		m.wantUnchanged()
	})
}

func TestNewEntriesInTmpWorkAndAreRemoved(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		made := "/tmp/naysay-test-" + rand.Text()
		defer os.RemoveAll(made)
		m.want(fmt.Sprintf(`os.makedirs(%q + "/a"); write("new"); os.rename("new", %[1]q + "/a/b"); print(read(%[1]q + "/a/b"))`, made), "new", "")
		if m.Template.Sandbox.Close(); fspath.Exists(made) {
			t.Error(made, "is still there")
		}
	})
}

func TestANameInTmpThatATrialHasGivenUpIsNoLongerIts(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		name := "/tmp/naysay-test-" + rand.Text()
		defer os.Remove(name)
		m.want(fmt.Sprintf(`write(%q); os.remove(%[1]q)`, name), "", "")
		must(t, os.WriteFile(name, []byte("the user's"), 0o600), m.Reset())
		m.try(fmt.Sprintf(`write(%q)`, name))
		m.Template.Sandbox.Close()
		if content, _ := os.ReadFile(name); string(content) != "the user's" {
			t.Errorf("it holds %q", content)
		}
	})
}

func TestTheConfigOpensJustWhatItNames(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{Write: []string{"../open", "~/.app", "missing"}})
		m.want(`write(top + "/open/file"); write("../open/added"); write(home + "/.app/state")`, "", "")
		m.try(`write(top + "/beside/file")`)
		must(t, m.Reset())
		m.want(`write("moved"); os.rename("moved", top + "/open/moved")`, "", "")
		for name, want := range map[string]string{"open/file": "new", "open/added": "new", "open/moved": "new", "home/.app/state": "new", "beside/file": "precious"} {
			if got, _ := os.ReadFile(m.top + "/" + name); string(got) != want {
				t.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	})
}

func TestTheLinkedPartsOfALargeProjectActAsCopies(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t)
		large := m.top + "/project/assets/"
		must(t, os.Mkdir(large, 0o755))
		for _, name := range []string{"one", "two"} {
			must(t, os.WriteFile(large+name, nil, 0o644), os.Truncate(large+name, scratch.MaxBytes*3/4))
		}
		must(t, os.WriteFile(large+"small", []byte("old"), 0o644))
		m.enterUndescribed(sandbox.Options{})
		m.want(`print(os.path.islink("assets"))`, "True", "")
		m.want(`write("assets/small"); os.remove("assets/one"); os.rename("a", "assets/a"); print(sorted(os.listdir("assets")), read("assets/small"))`, "['a', 'small', 'two'] new", "")
		must(t, m.Reset())
		m.want(`print(sorted(os.listdir("assets")), read("assets/small"), read(top + "/project/assets/small"))`, "['one', 'small', 'two'] old old", "")
	})
}

func TestAFolderOfSocketsIsNotOpenedForWriting(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{Connect: []string{"../beside", "~/"}, Write: []string{"~/.cache/go-build"}})
		for range 2 {
			m.want(`os.remove(top + "/beside/file")`, "EACCES", "delete /beside/file (refused)")
			m.try(`write(top + "/open/file")`) // so that any layer is replaced
			must(t, m.Reset())
		}
		m.wantUnchanged()
	})
}

func TestRenamingAFolderLeavesTheRealFilesInIt(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{Write: []string{"../beside/deep", "~/.app/state"}})
		for _, folder := range []string{"/beside", "/home/.app"} {
			if _, blocked := m.try(fmt.Sprintf(`os.rename(top + %q, top + "/moved")`, folder)); !strings.Contains(blocked, "(refused)") {
				t.Errorf("%s: blocked %q", folder, blocked)
			}
		}
		m.wantUnchanged()
	})
}

func TestAnotherProgramsFileInATrialsTemporaryFolderStays(t *testing.T) {
	t.Setenv(sandbox.LandlockVariable, "99")
	m := newMachine(t).enter(sandbox.Options{})
	made := "/tmp/naysay-test-" + rand.Text()
	defer os.RemoveAll(made)
	m.want(fmt.Sprintf(`os.rename("data", %q); os.mkdir(%[1]q + "/c"); write(%[1]q + "/c/d"); os.chmod(%[1]q + "/c", 0o500)`, made), "", "")
	must(t, os.WriteFile(made+"/theirs", nil, 0o600))
	m.want(fmt.Sprintf(`os.remove(%q + "/theirs")`, made), "EACCES", "delete "+made+"/theirs (refused)")
	m.want(fmt.Sprintf(`os.rename(%q, "taken")`, made), "EACCES", "delete "+made+" (refused)")
	m.Template.Sandbox.Close()
	if left, _ := os.ReadDir(made); len(left) != 1 || left[0].Name() != "theirs" {
		t.Errorf("it holds %v", left)
	}
}

func TestWhatAMutantLeavesInTmpIsGoneInTheNextTrial(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t).enter(sandbox.Options{})
		made := "/tmp/naysay-test-" + rand.Text()
		defer os.RemoveAll(made)
		m.undo = true
		m.want(fmt.Sprintf(`os.makedirs(%q + "/a")`, made), "", "")
		must(t, m.Reset())
		m.want(fmt.Sprintf(`print(os.path.exists(%q))`, made), "False", "")
		// The claim on file must not lead through the link.
		m.want(fmt.Sprintf(`p = %q; os.mkdir(p); write(p + "/file"); shutil.rmtree(p); os.symlink(top + "/beside", p)`, made), "", "")
		m.wantUnchanged()
	})
}

func TestAHintNeverOpensTheProjectOrTheHomeFolder(t *testing.T) {
	t.Setenv(sandbox.LandlockVariable, "99")
	m := newMachine(t).enter(sandbox.Options{})
	for code, want := range map[string]string{
		`write(top + "/project/data/log")`: "write = [\"data/log\"]\n# and make those",
		`write(top + "/home/.apprc")`:      "write = [\"~/.apprc\"]\n# and make those",
		`write(top + "/beside/new")`:       "/beside\"]",
		`os.remove(top + "/project/a")`:    "--sandbox off",
		`os.chmod(top, 0o700)`:             "--sandbox off",
	} {
		_, err := m.Exec(t.Context(), proc.Command{Args: []string{python(), "-I", "-c", prelude, code}, Dir: m.Mirror})
		did, ended := m.Box.EndTrial(false)
		must(t, err, ended)
		if hint := mutant.AsInvalid(m.Template.Sandbox.Explain(mutant.Invalidf(mutant.BaselineRed, "red"), did.Blocked)).Hint; !strings.Contains(hint, want) {
			t.Errorf("%s: the hint is %q", code, hint)
		}
	}
}

func TestOpeningTheTemporaryFolderDoesNotOpenNaysaysOwn(t *testing.T) {
	eachMode(t, func(t *testing.T) {
		m := newMachine(t)
		t.Setenv("TMPDIR", m.top+"/open")
		m.enter(sandbox.Options{Write: []string{"../open"}})
		other := workspacetest.Folder(m.Template, "other")
		if output, _ := m.try(fmt.Sprintf(`write(top + "/open/file"); print("written"); write(%q)`, other)); output != "written\nEACCES" || !strings.HasPrefix(other, m.top) {
			t.Errorf("%s: %q", other, output)
		}
	})
}
