package testgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

// A style is how a test reports a failure. Any other value than these is the name of testify's package to use.
type style string

const (
	standardStyle style = ""
	// quiet is for probes, in which a failed set-up is no failure.
	quiet style = "quiet"
)

// A body is one block of a test, as it is being written.
type body struct {
	strings.Builder
	style style
	// declared has the variables of this block.
	declared []string
}

func (b *body) line(format string, args ...any) { fmt.Fprintf(b, format+"\n", args...) }

// steps writes all but the last of some steps. later has more steps that the block goes on to use.
func (b *body) steps(steps []seed.Step, later ...seed.Step) {
	for i, step := range steps[:len(steps)-1] {
		b.step(step, slices.Concat(steps[i+1:], later))
	}
}

// step writes a step, with a blank for each variable that the later ones do not read.
func (b *body) step(s seed.Step, later []seed.Step) {
	if !s.Assigns {
		b.line("%s", s.Text)
		b.declared = append(b.declared, s.Defines...)
		return
	}
	var left []string
	for _, name := range s.Defines {
		if !isRead(name, later) {
			name = "_"
		}
		left = append(left, name)
	}
	if !s.Fails {
		b.line("%s", b.assign(left, s.Text))
		return
	}
	b.mustSucceed(left, s.Text, "t.Fatal(err)")
}

func isRead(name string, steps []seed.Step) bool {
	for _, s := range steps {
		if slices.Contains(s.Uses(), name) {
			return true
		} else if slices.Contains(s.Defines, name) {
			break
		}
	}
	return false
}

func isBlank(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return name != "_" })
}

// assign returns an assignment, which declares its variables if need be.
func (b *body) assign(left []string, value string) string {
	operator := " = "
	for _, name := range left {
		if name != "_" && !slices.Contains(b.declared, name) {
			operator, b.declared = " := ", append(b.declared, name)
		}
	}
	return strings.Join(left, ", ") + operator + value
}

// mustSucceed writes a call whose last result is an error, and what to do if there is one.
func (b *body) mustSucceed(left []string, call, otherwise string) {
	if b.style == quiet {
		otherwise = "return"
	}
	withError := append(slices.Clip(left), "err")
	switch testify := b.style != standardStyle && b.style != quiet; {
	case testify && len(left) == 0:
		b.line("%s.NoError(t, %s)", b.style, call)
	case testify:
		b.line("%s\n%s.NoError(t, err)", b.assign(withError, call), b.style)
	case isBlank(left):
		b.line("if %s := %s; err != nil {\n%s\n}", strings.Join(withError, ", "), call, otherwise)
	default:
		b.line("%s\nif err != nil {\n%s\n}", b.assign(withError, call), otherwise)
	}
}

// expect writes the assertion that a condition has some value, and what to do if it does not.
func (b *body) expect(value bool, condition, otherwise string) {
	switch {
	case b.style != standardStyle && value:
		b.line("%s.True(t, %s)", b.style, condition)
	case b.style != standardStyle:
		b.line("%s.False(t, %s)", b.style, condition)
	case value:
		b.line("if !%s {\n%s\n}", condition, otherwise)
	default:
		b.line("if %s {\n%s\n}", condition, otherwise)
	}
}

func (w *writer) Code(v *seed.Variant) string {
	b := &body{}
	b.steps(v.Steps)
	b.line("%s", v.Steps[len(v.Steps)-1].Text)
	return b.String()
}
