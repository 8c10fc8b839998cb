package mutant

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

// For reports whether s counts for the score.
func (s Status) For() bool { return s == Caught || s == Timeout }

// Against reports whether s counts against the score.
func (s Status) Against() bool { return s == Survived || s == Unfired || s == Flaky }

// A Score is a fraction, kept whole so that its denominator stays in sight.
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

// Reaches reports whether the score is at least floor. Nothing is missing from 0 of 0.
func (s Score) Reaches(floor float64) bool {
	return s.Scored == 0 || float64(s.Caught)/float64(s.Scored) >= floor
}
