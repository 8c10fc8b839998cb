package gotool

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// Args are the arguments of "go test", split by where it would send them.
type Args struct {
	// Build goes to the go command.
	Build []string
	// Test goes to the test binary. Run, Skip and Timeout are kept apart from
	// it because naysay adds to them, and Rest because it must come last.
	Test               []string
	Run, Skip, Timeout string
	Rest               []string
	// Exec is the program that runs each test binary, if any.
	Exec []string
	Tags []string
	// Serial says that packages must not be tested at the same time.
	Serial bool
	// OwnLinkFlags says that the user set -ldflags.
	OwnLinkFlags bool
}

type flagKind int

const (
	buildSwitch flagKind = iota + 1
	buildValue
	testSwitch
	testValue
	// These only change what go test prints or records.
	ignoredSwitch
	ignoredValue
	refused
)

var flagKinds = func() map[string]flagKind {
	kinds := map[string]flagKind{}
	for kind, names := range map[flagKind]string{
		buildSwitch:   "asan buildvcs linkshared modcacherw msan race trimpath",
		buildValue:    "asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile p pgo pkgdir tags toolexec",
		testSwitch:    "artifacts benchmem failfast fullpath short v",
		testValue:     "bench benchtime count cpu exec parallel run shuffle skip timeout",
		ignoredSwitch: "a cover json work x",
		ignoredValue: "blockprofile blockprofilerate covermode coverpkg coverprofile cpuprofile fuzzminimizetime fuzztime " +
			"memprofile memprofilerate mutexprofile mutexprofilefraction outputdir trace vet",
		refused: "C c fuzz list n o overlay",
	} {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// ParseArgs reads GOFLAGS and then the user's test arguments.
func ParseArgs(goflags string, testArgs []string) (Args, error) {
	a := Args{Timeout: "10m0s"}
	for _, flag := range SplitQuoted(goflags) {
		// Build flags in GOFLAGS are dropped below, since the go command reads them there itself. -overlay is not
		// refused here: it comes from an outer sweep that is testing naysay.
		name, value, given := cutFlag(flag)
		a.take(flagKinds[name], name, value, given)
	}
	a.Build = nil
	for i := 0; i < len(testArgs); i++ {
		arg := testArgs[i]
		name, value, given := cutFlag(arg)
		kind := flagKinds[name]
		switch {
		case arg == "--":
			// go test passes "--" on to the binary, which reads no flag after it.
			a.Rest = slices.Clone(testArgs[i:])
			return a, nil
		case !strings.HasPrefix(arg, "-") || name == "" || name[0] == '-':
			return a, usage.Errorf("the test argument %q is not a flag", arg).
				WithHint("patterns go before --; arguments for the test binary itself go after -args")
		case name == "args":
			a.Rest = slices.Clone(testArgs[i+1:])
			return a, nil
		case kind == refused:
			return a, usage.Errorf("the test argument -%s cannot be used in a sweep", name).
				WithHint("naysay has to build the tests itself and run them to their end")
		case kind == 0:
			// A flag of the tests' own. Like go test, take what follows for its value.
			a.Test = append(a.Test, arg)
			if !given && i+1 < len(testArgs) && !strings.HasPrefix(testArgs[i+1], "-") {
				i++
				a.Test = append(a.Test, testArgs[i])
			}
			continue
		case !given && (kind == buildValue || kind == testValue || kind == ignoredValue):
			if i++; i == len(testArgs) {
				return a, usage.Errorf("the test argument -%s needs a value", name).WithHint("write the value after it, or after an =")
			}
			value, given = testArgs[i], true
		}
		a.take(kind, name, value, given)
	}
	return a, nil
}

func cutFlag(arg string) (name, value string, given bool) {
	name, value, given = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	short := strings.TrimPrefix(name, "test.")
	if kind := flagKinds[short]; kind != 0 && kind != buildSwitch && kind != buildValue {
		name = short
	}
	return name, value, given
}

func (a *Args) take(kind flagKind, name, value string, given bool) {
	if !given {
		value = "true"
	}
	switch name {
	case "tags":
		a.Tags = strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })
		slices.Sort(a.Tags)
	case "p":
		a.Serial = value == "1"
	case "ldflags":
		a.OwnLinkFlags = true
	}
	switch {
	case name == "run":
		a.Run = value
	case name == "skip":
		a.Skip = value
	case name == "timeout":
		a.Timeout = value
	case name == "exec":
		a.Exec = SplitQuoted(value)
	case kind == buildSwitch || kind == buildValue:
		a.Build = append(a.Build, "-"+name+"="+value)
	case kind == testSwitch || kind == testValue:
		a.Test = append(a.Test, "-test."+name+"="+value)
	}
}

// SplitQuoted splits at white space as the go command splits GOFLAGS: a whole
// word may stand in single or double quotes, with no escapes.
func SplitQuoted(s string) []string {
	const space = " \t\r\n"
	var words []string
	for s = strings.TrimLeft(s, space); s != ""; s = strings.TrimLeft(s, space) {
		var word string
		if quote := s[:1]; quote == `"` || quote == "'" {
			word, s, _ = strings.Cut(s[1:], quote)
		} else if end := strings.IndexAny(s, space); end >= 0 {
			word, s = s[:end], s[end:]
		} else {
			word, s = s, ""
		}
		words = append(words, word)
	}
	return words
}
