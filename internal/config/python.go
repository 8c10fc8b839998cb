package config

import "strings"

// Python is the [python] table.
type Python struct {
	// Interpreter is a program's name, or else a path with a slash in it:
	// absolute, or from the root.
	Interpreter, InterpreterPlace string
	// Runner is "pytest" or "unittest".
	Runner   string
	TestArgs []string
}

func (p *Python) readers() readers {
	return readers{
		"interpreter": func(v value) { p.Interpreter, p.InterpreterPlace = v.program(), v.place() },
		"runner":      func(v value) { p.Runner = oneOf(v, "pytest", "unittest") },
		"test_args":   func(v value) { p.TestArgs = v.strings() },
	}
}

// program is not cleaned, because "./python" and "python" are different programs.
func (v value) program() string {
	text := v.text()
	v.refuseControls(text)
	if strings.HasPrefix(text, "~/") {
		v.refuse("%s %q starts with ~, which only a shell expands", v.name, text).hint("write the whole path")
	}
	return strings.ReplaceAll(strings.TrimSpace(text), `\`, "/")
}
