package report

import (
	"bufio"
	"context"
	"io"
	"strings"
)

// A Dialogue asks a person questions.
type Dialogue struct {
	*Terminal
	answers *bufio.Reader
}

// Dialogue returns one that asks on t.
func (t *Terminal) Dialogue(answers io.Reader) Dialogue { return Dialogue{t, bufio.NewReader(answers)} }

// Ask returns a line, or false at the end of the input or of ctx. After that it may not be asked again.
func (d Dialogue) Ask(ctx context.Context, question string) (answer string, ok bool) {
	d.write(string(d.paint(bold, question)) + " ")
	read := make(chan string, 1)
	go func() {
		line, _ := d.answers.ReadString('\n')
		read <- line
	}()
	select {
	case answer = <-read:
	case <-ctx.Done():
	}
	if answer == "" || !d.interactive {
		d.write("\n")
	}
	return strings.TrimSpace(answer), answer != ""
}
