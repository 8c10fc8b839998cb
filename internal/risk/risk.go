// Package risk says how much it would matter if a mutant's check were really gone, so that every report can put
// the dangerous gap first. It reads only the mutant's own text and names. So shards agree on it, and it changes
// no verdict.
//
// A mutant starts from its kind (kinds.go), and gains or loses points for each sign below. The strongest is
// what the check protects (subjects.go). For jwt's
//
//	func (m *SigningMethodECDSA) Verify(…) error { …; return ErrECDSAVerification }
//
// that is 30 for the code's own decision, 40 for a signature, 10 because the call succeeds without
// it, and 8 because the function takes outside input: 88.
package risk

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/mutant"
)

// From these levels on, a risk is high or medium. Below that it is low.
const High, Medium = 70, 30

// Assess gives each mutant that has no risk yet its risk and the reasons.
func Assess(mutants []*mutant.Mutant) {
	for _, m := range mutants {
		if m != nil && m.Risk == 0 {
			m.Risk, m.RiskReasons = assess(m)
		}
	}
}

// A sign is a reason, and the points that it adds.
type sign struct {
	points int
	reason string
}

func assess(m *mutant.Mutant) (risk int, reasons []string) {
	if m.Invariant != "" {
		return 100, []string{"it is meant to break an invariant that the project declares"}
	}
	t := textsOf(m)
	for _, s := range []sign{subjectOf(m, t), kindOf(m), succeeds(m), outsideInput(m, t), misuse(m, t), sideCode(m)} {
		if risk += s.points; s.reason != "" {
			reasons = append(reasons, s.reason)
		}
	}
	// A result leaves out a risk of 0, which stands for one that has not been assessed.
	return min(max(risk, 1), 100), reasons
}

// texts has the words around a mutant: those of the check itself, of its function, and of its file.
type texts struct{ check, function, file words }

type words []string

var identifier = regexp.MustCompile(`\.\.[/\\"'` + "`" + `]|[\pL\d_]+`)

// wordsOf splits code into lower-case words. A path's ".." counts as the word "dotdot".
func wordsOf(code string) (all words) {
	for _, name := range identifier.FindAllString(code, -1) {
		if name[0] == '.' {
			name = "dotdot"
		}
		all = append(all, catalog.Words(name)...)
	}
	return all
}

// longestText is as much of a site as counts. More would be the body of a callback, and say nothing of the check.
const longestText = 300

func textsOf(m *mutant.Mutant) texts {
	return texts{
		check:    wordsOf(m.Original[:min(len(m.Original), longestText)] + " " + m.Guard + " " + m.Context),
		function: wordsOf(m.Function),
		file:     wordsOf(strings.TrimSuffix(path.Base(m.File), path.Ext(m.File))),
	}
}

func (w words) hasAny(list []string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(list, word) })
}

var success = regexp.MustCompile(`(^|; )return (.*\b)?(nil|true|True)\s*;?$|^(true|True)$|\bnext\(`)

// succeeds looks for an edit that makes the function answer yes, with no further check.
func succeeds(m *mutant.Mutant) sign {
	if m.IsRefusal() && !isPassedOn(m) && success.MatchString(m.Replacement) {
		return sign{10, "without it the call succeeds"}
	}
	return sign{}
}

var (
	inputWords   = strings.Fields("request req header headers cookie cookies query params body payload form url upload remote peer untrusted")
	readingWords = strings.Fields("parse parser decode decoder unmarshal deserialize read reader load loads unpack extract decompress decrypt unwrap verify validate handle handler serve middleware authenticate authorize")
)

func outsideInput(m *mutant.Mutant, t texts) sign {
	onRequests := slices.Contains([]string{"refusal.http", "refusal.attachment", "refusal.constraint", "refusal.fallthrough", "refusal.scope"}, m.Operator)
	if onRequests || t.check.hasAny(inputWords) || t.function.hasAny(readingWords) {
		return sign{8, "outside input reaches it"}
	}
	return sign{}
}

var (
	typeTest      = regexp.MustCompile(`(?i)isinstance\(|\btypeof\b|\binstanceof\b|\.\([*\w.]+\)|TypeError|\bErr\w*Type\b|\btype\b`)
	misuseWords   = strings.Fields("implemented unreachable unavailable deprecated internal bug configured config configuration option options usage installed")
	producerWords = strings.Fields("sign encode encoder marshal serialize generate write writer dump dumps register init")
)

// misuse looks for a check on the programmer who calls the code, and not on what an attacker sends.
func misuse(m *mutant.Mutant, t texts) sign {
	own := wordsOf(m.Function[strings.LastIndexByte(m.Function, '.')+1:])
	if typeTest.MatchString(m.Guard+" "+m.Context+" "+m.Original[:min(len(m.Original), longestText)]) || t.check.hasAny(misuseWords) || own.hasAny(producerWords) && !own.hasAny(readingWords) {
		return sign{-15, "it seems to guard against a caller's mistake"}
	}
	return sign{}
}

var (
	sideFolder = regexp.MustCompile(`(?i)(^|/)(_?examples?|samples?|demos?|docs?|bench(marks?)?|tests?|testing|testutils?|testhelpers?|\w+test|mocks?|fixtures|scripts?|tools|migrations)/`)
	commandish = regexp.MustCompile(`(?i)(^|/)(cmd|cli|bin)/|(^|/)(cli|__main__|main)\.go$|(^|/)(cli|__main__)\.\w+$`)
)

func sideCode(m *mutant.Mutant) sign {
	switch {
	case m.Language == "shell" || m.Language == "":
		return sign{} // the user has named these files
	case sideFolder.MatchString(m.File):
		return sign{-30, "it is in an example, a tool or a helper for tests"}
	case commandish.MatchString(m.File) && m.Operator != "refusal.http" && m.Operator != "refusal.attachment":
		return sign{-20, "it is in a command's own code"}
	}
	return sign{}
}
