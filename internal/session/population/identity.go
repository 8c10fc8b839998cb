package population

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/mutant"
)

// This file decides which site of today is which site of a lock. An id changes
// with a site's file, function, text or guard, so sites whose ids are gone are
// paired with new ones by what they still have in common. A wrong pair would
// let one check take another's place unseen, so in doubt there is none.

// A placed site knows its file, and its text and guard as tokens.
type placed struct {
	site
	file        string
	says, under []string
}

// A pair is one site, then and now.
type pair struct {
	then, now *placed
	// edited is set if the site checks something else than it did, and was not merely moved or reworded.
	edited bool
}

func (l *lock) sites(keep func(file string, s site) bool) (all []*placed) {
	for _, file := range slices.Sorted(maps.Keys(l.files)) {
		for _, s := range l.files[file] {
			if keep(file, s) {
				all = append(all, &placed{site: s, file: file, says: tokens(s.text), under: tokens(s.guard)})
			}
		}
	}
	return all
}

// A pairing holds the pairs found so far, and the sites that are in none.
type pairing struct {
	pairs     []pair
	gone, new []*placed
	source    *source
}

// pairUp pairs the sites of a lock with those of today, the surest pairs first.
func (p *Population) pairUp(then, now []*placed) *pairing {
	m := &pairing{gone: then, new: now, source: &source{Population: p}}
	key := func(parts ...string) string { return strings.Join(parts, "\x00") }
	var (
		sameFunction = func(s *placed) string { return key(s.file, s.function) }
		sameName     = func(s *placed) string { return cmp.Or(s.function, key(s.file)) }
		sameFile     = func(s *placed) string { return s.file }
		anywhere     = func(*placed) string { return "" }
		always       = func(_, _ *placed) bool { return true }
	)
	m.join(func(s *placed) string { return s.id }, always, false)
	p.recoverGuards(m.gone, m.new)
	for _, place := range []func(*placed) string{sameName, sameFile, anywhere} {
		m.join(func(s *placed) string { return key(place(s), s.operator, key(s.says...)) }, m.moved, false)
	}
	for _, place := range []func(*placed) string{sameFunction, sameName} {
		m.join(place, m.reworded, false)
	}
	m.join(sameFile, func(a, b *placed) bool { return m.renamed(a.function) && m.reworded(a, b) }, false)
	m.join(func(s *placed) string { return key(s.under...) }, func(a, b *placed) bool { return len(names(a.under)) > 1 && m.renamed(a.function) && m.reworded(a, b) }, false)
	for _, place := range []func(*placed) string{sameFunction, sameName} {
		m.join(place, m.edited, true)
		// A mutant of an expression changes with any edit to it, so only their number is held.
		m.join(place, func(a, b *placed) bool { return !a.check() && !b.check() }, true)
	}
	m.join(sameFile, func(a, b *placed) bool { return !a.check() && !b.declared() }, true)
	return m
}

// recoverGuards gives pinned sites the guard that their lock does not record, if one of today's sites has it. A site's id is
// a digest of its guard among other things, so it shows whether the site would have had that id under today's guard.
func (p *Population) recoverGuards(gone, added []*placed) {
	for _, then := range gone {
		for _, now := range added {
			if idAs := p.IDAs[now.id]; then.guard == "" && idAs != nil && path.Dir(then.file) == path.Dir(now.file) &&
				idAs(path.Base(then.file), then.function, then.operator, then.text) == then.id {
				then.guard, then.under = now.guard, now.under
			}
		}
	}
}

// join pairs the sites that have the same key and pass a test.
func (m *pairing) join(key func(*placed) string, same func(then, now *placed) bool, edited bool) {
	candidates, taken := map[string][]*placed{}, map[*placed]bool{}
	for _, s := range m.new {
		candidates[key(s)] = append(candidates[key(s)], s)
	}
	for _, then := range m.gone {
		k := key(then)
		if i := slices.IndexFunc(candidates[k], func(now *placed) bool { return same(then, now) }); i >= 0 {
			now := candidates[k][i]
			m.pairs, taken[then], taken[now] = append(m.pairs, pair{then, now, edited}), true, true
			candidates[k] = slices.Delete(candidates[k], i, i+1)
		}
	}
	free := func(s *placed) bool { return !taken[s] }
	m.gone, m.new = filter(m.gone, free), filter(m.new, free)
}

func (s site) refusal() bool { return mutant.Family(s.operator) == mutant.RefusalFamily }

// check reports whether a site is held by its identity, and not merely counted.
func (s site) check() bool { return s.refusal() || s.declared() }

// moved reports whether two sites with the same text are one, in another file or function.
func (m *pairing) moved(then, now *placed) bool {
	// Without a guard, "return err" could be any.
	if then.guard == "" {
		specific := then.hasMessage() || then.operator != mutant.PassOperator && slices.ContainsFunc(then.says, errorName.MatchString)
		return then.function != "" && then.function == now.function || m.renamed(then.function) && (specific || then.file == now.file) || then.hasMessage()
	}
	return slices.Equal(then.under, now.under)
}

// reworded reports whether two refusals of one function differ only in what they say, or in the name of a callee.
func (m *pairing) reworded(then, now *placed) bool {
	switch {
	case !then.refusal() || !now.refusal():
		return false
	case then.guard != "":
		// Another callee with another message is another check.
		saysTheSame := !then.hasMessage() || slices.Equal(then.says, now.says) || shared(messageWords(then.says), messageWords(now.says)) > 0
		return slices.Equal(then.under, now.under) || saysTheSame && m.calleeRenamed(then.under, now.under)
	case then.operator != now.operator:
		return false
	case m.calleeRenamed(then.says, now.says):
		return true
	case now.guard == "" && then.function != "" && ending.MatchString(then.text):
		return true // it is what the function does when nothing has said yes
	}
	// The lock has no guard to go by, so the messages must be alike.
	alike := shared(messageWords(then.says), messageWords(now.says)) > 0
	return alike && (then.function != "" || slices.Equal(names(then.says), names(now.says)))
}

// calleeRenamed reports whether two texts differ only in the names of functions that they call,
// each of which is gone or now merely calls the new one.
func (m *pairing) calleeRenamed(then, now []string) bool {
	if len(then) != len(now) || slices.Equal(then, now) {
		return false
	}
	for i, token := range then {
		if token != now[i] && !(isCallee(token) && isCallee(now[i]) && (m.renamed(strings.TrimSuffix(token, "(")) || m.source.forwards(token, now[i]))) {
			return false
		}
	}
	return true
}

func (m *pairing) renamed(function string) bool {
	return function != "" && !m.source.declares(function[strings.LastIndexByte(function, '.')+1:])
}

// edited reports whether two checks of one function are one whose condition has changed.
func (m *pairing) edited(then, now *placed) bool {
	// They are alike if most names stay, or if all that changes is a sign, a number or a variable's name.
	alike := func(a, b []string) bool {
		return 2*shared(names(a), names(b)) > len(names(a)) || m.respelled(a, b, now)
	}
	switch {
	case then.operator != now.operator || !then.check():
		return false
	case then.declared():
		return true // it is for the same invariant
	case then.guard == "" && now.guard == "":
		// The text holds the condition, as that of an assertion or a constraint does.
		return alike(then.says, now.says)
	case !slices.Equal(then.says, now.says):
		// A variable may have been renamed in both.
		return m.respelled(slices.Concat(then.under, then.says), slices.Concat(now.under, now.says), now)
	case then.hasMessage():
		return shared(names(then.under), names(now.under)) > 0 || len(replaced(then.under, now.under)) == 1
	}
	callees := filter(then.under, isCallee)
	return alike(then.under, now.under) && (shared(callees, now.under) > 0 || len(callees) == 0 || then.operator != mutant.PassOperator && len(then.under) != len(now.under))
}

// respelled reports whether two texts differ only in one sign or number, or in a variable whose old name is gone from the function.
func (m *pairing) respelled(then, now []string, in *placed) bool {
	at := replaced(then, now)
	if len(at) != 1 {
		return false
	}
	old := then[at[0]]
	isName := name.MatchString(old) && !unicode.IsDigit(rune(old[0]))
	return !isString(old) && (!isName || (at[0] == 0 || then[at[0]-1] != ".") && !m.source.mentions(in.file, in.function, strings.TrimSuffix(old, "(")))
}

// replaced returns the first place of each token that must be replaced throughout one text to give another of the same length.
func replaced(then, now []string) (at []int) {
	if len(then) != len(now) {
		return nil
	}
	for i, token := range then {
		if token != now[i] && !slices.ContainsFunc(at, func(k int) bool { return strings.ReplaceAll(token, then[k], now[k]) == now[i] }) {
			at = append(at, i)
		}
	}
	return at
}
