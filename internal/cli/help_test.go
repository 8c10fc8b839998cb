package cli

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// callMain runs a command line in this process.
func callMain(args ...string) (code int, stdout, stderr string) {
	var out, err bytes.Buffer
	code = Main(args, &out, &err)
	return code, out.String(), err.String()
}

func commandTree() *cobra.Command { return (&invocation{stdout: io.Discard}).root() }

func eachCommand(command *cobra.Command, visit func(command *cobra.Command, path []string)) {
	visit(command, strings.Fields(command.CommandPath())[1:])
	for _, sub := range command.Commands() {
		eachCommand(sub, visit)
	}
}

func TestEveryHelpHasAnExampleThatParses(t *testing.T) {
	eachCommand(commandTree(), func(command *cobra.Command, path []string) {
		code, help, _ := callMain(append(path, "--help")...)
		if _, example, _ := strings.Cut(help, "\nExamples:\n"); code != exitPassed || !strings.Contains(example, command.CommandPath()) || !strings.HasPrefix(example, command.Example) {
			t.Errorf("%s: exit %d, and no example of it in\n%s", command.CommandPath(), code, help)
		}
		for line := range strings.Lines(command.Example) {
			example, err := words(line)
			if err != nil || len(example) == 0 || example[0] != "naysay" {
				continue // more than one command, or prose
			}
			found, args, err := commandTree().Find(example[1:])
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	})
}

func TestEveryMistakeHasANextStep(t *testing.T) {
	eachCommand(commandTree(), func(command *cobra.Command, path []string) {
		if code, _, stderr := callMain(append(path, "--jobs")...); code != exitUsage || !strings.HasSuffix(stderr, "hint: see `"+command.CommandPath()+" --help`\n") {
			t.Errorf("%s: exit %d, and %s", command.CommandPath(), code, stderr)
		}
	})
	for line, want := range map[string]string{
		"help swep":           `there is no command "swep"` + "\n" + `hint: did you mean "sweep"?`,
		"completion":          "completion takes bash, zsh, fish or powershell\nhint: ",
		"completion tcsh":     `unknown command "tcsh"`,
		"forge --reseal <(x)": "can hold no <(…)\nhint: put it in a script",
		"version 2":           "hint: see `naysay version --help`",
		"prove none.toml":     "there is no such file\nhint: name the model's TOML file",
		"verify none":         "\nhint: name a bundle's folder",
		"init .":              "init takes no arguments\nhint: name a folder with -C",
		"init --shards 2":     "--shards is for the workflow\nhint: add --ci",
		"init --no-pin":       "--no-pin is for the workflow\nhint: add --ci",
		"init --ci=gitlab":    "want github\nhint: for any other service",
		"init --shards 0":     "want a whole number from 1 to 256\nhint: ",
		"init --shards 257":   "want a whole number from 1 to 256\nhint: ",
	} {
		if code, stdout, stderr := callMain(append(strings.Fields(line), "-C", t.TempDir())...); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, and %s%s", line, code, stdout, stderr)
		}
	}
}

func TestVersionInEachForm(t *testing.T) {
	_, text, _ := callMain("version")
	_, flag, _ := callMain("--version")
	code, json, _ := callMain("version", "--json", "-")
	if code != exitPassed || text != flag || !strings.HasPrefix(json, "{\n  \"format\": \"naysay.version/1\",\n  \"version\": \""+strings.Fields(text)[1]+`"`) {
		t.Errorf("exit %d, and %s%s%s", code, text, flag, json)
	}
}

func TestCompletions(t *testing.T) {
	// The last line is cobra's directive: 0 for files, 4 for no files, 6 for no space either, 8 for extensions, 16 for folders.
	for line, want := range map[string]string{
		"sweep --ops all,-refusal.ret": "all,-refusal.return :4",
		"list --ops al":                "all :4",
		"pin --lang ":                  "go python javascript shell sql rule :4",
		"report r.json --format ":      "html sarif stryker junit markdown github :4",
		"merge --report ":              "html= sarif= stryker= junit= markdown= github= :6",
		"prove --report ":              "html= :6",
		"sweep --report html=":         ":0",
		"sweep --json ":                ":0",
		"sweep --timeout ":             ":4",
		"review list -C ":              ":16",
		"registry build --out ":        ":16",
		"init --ci=":                   "github :4",
		"init ":                        ":4",
		"sweep ":                       ":0",
		"merge a.json ":                "json :8",
		"prove ":                       "toml :8",
		"seal ":                        ":16",
		"show ":                        ":4",
		"show 1d7f ":                   ":0",
	} {
		if _, stdout, _ := callMain(strings.Split("__complete "+line, " ")...); !slices.Equal(strings.Fields(stdout), strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", line, stdout, want)
		}
	}
	for name := range completionExamples {
		if code, script, _ := callMain("completion", name); code != exitPassed || !strings.Contains(script, "__complete") {
			t.Errorf("%s: exit %d, and %s", name, code, script)
		}
	}
}
