package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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
	changer           *changer
}

func newPull(ctx context.Context, l *lab, name, ops string, seed uint64) (p *pull, err error) {
	p = &pull{ops: ops}
	if p.unchanged, err = newRepository(ctx, l, name); err != nil {
		return nil, err
	}
	if p.edited, err = newRepository(ctx, l, name+"-diff"); err != nil {
		return nil, err
	}
	if p.cold, err = p.unchanged.invoke(ctx, "sweep", ops); err != nil {
		return nil, err
	}
	p.changer, err = newChanger(l.source, p.cold, seed)
	return p, err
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
	c, err := p.changer.statement()
	if err = errors.Join(err, p.edited.edit(c.file, c.data)); err != nil {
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
	p.edited.lab.logf("%s: %d mutants, %d executed", c.about, len(r.Mutants), len(executed))
	return r.elapsed, p.edited.edit(c.file, p.edited.lab.source[c.file].data)
}
