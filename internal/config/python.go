package config

import "strings"

// Python is the [python] table.
type Python struct {
	// Interpreter is a program's name, or a path if it has a slash. A relative path starts at the root.
	Interpreter, InterpreterPlace string
	// Runner is "pytest", "unittest" or "django".
	Runner   string
	TestArgs []string
}

func (p *Python) readers() readers {
	return readers{
		"interpreter": func(v value) { p.Interpreter, p.InterpreterPlace = v.program(), v.place() },
		"runner":      func(v value) { p.Runner = oneOf(v, "pytest", "unittest", "django") },
		"test_args":   func(v value) { p.TestArgs = v.strings() },
	}
}

// program reads a program's name or path. The path is not cleaned, because "./python" and "python" are
// different programs.
func (v value) program() string {
	text := v.text()
	v.refuseControlCharacters(text)
	if strings.HasPrefix(text, "~/") {
		v.refuse("%s %q starts with ~, which only a shell expands", v.name, text).hint("write the whole path")
	}
	return strings.ReplaceAll(strings.TrimSpace(text), `\`, "/")
}
