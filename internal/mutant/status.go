package mutant

import "fmt"

// A Status is a mutant's verdict in one word.
type Status string

// The statuses of the command-line contract.
const (
	Caught   Status = "caught"
	Timeout  Status = "timeout"
	Survived Status = "survived"
	Unfired  Status = "unfired"
	Flaky    Status = "flaky"
	Excluded Status = "excluded"
	Unviable Status = "unviable"
)

// Statuses lists every status in the order that reports use.
var Statuses = []Status{Caught, Timeout, Survived, Unfired, Flaky, Excluded, Unviable}

// For reports whether s raises the score: the mutant was detected.
func (s Status) For() bool { return s == Caught || s == Timeout }

// Against reports whether s lowers the score: the mutant was not reliably detected.
func (s Status) Against() bool { return s == Survived || s == Unfired || s == Flaky }

// A Score is a fraction. It keeps both numbers, so that reports can show how many mutants were scored.
type Score struct {
	Caught int `json:"caught"`
	Scored int `json:"scored"`
}

// Add counts one status.
func (s *Score) Add(status Status) {
	if status.For() {
		s.Caught++
	}
	if status.For() || status.Against() {
		s.Scored++
	}
}

// Reaches reports whether the score is at least floor. A score of 0/0 reaches any floor.
func (s Score) Reaches(floor float64) bool {
	return s.Scored == 0 || float64(s.Caught)/float64(s.Scored) >= floor
}

// Uncounted counts the mutants that a score leaves out.
type Uncounted struct {
	Excluded int `json:"excluded"`
	Unviable int `json:"unviable"`
}

// UncountedIn returns what the score of these mutants leaves out.
func UncountedIn(mutants []*Mutant) (u Uncounted) {
	for _, m := range mutants {
		switch m.Status {
		case Excluded:
			u.Excluded++
		case Unviable:
			u.Unviable++
		}
	}
	return u
}

// Percent writes a minimum score for a reader: 1 as "100%".
func Percent(share float64) string { return fmt.Sprintf("%.10g%%", 100*share) }
