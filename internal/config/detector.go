package config

import (
	"slices"
	"strings"
)

// A Kind says what makes a detector go red.
type Kind string

// The kinds of detector.
const (
	// Tests is red when a test fails.
	Tests Kind = "tests"
	// Accepts is red when an input is not accepted.
	Accepts Kind = "accepts"
	// Refuses is red when an input is not refused.
	Refuses Kind = "refuses"
)

// Placeholders in a command's arguments, which are filled in for each run.
const (
	inputPlaceholder = "{}"
	binPlaceholder   = "{bin}"
)

// A Detector is a [[detector]] table.
type Detector struct {
	Name    string
	Kind    Kind
	Command []string
	// Inputs and Valid are globs relative to the root. Valid names the files that the command of a Refuses
	// detector must accept. It defaults to the inputs of the Accepts detectors.
	Inputs, Valid []string
	// From is an absolute folder that Inputs and Valid are relative to, in place of the root. Only naysay
	// sets it: it has no key in naysay.toml.
	From string
	// Dir is the folder in which Command runs, and Title is the name of its suite. Like From, they have no
	// key in naysay.toml.
	Dir, Title string
	// Build is the Go package whose program takes the place of "{bin}".
	Build string
	// AcceptCodes and RefuseCodes are disjoint, and empty only for Tests.
	AcceptCodes, RefuseCodes []int
	Place                    string
}

func (c *Config) readDetectors(v value) {
	names := uniqueNames{}
	builtIn := ""
	for _, table := range v.tables() {
		d := readDetector(table)
		names.add(table, d.Name, "the name %q is taken")
		if d.Kind == Tests && d.Command == nil {
			if builtIn != "" {
				table.refuse("the project's own tests are already a detector, at %s", builtIn).
					hint("give this one a command, or remove it")
			}
			builtIn = d.Place
		}
		c.Detectors = append(c.Detectors, d)
	}
	if len(c.Detectors) == 0 {
		v.refuse("detector is empty, so nothing could go red").hint("leave the key out for the default")
	}
}

func readDetector(table value) Detector {
	d := Detector{Place: table.place()}
	table.record("[[detector]]", readers{
		"name":         func(v value) { d.Name = strings.TrimSpace(v.text()) },
		"kind":         func(v value) { d.Kind = oneOf(v, Tests, Accepts, Refuses) },
		"command":      func(v value) { d.Command = v.command() },
		"inputs":       func(v value) { d.Inputs = v.globs() },
		"valid":        func(v value) { d.Valid = v.globs() },
		"build":        func(v value) { d.Build = v.goPackage() },
		"accept_codes": func(v value) { d.AcceptCodes = v.exitCodes() },
		"refuse_codes": func(v value) { d.RefuseCodes = v.exitCodes() },
	}, "command", "inputs", "valid", "build", "accept_codes", "refuse_codes")
	if d.Kind == Tests {
		d.checkTests(table)
	} else {
		d.checkInputs(table)
		d.defaultCodes(table)
	}
	d.checkBuild(table)
	return d
}

func (d *Detector) mentions(mark string) bool {
	return slices.ContainsFunc(d.Command, func(arg string) bool { return strings.Contains(arg, mark) })
}

func (d *Detector) checkTests(table value) {
	const hint = `tests run once and pass with exit status 0; to run a command on each input, use the kind "accepts" or "refuses"`
	for _, key := range []string{"inputs", "valid", "accept_codes", "refuse_codes"} {
		if v := table.field(key); v.data != nil {
			v.refuse("%s does not apply to the kind %q", key, d.Kind).hint(hint)
		}
	}
	if d.mentions(inputPlaceholder) {
		table.field("command").refuse("command has %s, but the kind %q has no inputs", inputPlaceholder, d.Kind).hint(hint)
	}
}

func (d *Detector) checkInputs(table value) {
	for _, key := range []string{"command", "inputs"} {
		if table.field(key).data == nil {
			table.refuse("[[detector]] lacks the key %q", key).hint("the kind %q needs command and inputs", d.Kind)
		}
	}
	if !d.mentions(inputPlaceholder) {
		table.field("command").refuse("command has no %s, so it would never see an input", inputPlaceholder).
			hint(`write "%s" where the input's path goes`, inputPlaceholder)
	}
	if d.Kind != Refuses && d.Valid != nil {
		table.field("valid").refuse("valid does not apply to the kind %q", d.Kind).hint("list the valid files in inputs")
	}
}

func (d *Detector) defaultCodes(table value) {
	if d.AcceptCodes == nil {
		d.AcceptCodes = []int{0}
	}
	if d.RefuseCodes == nil {
		d.RefuseCodes = []int{1}
	}
	for _, code := range d.AcceptCodes {
		if slices.Contains(d.RefuseCodes, code) {
			at := table.field("refuse_codes")
			if at.data == nil {
				at = table.field("accept_codes")
			}
			at.refuse("exit status %d would both accept and refuse", code).
				hint("accept_codes is [0] and refuse_codes is [1] unless set")
		}
	}
}

func (d *Detector) checkBuild(table value) {
	switch built := d.mentions(binPlaceholder); {
	case d.Build != "" && !built:
		table.field("build").refuse("command has no %s, so the program built from %q would never run", binPlaceholder, d.Build).
			hint(`write "%s" in command where the program goes`, binPlaceholder)
	case d.Build == "" && built:
		table.field("command").refuse("command has %s, but nothing is built", binPlaceholder).
			hint(`name the Go package, as in build = "./cmd/verify"`)
	}
}

func (v value) command() []string {
	if _, ok := v.data.(string); ok {
		v.refuse("%s must be a list of arguments, not one string", v.name).
			hint(`no shell splits it; write a list, as in ["python3", "verify.py", "{}"]`)
	}
	args := v.strings()
	if len(args) == 0 || strings.TrimSpace(args[0]) == "" {
		v.refuse("%s names no program", v.name)
	}
	return args
}

// goPackage reads the name of one package, as go build takes it. A leading "./" is kept, since without it
// a folder would be read as an import path.
func (v value) goPackage() string {
	text := strings.ReplaceAll(strings.TrimSpace(v.text()), `\`, "/")
	v.path()
	if strings.HasPrefix(text, "-") || strings.Contains(text, "...") || strings.Contains(text, " ./") {
		v.refuse("build must be one Go package, not %q", text).hint(`write it as "./cmd/verify"`)
	}
	return text
}

func (v value) exitCodes() []int {
	var codes []int
	for _, entry := range v.list("a list of whole numbers") {
		switch code, _ := as[int64](entry, "a whole number"); {
		case code < 0 || code > 255:
			entry.refuse("%s must be from 0 to 255, not %d", entry.name, code)
		case code == 126 || code == 127:
			entry.refuse("exit status %d is how a shell says that a program could not start", code).
				hint("that is always a crash; have the verifier exit with another status")
		default:
			codes = append(codes, int(code))
		}
	}
	if len(codes) == 0 {
		v.refuse("%s is empty", v.name).hint("leave the key out for the default")
	}
	return codes
}
