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

// Dialogue returns a Dialogue that prints its questions on t.
func (t *Terminal) Dialogue(answers io.Reader) Dialogue { return Dialogue{t, bufio.NewReader(answers)} }

// Ask prints a question and returns the line typed in answer. ok is false if the input or ctx has ended,
// and Ask must not be called again after that.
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
