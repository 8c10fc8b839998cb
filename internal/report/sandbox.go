package report

import (
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// sandboxOff is how every format says that the user turned the sandbox off.
const sandboxOff = "the sandbox was off"

// SandboxRows says whatever about a run's sandbox is not the default. It is empty if there is nothing.
func SandboxRows(s *mutant.Sandbox) (rows []string) {
	if s == nil {
		return nil
	}
	if s.IsOff() {
		rows = append(rows, sandboxOff+", by --sandbox off: nothing kept the runs from changing files or reaching services")
	}
	if len(s.Write) > 0 {
		rows = append(rows, "naysay.toml allows writing to "+strings.Join(s.Write, ", "))
	}
	if len(s.Connect) > 0 {
		rows = append(rows, "naysay.toml allows connecting to "+strings.Join(s.Connect, ", "))
	}
	if len(s.Blocked) > 0 {
		rows = append(rows, "blocked in the baseline, which may therefore have done less: "+listBlocked(s.Blocked))
	}
	return rows
}

// Sandbox prints those rows.
func (t *Terminal) Sandbox(s *mutant.Sandbox) { t.rows("sandbox", SandboxRows(s)...) }

// sandboxFact has the mode too, for a page.
func sandboxFact(s *mutant.Sandbox) []string {
	if s == nil || s.IsOff() {
		return SandboxRows(s)
	}
	return append([]string{string(s.Mode)}, SandboxRows(s)...)
}

func listBlocked(blocked []mutant.Blocked) string {
	var all []string
	for _, b := range blocked {
		all = append(all, brief(b.String(), 200))
	}
	return strings.Join(all, "; ")
}

// explainBlocked says what the sandbox kept a mutant from doing.
func explainBlocked(m *mutant.Mutant) (lines []string) {
	if len(m.Blocked) > 0 {
		lines = append(lines, "blocked by the sandbox: "+listBlocked(m.Blocked))
	}
	if len(mutant.Refused(m.Blocked)) > 0 && m.Status.Against() {
		lines = append(lines, "the tests may have taken the sandbox's error for the refusal")
	}
	return lines
}
