package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A pull is the loop of a pull request, for one list of operators. Each of its
// two repositories has its own verdict cache, so that neither evicts the other's.
type pull struct {
	unchanged, edited sandbox
	ops               string
	cold              result
	// targets are the executed mutants whose line can take an edit.
	targets []mutant
	seed    uint64
}

func newPull(ctx context.Context, l *lab, name, ops string, seed uint64) (p *pull, err error) {
	p = &pull{ops: ops, seed: seed}
	if p.unchanged, err = newRepository(ctx, l, name); err != nil {
		return nil, err
	}
	if p.edited, err = newRepository(ctx, l, name+"-diff"); err != nil {
		return nil, err
	}
	if p.cold, err = p.unchanged.invoke(ctx, "sweep", ops); err != nil {
		return nil, err
	}
	if p.targets, err = p.cold.executed(); err != nil {
		return nil, err
	}
	p.targets = slices.DeleteFunc(p.targets, func(m mutant) bool { return statementAt(l.source, m) < 0 })
	if len(p.targets) == 0 {
		return nil, errors.New("no executed mutant is on a line that starts with if or return")
	}
	return p, nil
}

func newRepository(ctx context.Context, l *lab, name string) (sandbox, error) {
	box, err := l.sandbox(name).withEmptyCache("NAYSAY_CACHE")
	if err = errors.Join(err, box.reset()); err != nil {
		return box, err
	}
	return box, box.commit(ctx)
}

// again times a sweep that the cache must answer, and with the cold sweep's result.
func (p *pull) again(ctx context.Context) (time.Duration, error) {
	r, err := p.unchanged.invoke(ctx, "sweep", p.ops)
	if err != nil {
		return 0, err
	}
	if r.Timing.Cached == 0 {
		return 0, fmt.Errorf("%w: no verdict came from the cache", errDoesNotHold)
	}
	if fields := differences(p.cold, r); len(fields) > 0 {
		return 0, fmt.Errorf("%w: the cached result differs from the cold one in %s", errDoesNotHold, strings.Join(fields, ", "))
	}
	return r.elapsed, nil
}

// differences names the fields, other than timing, in which two results differ.
func differences(a, b result) []string {
	var left, right map[string]json.RawMessage
	_, _ = json.Unmarshal(a.json, &left), json.Unmarshal(b.json, &right) // Both were read before.
	names := slices.AppendSeq(slices.Collect(maps.Keys(left)), maps.Keys(right))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == "timing" || bytes.Equal(left[name], right[name])
	})
}

// diff times a sweep of one changed line. Each call draws its line anew, since
// one with a survivor costs far more than one without.
func (p *pull) diff(ctx context.Context) (time.Duration, error) {
	m := sample(p.targets, 1, p.seed)[0]
	p.seed++
	source := p.edited.lab.source
	data, at := source[m.File].data, statementAt(source, m)
	// Harmless, and yet new code to the compiler.
	statement := fmt.Appendf(nil, "_ = make(chan struct{}, %d); ", rand.Int32())
	if err := p.edited.edit(m.File, slices.Concat(data[:at], statement, data[at:])); err != nil {
		return 0, err
	}
	r, err := p.edited.invoke(ctx, "sweep", p.ops, "--diff", "HEAD")
	if err != nil {
		return 0, err
	}
	executed, err := r.executed()
	if err != nil {
		return 0, err
	}
	p.edited.lab.logf("%s:%d: %d mutants, %d executed", m.File, m.Line, len(r.Mutants), len(executed))
	return r.elapsed, p.edited.edit(m.File, data)
}

// statementAt returns where the if or return begins with which m's line starts, or -1.
func statementAt(source tree, m mutant) int {
	if _, err := m.apply(source); err != nil || !isGoSource(m.File) {
		return -1
	}
	data := source[m.File].data
	rest := bytes.TrimLeft(data[bytes.LastIndexByte(data[:m.Start], '\n')+1:], " \t")
	if !bytes.HasPrefix(rest, []byte("if ")) && !bytes.HasPrefix(rest, []byte("return ")) {
		return -1
	}
	return len(data) - len(rest)
}
