package review

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// A Group is one finding as it was seen on several hosts.
type Group struct {
	Signature     [2]string `json:"signature"`
	PrimaryID     string    `json:"primary_id"`
	AffectedHosts []string  `json:"affected_hosts"`
	AbsorbedIDs   []string  `json:"absorbed_ids"`
}

// hostOf returns the host that an action of the form "tool -> URL" asked.
func hostOf(action string) string {
	_, address, _ := strings.Cut(action, " -> ")
	if parsed, err := url.Parse(address); err == nil {
		return strings.ToLower(parsed.Hostname())
	}
	return ""
}

// signature returns the key by which findings are grouped, as the published ledger format defines it. It
// drops digits, so "TLS 1.0" and "TLS 1.2" are grouped together.
func signature(f *Finding) [2]string {
	title := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, f.Title)
	return [2]string{strings.ToLower(f.Kind), strings.ToLower(strings.Join(strings.FieldsFunc(title, isSpace), " "))}
}

// Consolidated returns copies of the findings, and groups those that were seen on several hosts. Groups
// are computed on each call, so a finding that is rejected later leaves its group.
func (s *State) Consolidated() (findings []*Finding, groups []Group) {
	findings, groups = []*Finding{}, []Group{}
	alike := map[[2]string][]*Finding{}
	for _, original := range s.findings {
		f := new(*original)
		if findings = append(findings, f); f.Host != "" && !f.FalsePositive && (f.Decision == nil || *f.Decision != Dismissed) {
			alike[signature(f)] = append(alike[signature(f)], f)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(alike), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		members, hosts := alike[key], map[string]bool{}
		for _, f := range members {
			hosts[f.Host] = true
		}
		if len(hosts) < 2 {
			continue
		}
		primary := slices.MaxFunc(members, func(a, b *Finding) int { return cmp.Or(a.Severity.rank()-b.Severity.rank(), cmp.Compare(a.ID, b.ID)) })
		primary.AffectedHosts = slices.Sorted(maps.Keys(hosts))
		group := Group{Signature: key, PrimaryID: primary.ID, AffectedHosts: primary.AffectedHosts}
		for _, f := range members {
			if f == primary {
				continue
			}
			// A finding that a model marked needs_review keeps that status.
			if f.ConsolidatedInto, group.AbsorbedIDs = primary.ID, append(group.AbsorbedIDs, f.ID); f.Status == Governed {
				f.Status = Absorbed
			}
		}
		slices.Sort(group.AbsorbedIDs)
		groups = append(groups, group)
	}
	return findings, groups
}
