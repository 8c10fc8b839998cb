package vac

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// A profile is one way of recomputing numbers from evidence.
type profile struct {
	name string
	// required and optional are the keys under which a check names its files. The first required one is
	// the main file.
	required, optional []string
	// recompute reads the files, refuses any statement that does not follow from their rows, and adds the
	// recomputed numbers to the check.
	recompute func(*check)
}

var profiles = []*profile{&certlab, &fleet, &evalmut, &crashkitBattery, &crashkitVariance, &rowsAggregate, &modeldrift}

// A check holds the state of one element of results.checks while it runs.
type check struct {
	*verifier
	spec operand
	// rows is the file from which the facts come. scope is that file's name up to the first dot, under
	// which the summary lists the check's numbers.
	rows, scope string
	// fields are the facts that the check's "expect" may name. pool has those that the summary may name.
	fields map[string]fact
	pool   []fact
}

// A fact is a recomputed number.
type fact struct {
	name  string
	value float64
	// basis describes how it was recomputed. It is set if the issuer chose the name, which then proves
	// nothing.
	basis string
	// owners name the groups of rows that it is about, such as a suite and a model, narrowest last.
	owners []string
	check  *check
	// shared is set if other files give the same number under the same name.
	shared bool
}

// runChecks runs every check, and returns those that finished. complete is set if all did.
func (v *verifier) runChecks() (finished []*check, complete bool) {
	all := v.checkList()
	if all.value.Kind() != jsondoc.Array {
		return nil, false // checkSchema has reported it
	}
	if all.len() > v.checks {
		v.overLimit(ManifestName, "a manifest may have %d checks", v.checks)
	}
	scopes := map[string]bool{}
	for spec := range all.elements() {
		v.attempt(func() {
			c := &check{verifier: v, spec: spec, fields: map[string]fact{}}
			if !c.run() {
				return
			}
			if v.scoped() && (!scopePattern.MatchString(c.scope) || scopes[c.scope]) {
				spec.as(UnscopableCheck).stop("has the scope %s, from its file's name; that must be unique, and of letters, digits, _ and -", show(c.scope))
			}
			scopes[c.scope], finished = true, append(finished, c)
		})
	}
	return finished, len(finished) > 0 && len(finished) == all.len()
}

var scopePattern = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// run runs the check, and reports whether it could. It cannot if one of its files has been refused.
func (c *check) run() (ran bool) {
	p := c.profile()
	c.bundle.Profiles = append(c.bundle.Profiles, p.name)
	if c.scoped() && c.spec.has("scope") {
		c.spec.get("scope").refuse("must not exist in version 0.2, where a check's scope comes from its file's name")
	}
	ran = true
	var rules []func()
	for _, key := range slices.Concat(p.required, p.optional) {
		if reference := c.spec.get(key).as(CheckArtifactNotListed); c.spec.has(key) || slices.Contains(p.required, key) {
			rules = append(rules, func() {
				listing := c.listed[reference.value.Text()]
				reference.need(listing != nil, "a path that /evidence lists")
				listing.covered, ran = true, ran && listing.pin != ""
			})
		}
	}
	if c.together(rules...); !ran {
		return false
	}
	c.rows = c.spec.get(p.required[0]).text()
	c.scope, _, _ = strings.Cut(path.Base(c.rows), ".")
	p.recompute(c)
	return true
}

func (c *check) profile() *profile {
	name := c.spec.object().get("profile").as(UnknownProfile)
	var names []string
	for _, p := range profiles {
		if names = append(names, p.name); name.value.Is(p.name) {
			return p
		}
	}
	// With an unknown profile, any key might name a file. Count all as covered, so that they are not also
	// refused as unchecked.
	for _, member := range c.spec.members() {
		if listing := c.listed[member.value.Text()]; listing != nil {
			listing.covered = true
		}
	}
	name.oneOf(names...)
	return nil
}

// checkCoverage refuses evidence that no check reads. Naming a file under a key that the profile does not
// know does not count.
func (v *verifier) checkCoverage() {
	var unread []string
	for _, name := range slices.Sorted(maps.Keys(v.listed)) {
		if !v.listed[name].covered {
			unread = append(unread, name)
		}
	}
	if len(unread) > 0 {
		v.refuse(EvidenceUnchecked, unread[0], "no check reads it%.1000s", strings.Join(append([]string{""}, unread[1:]...), ", nor "))
	}
}

// field adds a number that both expect and the summary may state.
func (c *check) field(name string, value float64) { c.addField(fact{name: name, value: value}) }

func (c *check) count(name string, n int) { c.field(name, float64(n)) }

func (c *check) addField(f fact) {
	f.check = c
	c.fields[f.name], c.pool = f, append(c.pool, f)
}

// offer adds a number that only the summary may state.
func (c *check) offer(name string, value float64, owners ...string) {
	c.pool = append(c.pool, fact{name: name, value: value, owners: owners, check: c})
}

// expect compares the check's expect with its fields.
func (c *check) expect() {
	expect := c.spec.get("expect")
	if expect.value.Kind() != jsondoc.Object || expect.len() == 0 {
		values := map[string]float64{}
		for name, f := range c.fields {
			values[name] = f.value
		}
		expect.stop("is %s, but must be an object with some of %s", expect.value, show(values))
	}
	c.accounted[expect.value] = true
	for name, stated := range expect.as(SummaryMismatch).members() {
		f, ok := c.fields[name]
		if !ok {
			stated.refuse("is nothing that the check recomputes; it has %.300s", strings.Join(slices.Sorted(maps.Keys(c.fields)), ", "))
			continue
		}
		stated.must(f.value, c.rows+" gives")
		c.bind(stated, f)
	}
}

// stamp refuses a hash that an artifact states, unless the manifest has the same under that key of
// protocol.hashes.
func (c *check) stamp(stated operand, key string) {
	c.attempt(func() {
		pin := c.hashes().get(key).as(StampMismatch).text()
		stated.as(StampMismatch).must(pin, "the manifest's "+key+" is")
	})
}

// stampCommit refuses an artifact whose commit differs from the manifest's. A manifest without a commit
// has been refused already.
func (c *check) stampCommit(stated operand) {
	if c.bundle.IssuerCommit != "" {
		stated.as(StampMismatch).must(c.bundle.IssuerCommit, "the manifest's issuer_commit is")
	}
}

// knownSchema refuses an artifact whose "schema" is not the version that the profile reads.
func knownSchema(artifact operand) {
	if artifact.has("schema") {
		artifact.get("schema").as(UnknownProfile).must(1, "the only one known is")
	}
}

// tally returns 1 for true and 0 for false.
func tally(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
