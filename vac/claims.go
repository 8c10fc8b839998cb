package vac

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// bind records that a number of the manifest was recomputed.
func (v *verifier) bind(stated operand, f fact) {
	detail := cmp.Or(f.basis, f.name)
	if f.shared {
		detail += "; other files give the same"
	}
	v.report.Bound = append(v.report.Bound, v.claim(stated, f.check.rows, detail))
}

// unbound records a statement of the manifest that the evidence neither confirms nor refutes.
func (v *verifier) unbound(stated operand, format string, args ...any) {
	v.report.Unbound = append(v.report.Unbound, v.claim(stated, "", fmt.Sprintf(format, args...)))
}

func (v *verifier) claim(stated operand, evidence, detail string) Claim {
	if len(v.report.Bound)+len(v.report.Unbound) == v.claims {
		v.overLimit(ManifestName, "a manifest may state %d numbers", v.claims)
	}
	return Claim{Pointer: stated.value.Pointer(), Value: stated.value.String(), Evidence: evidence, Detail: detail}
}

// numeralInProse finds numbers, but not the digits of a name such as gpt4, v3 or score_3.
var numeralInProse = regexp.MustCompile(`(?:^|[^\pL\pN_.-])(-?\.?\pN(?:[\pN.,/-]*\pN)?%?)`)

// numerals returns the numbers in a text, separated by commas, or "".
func numerals(text string) string {
	var found []string
	for _, match := range numeralInProse.FindAllStringSubmatch(text, 8) {
		found = append(found, match[1])
	}
	return fmt.Sprintf("%.100s", strings.Join(found, ", "))
}

// noteLooseNumbers records as unbound every number in the manifest that no rule of the format checks.
func (v *verifier) noteLooseNumbers() {
	if found := numerals(v.bundle.Capability); found != "" {
		v.unbound(v.manifest.get("claim").get("capability"), "nothing recomputes the numbers in this text: %s", found)
	}
	// Numbers in the subject's version are identifiers, not claims.
	v.accounted[v.manifest.get("subject").get("version").value] = true
	v.leaves(v.manifest, 0, func(leaf operand) {
		if leaf.value.Kind() == jsondoc.Number {
			v.unbound(leaf, "nothing reads this number")
		}
	})
}
