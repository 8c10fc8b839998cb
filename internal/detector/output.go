package detector

import (
	"cmp"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// keep is how many bytes an Answer shows from each end of a stream.
const keep = 2 << 10

// An output collects a verifier's standard output and standard error separately. How they would interleave
// depends on buffering, which must not affect a verdict.
type output struct{ stdout, stderr stream }

// A stream is searched while it is written, because it may be too long to store.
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
		s.search = newSearch(f.Reasons, f.printedNames(dir))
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
	// If a traceback is the last thing printed, with no message of the verifier's own, then a catch-all
	// handler printed it. That is still a crash.
	if stdout.python.last() || stderr.python.last() && !stdout.printed {
		return uncaught
	}
	return ""
}
