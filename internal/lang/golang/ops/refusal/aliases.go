package refusal

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// aliasKey holds the function behind a variable such as "var osExit = os.Exit".
// Programs abort through one so that their tests can replace it.
type aliasKey struct{ variable types.Object }

func studyAliases(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.Ident)(nil)) {
			// Only a declaration says what a variable is for.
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

// resolved returns the function that callee stands for, or else callee.
func resolved(n site.Node, callee types.Object) types.Object {
	if function, ok := n.Package.Subject.Facts.Load(aliasKey{callee}); ok {
		return function.(types.Object)
	}
	return callee
}

var exitFieldName = catalog.Go("exit.fields")

// isExitField goes by name and type, since a field gets its value out of sight.
func isExitField(callee types.Object) bool {
	field, ok := callee.(*types.Var)
	if !ok || !field.IsField() || !exitFieldName.Has(field.Name()) {
		return false
	}
	signature, ok := field.Type().Underlying().(*types.Signature)
	return ok && signature.Results().Len() == 0 && signature.Params().Len() == 1 &&
		types.Identical(signature.Params().At(0).Type(), types.Typ[types.Int])
}
