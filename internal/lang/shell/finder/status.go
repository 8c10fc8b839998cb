package finder

import "mvdan.cc/sh/v3/syntax"

// statusEdits mutates an exit or a return.
func statusEdits(s statement, operator string, args []*syntax.Word) []edit {
	if len(args) == 0 {
		if !s.followsFailure() {
			return nil
		}
		return []edit{{operator: operator, command: s.script.text(s.Cmd) + " 0", status: `"$?"`}}
	}
	status := args[len(args)-1]
	if failing(status) {
		return removal(operator)
	}
	if _, constant := literal(status); constant {
		return nil
	}
	// A computed status may be 0, in which case the command is the normal way out. So the mutant still
	// exits or returns, but with 0.
	leave := string(s.script.Bytes[start(s.Cmd):start(status)]) + "0"
	if len(s.Redirs) > 0 || !onOneLine(s.Cmd) {
		name, _ := called(s.Cmd)
		leave = name + " 0"
	}
	if hasEffects(status) {
		return []edit{{operator: operator, command: "{ : " + s.script.text(status) + "; " + leave + "; }", unprobed: true}}
	}
	return []edit{{operator: operator, command: leave, status: s.script.text(status)}}
}

func onOneLine(node syntax.Node) bool { return node.Pos().Line() == node.End().Line() }
