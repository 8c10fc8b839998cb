package config

// JavaScript is the [javascript] table, which also applies to TypeScript.
type JavaScript struct {
	// Runner is "node", "vitest", "jest" or "mocha".
	Runner   string
	TestArgs []string
	// Build is the command that makes what the tests import.
	Build []string
}

func (j *JavaScript) readers() readers {
	return readers{
		"runner":    func(v value) { j.Runner = oneOf(v, "node", "vitest", "jest", "mocha") },
		"test_args": func(v value) { j.TestArgs = v.strings() },
		"build":     func(v value) { j.Build = v.command() },
	}
}
