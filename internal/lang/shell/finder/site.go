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
	// status, if set, is shell words that expand to the exit status that the edit would change. The
	// mutant does not fire if they expand to 0, or to nothing while $? is 0.
	status string
	// unprobed is set if the status cannot be expanded a second time without side effects. Such a
	// mutant is not woven.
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
	// A redirection may stand anywhere among a command's words, so the site's range includes them all.
	for _, r := range s.Redirs {
		site.Start, site.End = min(site.Start, start(r)), max(site.End, end(r.Word))
		text := " " + string(s.script.Bytes[start(r):end(r.Word)])
		switch {
		case isHeredoc(r):
			// Keep a here-document's redirection. Its body lies outside the range, and would otherwise
			// be run as commands.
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
	// The woven form repeats this text, so a line break in it would change the line numbers below.
	if !e.unprobed && !strings.Contains(switchedOn+e.status, "\n") {
		site.Patches = wovenCommand(site.Start, site.End, switchedOn, e.status, s.backquotes > 0)
	}
	return site
}
