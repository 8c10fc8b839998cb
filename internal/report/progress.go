package report

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"time"
)

// A Progress shows how far a sweep has got: as a bar on a terminal, and elsewhere as an occasional line,
// so that CI does not kill the job for being silent.
type Progress struct {
	terminal *Terminal
	stop     func()

	mu            sync.Mutex // guards what follows
	phase         string
	since         time.Time
	share         float64
	judged, total int
}

const (
	barInterval = 100 * time.Millisecond
	logInterval = 30 * time.Second
	barWidth    = 24
	eraseLine   = "\r\x1b[K"
)

// StartProgress starts showing progress. Nothing else may write to t until Stop.
func (t *Terminal) StartProgress() *Progress {
	interval := logInterval
	if t.interactive {
		interval = barInterval
	}
	ticker, stopping, stopped := time.NewTicker(interval), make(chan struct{}), make(chan struct{})
	p := &Progress{terminal: t, since: time.Now(), stop: func() { close(stopping); <-stopped }}
	go func() {
		defer close(stopped)
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				p.draw(now)
			case <-stopping:
				return
			}
		}
	}()
	return p
}

// Notice prints a line, over the bar if there is one, unless it has printed the same before.
func (t *Terminal) Notice(text string) {
	if _, repeated := t.notices.LoadOrStore(text, true); repeated {
		return
	}
	if t.interactive {
		t.write(eraseLine)
	}
	t.line("naysay: %s", text)
}

// Stop takes the bar away.
func (p *Progress) Stop() {
	p.stop()
	if p.terminal.interactive {
		p.terminal.write(eraseLine)
	}
}

// Pause hides the bar and calls while, which may use the terminal.
func (p *Progress) Pause(while func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal.interactive {
		p.terminal.write(eraseLine)
	}
	while()
}

// Phase implements trial.Progress.
func (p *Progress) Phase(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase, p.since, p.share, p.total = name, time.Now(), 0, 0
}

// Advance implements trial.Progress.
func (p *Progress) Advance(share float64, judged, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.share, p.judged, p.total = share, judged, total
}

var phases = map[string]string{
	"": "starting", "find": "finding mutants", "build": "building once", "baseline": "running the baseline",
	"trials": "running trials", "controls": "running the closing controls",
	"lies": "telling lies", "weakenings": "taking values away", "oddities": "trying odd syntax and files", "pairs": "pairing tampers",
	"crossings": "crossing the inputs", "comparing": "comparing the verifiers", "disguises": "disguising labels", "confirming": "confirming", "fuzzing": "fuzzing", "corpus": "choosing a corpus",
	"asking": "asking the predicates", "counting": "counting their answers",
	"verifying": "asking the model", "proposing": "asking the model",
	"searching": "searching for inputs", "proving": "proving the new tests", "agent": "waiting for the agent",
}

// PhaseName returns the description of a phase that users see.
func PhaseName(phase string) string { return phases[phase] }

func (p *Progress) draw(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.phase == "" {
		return // nothing has begun, and the user may be typing a passphrase
	}
	spent := now.Sub(p.since)
	text := fmt.Sprintf("%s, %s", phases[p.phase], spent.Round(time.Second))
	if p.share > 0 {
		left := time.Duration(float64(spent) * (1 - p.share) / p.share)
		// Much of the work may be done before the first verdict, so the share comes first.
		text = fmt.Sprintf("%s: %.0f%%, about %s left", phases[p.phase], math.Ceil(100*p.share), max(left, time.Second).Round(time.Second))
		if p.judged > 0 {
			text += fmt.Sprintf("; %d of %d judged", p.judged, p.total)
		}
	}
	if !p.terminal.interactive {
		p.terminal.line("naysay: %s", text)
		return
	}
	filled := int(p.share * barWidth)
	text = "[" + strings.Repeat("#", filled) + strings.Repeat(".", barWidth-filled) + "] " + text
	p.terminal.write(eraseLine + text[:min(len(text), p.terminal.width()-1)])
}
