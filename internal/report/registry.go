package report

import "github.com/naysay/naysay/internal/evidence/registry"

// Registry writes the outcome of building a registry, or of checking one.
func (t *Terminal) Registry(r *registry.Result, checked bool) {
	if !r.Valid {
		return
	}
	t.failures(r.Reasons)
	state := t.paint(green, "no drift")
	switch {
	case !checked:
		t.rows("admitted", r.Admitted...)
		t.rows("pending", r.Pending...)
		state = painted("wrote " + registry.FileName + " and " + registry.PageName)
	case !r.OK:
		state = t.paint(red, "DRIFT")
	}
	t.line("%s %s; %d admitted, %d pending", t.paint(bold, "registry "), state, len(r.Admitted), len(r.Pending))
}
