package detector

import (
	"strings"
	"testing"
)

func TestGoRunVerdicts(t *testing.T) {
	s := setting(t, map[string]string{
		"go.mod":         "module example.com/v\n",
		"broken/main.go": "package main\nfunc main() { absent() }\n",
		"main.go": `package main
import "os"
func main() {
	print("exit status 1")
	if self, _ := os.FindProcess(os.Getpid()); os.Args[1] == "kill" {
		self.Kill()
	}
	os.Exit(int(os.Args[1][0] - '0'))
}
`,
	})
	for command, want := range map[string]string{
		"go run . 0":        "accepted ",
		"go run . 1":        "refused ",
		"go -C . run . 3":   "crashed exit status 3",
		"go run . kill":     "crashed signal: killed",
		"go run ./broken 1": "crashed go run did not get as far as running it",
	} {
		got, err := Verifier{Command: strings.Fields(command)}.Ask(t.Context(), s, Fixture{})
		if err != nil || string(got.Verdict)+" "+got.Why != want {
			t.Errorf("%s: got %+v, %v; want %s", command, got, err, want)
		}
	}
}
