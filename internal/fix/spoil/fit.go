package spoil

import (
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
)

// subjects pairs what a check may be about with the spoils that are about the same.
var subjects = []struct{ check, spoil *regexp.Regexp }{
	{regexp.MustCompile(`isinstance|\.\(|(?i:type)|^default:|!ok\b`), regexp.MustCompile(`\btype\b`)},
	{regexp.MustCompile(`\blen\(|(?i:length|size|short|long|\d (characters|bytes|digits))`), regexp.MustCompile(`truncated|too long|extra|length`)},
	{regexp.MustCompile(`== (""|nil|0)|is None|not in \w|if not [\w.]+$|(?i:empty|missing|required)`), regexp.MustCompile(`empty|missing|null`)},
	{regexp.MustCompile(`(?i)signature (\w+ )?(fail|invalid)|invalid_?signature|mac_?invalid|verif(y\(|ication)|hmac\.|compare_digest|constanttime|\bseal\b`), regexp.MustCompile(`forged|byte changed|mismatched|incorrect`)},
	{regexp.MustCompile(`(?i)malformed|invalid|parse|format|syntax|decode|encod|marshal|improper|err != nil`), regexp.MustCompile(`malformed|not JSON|not PEM|corrupt`)},
}

// Misnamed reports whether a variant is said to be of the wrong type, although the check is about something else. The
// code then takes that type, and refuses the value for its length or its content.
func Misnamed(v *seed.Variant, m *mutant.Mutant, message string) bool {
	about := func(subject int) bool {
		return subjects[subject].check.MatchString(m.Original + " " + m.Guard + " " + message)
	}
	return subjects[0].spoil.MatchString(v.What) && !about(0) && (about(1) || strings.Contains(message, "character"))
}

// Misfit is higher the less a variant's description says about the rule that a mutant removes. A test is named after
// that description, so one that reaches the check by accident misleads. message is that of the refusal, and source
// that of the mutant's file.
func Misfit(v *seed.Variant, m *mutant.Mutant, message, source string) (misfit int) {
	// A check that passes on another's error does not say what is wrong, but that error may.
	guard := m.Guard
	if strings.HasSuffix(guard, "err != nil") && subjects[1].check.MatchString(message) {
		guard = ""
	}
	for _, subject := range subjects {
		checks, spoils := subject.check.MatchString(guard) || subject.check.MatchString(m.Original+" "+message), subject.spoil.MatchString(v.What)
		if spoils && !checks {
			misfit += 5
		} else if checks && !spoils {
			misfit += 4
		}
		// The condition says more about the rule than the message does.
		if subject.check.MatchString(guard) && !spoils {
			misfit += 3
		}
	}
	// A wrong key fails a check of the signature too, but it is the message that an attacker has.
	if strings.Contains(v.What, "key") && !strings.Contains(strings.ToLower(m.Original), "key") {
		misfit += 3
	}
	// A change within a signed token also breaks its signature.
	if v.Within != "" && !strings.Contains(source, `"`+v.Within+`"`) && !strings.Contains(source, "'"+v.Within+"'") {
		misfit += 15
	}
	return misfit
}

var (
	// vague matches the description of a value that is merely not the valid one.
	vague   = regexp.MustCompile(`^(?:malformed|unknown|mismatched|zero) (?:\w+ )*(\w+)$`)
	verdict = regexp.MustCompile(`\b(?:incorrect|unavailable|unsupported)\b`)
	pair    = regexp.MustCompile(`(\w+)\W? (?:or|and|nor) \W?(\w+)`)
)

// Reword makes a variant's description agree with the message of its refusal, where that says more about what is
// wrong. parameters has the names of the callee's.
func Reword(v *seed.Variant, message string, parameters []string) {
	if names := pair.FindStringSubmatch(message); names != nil && slices.Contains(parameters, names[1]) && slices.Contains(parameters, names[2]) {
		switch last := v.Steps[len(v.Steps)-1].Text; {
		case strings.HasPrefix(v.What, "missing ") && (v.Noun == noun(names[1]) || v.Noun == noun(names[2])):
			v.What = "neither " + names[1] + " nor " + names[2]
		case (v.Noun == names[1] || v.Noun == names[2]) && strings.Contains(last, v.Noun+"=") && strings.HasPrefix(v.Replacement, strings.TrimRight(v.Replaced, ",) \n")):
			// A value that is wrong in itself would hide what the rule is.
			if v.Cost = strange; strings.HasPrefix(v.What, "unexpected ") && !strings.Contains(last, v.Noun+"=True") {
				v.Cost = plain
			}
			v.What = "both " + names[1] + " and " + names[2]
		}
		return
	}
	message = strings.ToLower(message)
	if match, word := vague.FindStringSubmatch(v.Rule()), verdict.FindString(message); match != nil && word != "" && slices.Contains(seed.Words(message), match[1]) {
		v.What = word + v.Rule()[strings.IndexByte(v.Rule(), ' '):]
	}
}
