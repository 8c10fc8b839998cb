package refusal

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// aliasKey is the key of a fact: the function that a variable such as "var osExit = os.Exit" holds.
// Programs exit through such a variable so that their tests can replace it.
type aliasKey struct{ variable types.Object }

func findAliases(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.Ident)(nil)) {
			// Look only at declarations. A later assignment may be a temporary replacement.
			variable := p.Info.Defs[n.Node().(*ast.Ident)]
			if variable == nil {
				continue
			}
			if value, _ := writtenTo(n); value != nil {
				if function := resolved(n, n.ObjectOf(value)); isExit(function) || isFatal(function) {
					p.Subject.Facts.Store(aliasKey{variable}, function)
				}
			}
		}
	}
}

// resolved returns the function that callee is an alias of, or else callee.
func resolved(n site.Node, callee types.Object) types.Object {
	if function, ok := n.Package.Subject.Facts.Load(aliasKey{callee}); ok {
		return function.(types.Object)
	}
	return callee
}

var exitFieldName = catalog.Go("exit.fields")

// isExitField reports whether callee is a field that stands in for os.Exit. It goes by name and type,
// since the field may be set anywhere.
func isExitField(callee types.Object) bool {
	field, ok := callee.(*types.Var)
	if !ok || !field.IsField() || !exitFieldName.Has(field.Name()) {
		return false
	}
	signature, ok := field.Type().Underlying().(*types.Signature)
	return ok && signature.Results().Len() == 0 && signature.Params().Len() == 1 &&
		types.Identical(signature.Params().At(0).Type(), types.Typ[types.Int])
}
