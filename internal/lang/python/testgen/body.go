package testgen

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

// stringBreak is how the script writes a line end inside a string, after which nothing may be indented.
const stringBreak = "\x00"

// A body is the code of a test, as it is being written.
type body struct {
	strings.Builder
	// indent is that of the next line, and level what one more block adds to it.
	indent, level string
	// width is the longest line, or 0 if lines are to be left as they are.
	width int
	// remark is a comment for the end of the next refused call.
	remark string
}

func (b *body) line(text string) {
	if b.width > 0 {
		text = wrap(text, b.width-len(b.indent), b.level)
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			b.WriteString(b.indent + strings.ReplaceAll(line, stringBreak, "\n"))
		}
		b.WriteString("\n")
	}
}

// open writes a line that starts a block.
func (b *body) open(text string) {
	b.line(text)
	b.indent += b.level
}

// steps writes all but the last of some steps, and returns the text of that.
func (b *body) steps(steps []seed.Step) (call string) {
	for _, s := range steps[:len(steps)-1] {
		switch {
		case s.Opens:
			b.open(s.Text)
		case s.Assigns:
			b.line(strings.Join(s.Defines, ", ") + " = " + s.Text)
		default:
			b.line(s.Text)
		}
	}
	return steps[len(steps)-1].Text
}

func (w *writer) Code(v *seed.Variant) string {
	b := &body{level: "    "}
	b.line(b.steps(v.Steps))
	return b.String()
}

// define returns the code of a test function like the origin's. It takes the parameters that some steps read.
func (o *origin) define(name string, steps []seed.Step, width int, write func(*body)) string {
	b := &body{indent: o.Indent, level: strings.TrimPrefix(o.BodyIndent, o.Indent), width: width}
	if b.level == "" {
		b.level = "    " // the test is all on one line
	}
	for _, decorator := range o.Decorators {
		b.line("@" + decorator)
	}
	var parameters []string
	for i, parameter := range o.Parameters {
		name, _, _ := strings.Cut(parameter, ":")
		reads := func(s seed.Step) bool { return slices.Contains(s.Uses(), name) }
		// A fixture that the old test never read is there for its effect.
		if i == 0 && o.Class != "" || o.AllParameters || slices.ContainsFunc(steps, reads) || !slices.Contains(o.Read, name) {
			parameters = append(parameters, parameter)
		}
	}
	b.open(map[bool]string{true: "async "}[o.Async] + "def " + name + "(" + strings.Join(parameters, ", ") + ")" + map[bool]string{true: " -> None"}[o.Annotated] + ":")
	write(b)
	return map[bool]string{true: "\n\n\n", false: "\n\n"}[o.Indent == ""] + strings.TrimSuffix(b.String(), "\n")
}
