package vac

import (
	"fmt"
	"io/fs"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// A verifier holds the state of one verification.
type verifier struct {
	bounds
	fsys   fs.FS
	report Report
	// bundle is filled in as the manifest is read, and handed out only on a pass.
	bundle   Bundle
	manifest operand
	// tree has everything in the bundle, by path. listed has the evidence that the manifest names.
	tree   map[string]entry
	listed map[string]*listing
	// loaded counts the bytes that checks have read.
	loaded int64
	// accounted marks the manifest's values whose numbers some rule has already dealt with.
	accounted map[jsondoc.Value]bool
}

// A rule that cannot continue panics with one of these, so that no caller can forget to check an error.
// attempt and verify recover them.
type (
	// A halt ends the innermost attempt. Its reason is already in the report.
	halt struct{}
	// An end ends the whole verification: as a refusal, or with no verdict if err is set.
	end struct{ err error }
)

func verify(fsys fs.FS, options Options, limits bounds) (report Report, err error) {
	v := &verifier{bounds: limits, fsys: fsys, listed: map[string]*listing{}, accounted: map[jsondoc.Value]bool{}}
	defer func() {
		switch signal := recover().(type) {
		case nil:
		case halt:
			report = Report{Reasons: v.report.Reasons}
		case end:
			if err = signal.err; err == nil {
				report = Report{Reasons: v.report.Reasons}
			}
		default:
			panic(signal)
		}
	}()
	v.readManifest()
	if v.refuseDrafts(); v.refused() {
		return v.report, nil
	}
	v.checkSchema()
	v.checkFiles()
	pools, complete := v.runChecks()
	v.checkCoverage()
	if complete {
		v.bindSummary(pools)
	}
	if v.refused() {
		return Report{Reasons: v.report.Reasons}, nil
	}
	v.noteLooseNumbers()
	if options.Strict {
		for _, claim := range v.report.Unbound {
			v.refuse(UnboundClaim, ManifestName, "%s: %s", claim.Pointer, claim.Detail)
		}
	}
	if !v.refused() {
		bundle := v.bundle
		bundle.fsys, v.report.Bundle = fsys, &bundle
	}
	return v.report, nil
}

func (v *verifier) refused() bool { return len(v.report.Reasons) > 0 }

// refuse records a reason, and lets the current attempt continue.
func (v *verifier) refuse(name, path, format string, args ...any) {
	v.report.Reasons = append(v.report.Reasons, Reason{Name: name, Path: path, Detail: fmt.Sprintf(format, args...)})
	if n := len(v.report.Reasons); n == v.reasons {
		v.report.Reasons[n-1].Detail += fmt.Sprintf(" (verification ends at %d reasons)", n)
		panic(end{})
	}
}

// stop records a reason, and ends the attempt.
func (v *verifier) stop(name, path, format string, args ...any) {
	v.refuse(name, path, format, args...)
	panic(halt{})
}

// overLimit records that a limit was exceeded, and ends the verification.
func (v *verifier) overLimit(path, format string, args ...any) {
	v.refuse(UnsafeBundle, path, "past a limit: "+format, args...)
	panic(end{})
}

// require ends the verification without a verdict if err, from reading a file, is not nil.
func (v *verifier) require(err error) {
	if err != nil {
		panic(end{err})
	}
}

// attempt runs work, and reports whether it finished. A call of stop ends only the innermost attempt, so
// that the other rules still run and report their own faults.
func (v *verifier) attempt(work func()) (finished bool) {
	defer func() {
		if signal := recover(); signal != nil && signal != (halt{}) {
			panic(signal)
		}
	}()
	work()
	return true
}

// each attempts every rule, even if earlier ones fail, and reports whether all passed.
func (v *verifier) each(rules ...func()) bool {
	before := len(v.report.Reasons)
	for _, rule := range rules {
		v.attempt(rule)
	}
	return len(v.report.Reasons) == before
}

// together attempts every rule, and then ends the current attempt if any failed.
func (v *verifier) together(rules ...func()) {
	if !v.each(rules...) {
		panic(halt{})
	}
}
