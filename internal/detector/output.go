package detector

import (
	"cmp"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// keep is how much of each end of a stream an Answer shows.
const keep = 2 << 10

// An output keeps a verifier's two streams apart. Their order in time is lost
// to buffering, and a verdict must not depend on it.
type output struct{ stdout, stderr stream }

// A stream is searched as it is written, because it may never end.
type stream struct {
	capture proc.Capture
	search  search
	lines   lines
	traces  traces
}

func newOutput(f Fixture, dir string) *output {
	out := &output{}
	for _, s := range []*stream{&out.stdout, &out.stderr} {
		s.capture.Keep = keep
		s.search = newSearch(f.Reasons, f.echoes(dir))
		s.lines.each = s.traces.read
	}
	out.stderr.traces.stderr = true
	return out
}

func (s *stream) Write(p []byte) (int, error) {
	s.search.write(p)
	s.lines.write(p)
	return s.capture.Write(p)
}

func (o *output) close() {
	for _, s := range []*stream{&o.stdout, &o.stderr} {
		s.search.close()
		s.lines.flush()
	}
}

func (o *output) text() string {
	first, second := o.stdout.capture.String(), o.stderr.capture.String()
	if first != "" && second != "" && !strings.HasSuffix(first, "\n") {
		first += "\n"
	}
	return first + second
}

func (o *output) missing() []string {
	var missing []string
	for i, reason := range o.stdout.search.reasons {
		if !o.stdout.search.found[i] && !o.stderr.search.found[i] {
			missing = append(missing, string(reason))
		}
	}
	return missing
}

// crash describes the crash that the output shows, or is empty. handled says
// that Python is known to have ended with no uncaught exception.
func (o *output) crash(handled bool) string {
	stdout, stderr := &o.stdout.traces, &o.stderr.traces
	if why := cmp.Or(stderr.crash, stdout.crash); why != "" {
		return why
	}
	if !handled && (stdout.python.fromMain || stderr.python.fromMain) {
		return uncaught
	}
	// A verifier that prints what it caught, and says nothing itself, has only
	// put a handler around its crash.
	if stdout.python.last() || stderr.python.last() && !stdout.spoke {
		return uncaught
	}
	return ""
}
