package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// The guardian is a second naysay that outlives the first. It reads the marks of families from a pipe, which closes
// however the first one ends, and then kills what is left of them.

const guardianRole = "naysay-guardian"

func init() {
	if len(os.Args) == 2 && os.Args[1] == guardianRole {
		marks, _ := io.ReadAll(os.Stdin)
		for mark := range strings.FieldsSeq(string(marks)) {
			killTree(0, mark)
		}
		os.Exit(0)
	}
}

// guardian starts it, and returns the pipe. If it cannot start, commands still work, and clean up unless naysay is killed.
var guardian = sync.OnceValue(func() io.Writer {
	self, _ := os.Executable()
	cmd := exec.Command(self, guardianRole)
	cmd.SysProcAttr = detached()
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard
	}
	return pipe
})

// guard has a family's processes killed if naysay dies.
func guard(mark string) { _, _ = fmt.Fprintln(guardian(), mark) }
