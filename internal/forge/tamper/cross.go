package tamper

import "github.com/naysay/naysay/internal/forge/document"

// Crossing returns the tamper that gives a scalar the value that it has in another valid input. With no node, it is
// for an opaque file. It returns nil if that input has no other value there.
func (f *File) Crossing(n *document.Node, other *Original) (t *Tamper) {
	switch twin := other.file(f); {
	case twin == nil:
		return nil
	case n == nil:
		t = f.Replace(Cross, "it is replaced", string(twin.Text))
	case n.In(twin.Document) == nil || n.In(twin.Document).Kind >= document.Array:
		return nil
	default:
		t = f.Set(Cross, n, n.In(twin.Document).Literal())
	}
	if t.What += ", as in " + other.Name; len(effective([]*Tamper{t})) == 0 {
		return nil
	}
	return t
}
