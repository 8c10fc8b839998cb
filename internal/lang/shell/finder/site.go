package finder

import (
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

// An edit puts another command in a statement's place.
type edit struct {
	operator, command string
	// removes is set if the command's redirections go with it.
	removes bool
	// status, if set, is words for the probe. The edit makes no difference when
	// they expand to 0, or to nothing while $? is 0.
	status string
	// unprobed is set if a probe could not tell that without effects.
	unprobed bool
	// detail tells apart the edits of one operator in one statement.
	detail string
}

func removal(operator string) []edit {
	return []edit{{operator: operator, command: ":", removes: true}}
}

func (s statement) site(e edit) lang.Site {
	site := lang.Site{Operator: e.operator, Start: start(s.Cmd), End: end(s.Cmd), Replacement: e.command}
	switchedOn := e.command
	// A redirection may stand anywhere among a command's words, so the range takes them all in.
	for _, r := range s.Redirs {
		site.Start, site.End = min(site.Start, start(r)), max(site.End, end(r.Word))
		text := " " + string(s.script.Bytes[start(r):end(r.Word)])
		switch {
		case isHeredoc(r):
			// Its text lies outside the range, and would be run as commands.
			site.Replacement += text
		case !e.removes:
			site.Replacement += text
			switchedOn += text
		}
	}
	if s.function != nil {
		site.Function = s.function.name
	}
	site.Check, site.Fingerprint = site.Start, flat(s.Cmd)+e.detail
	if g := s.guard(); g.check != nil {
		site.Guard, site.GuardStart, site.GuardEnd, site.Check = g.text, g.start, g.end, start(g.check)
		site.Fingerprint += " if " + g.text
	}
	// A second copy of a line break would move the lines below.
	if !e.unprobed && !strings.Contains(switchedOn+e.status, "\n") {
		site.Patches = gate(site.Start, site.End, switchedOn, e.status, s.backquotes > 0)
	}
	return site
}
