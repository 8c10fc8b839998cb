package vac

import (
	"fmt"
	"io/fs"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// A verifier is one verification under way.
type verifier struct {
	bounds
	fsys   fs.FS
	report Report
	// bundle is filled in as the manifest is read, and handed out only on a pass.
	bundle   Bundle
	manifest operand
	// tree has all that is in the bundle, and listed the evidence that the manifest names.
	tree   map[string]entry
	listed map[string]*listing
	// loaded counts the bytes that checks have read.
	loaded int64
	// accounted has the values of the manifest whose numbers have been seen to.
	accounted map[jsondoc.Value]bool
}

// Work that cannot go on unwinds, so that no caller can forget to look at a result.
type (
	// A halt ends the innermost attempt. Its reason is already in the report.
	halt struct{}
	// An end ends the verification: refused, or with no verdict if there is an err.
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

// refuse records a reason, and goes on.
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

// overLimit records a limit that has been passed, and ends the verification.
func (v *verifier) overLimit(path, format string, args ...any) {
	v.refuse(UnsafeBundle, path, "past a limit: "+format, args...)
	panic(end{})
}

// require ends the verification without a verdict, if the files cannot be read.
func (v *verifier) require(err error) {
	if err != nil {
		panic(end{err})
	}
}

// attempt runs work, and reports whether it got to its end.
func (v *verifier) attempt(work func()) (finished bool) {
	defer func() {
		if signal := recover(); signal != nil && signal != (halt{}) {
			panic(signal)
		}
	}()
	work()
	return true
}

// each attempts every rule, whatever becomes of the others, and reports whether all held.
func (v *verifier) each(rules ...func()) bool {
	before := len(v.report.Reasons)
	for _, rule := range rules {
		v.attempt(rule)
	}
	return len(v.report.Reasons) == before
}

// together attempts every rule, and then stops if any has not held.
func (v *verifier) together(rules ...func()) {
	if !v.each(rules...) {
		panic(halt{})
	}
}
