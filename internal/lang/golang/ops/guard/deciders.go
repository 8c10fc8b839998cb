package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A decider is a function whose boolean result says whether to let something in.
type decider struct {
	// yes is the result that lets it in: true for isAllowed, and false for isBanned.
	yes bool
	// named says that the function's name or body shows this. Otherwise only its callers do.
	named bool
}

type deciderKey struct{ function any }

var (
	questionWords     = catalog.Go("verdict.questions")
	predicates        = catalog.Go("verdict.predicates")
	subjects          = catalog.Go("verdict.subjects")
	settings          = catalog.Go("verdict.settings")
	checkNames        = catalog.Go("verdict.checks")
	secretComparisons = catalog.Go("verdict.secret_comparisons")
	rights            = catalog.Go("auth.rights")
	secrets           = catalog.Go("auth.secrets")
	parties           = catalog.Go("auth.parties")
	modals            = catalog.Go("auth.modals")
)

// boolResult returns the index of the last boolean result, or -1.
func boolResult(signature *types.Signature) int {
	for i := signature.Results().Len() - 1; i >= 0; i-- {
		if site.Is(signature.Results().At(i).Type(), types.IsBoolean) {
			return i
		}
	}
	return -1
}

// deciderNamed reports whether a function with this name and signature is a decider.
func deciderNamed(name string, signature *types.Signature) (decider, bool) {
	if boolResult(signature) < 0 || settings.In(name) || signature.Params().Len() == 1 && site.IsError(signature.Params().At(0).Type()) {
		return decider{}, false
	}
	personal := slices.ContainsFunc(append(slices.Collect(signature.Params().Variables()), signature.Recv()), func(v *types.Var) bool {
		return v != nil && (parties.In(v.Name()) || rights.In(v.Name()) || parties.In(site.NameOfType(v.Type())) || requestTypes.Ends(site.NameOfType(v.Type())))
	})
	ok := badWords.In(name) || goodWords.In(name) || checkNames.Starts(name) || checkTypes.Ends(name) ||
		predicates.Starts(name) && signature.Params().Len() > 0 || modals.Starts(name) && personal ||
		questionWords.In(name) && (subjects.In(name) || rights.In(name) || secrets.In(name))
	return decider{yes: approvals.Starts(name) || badWords.In(name) == slices.Contains(catalog.Words(name), "not") && (badWords.In(name) || !negations.In(name)), named: true}, ok
}

// deciderOf reports whether fn is a decider.
func deciderOf(fn site.Function) (decider, bool) {
	if known, ok := fn.Package.Subject.Facts.Load(deciderKey{refusal.Identity(fn.Object)}); ok {
		return known.(decider), true
	}
	if fn.Body == nil || boolResult(fn.Signature) < 0 || refusal.IsHelper(fn) {
		return decider{}, false
	}
	if d, ok := deciderNamed(fn.Name, fn.Signature); ok {
		return d, true
	}
	if declaredToDecide(fn) || returnsRight(fn) {
		return decider{yes: true, named: true}, true
	}
	return decider{yes: true, named: true}, holds(fn.Body, func(e ast.Expr) bool { return comparesSecret(fn.Node, e) })
}

var checkTypes = catalog.Go("verdict.check_types")

// declaredToDecide reports whether a verdict is the name of one of fn's results, or whether fn is a literal that
// is given where a type such as BasicAuthValidator is asked for.
func declaredToDecide(fn site.Function) bool {
	signature := fn.Signature
	if want := wantedType(fn.Node); want != nil && signatureOf(want) != nil {
		if name := site.NameOfType(want); checkNames.Starts(name) || checkTypes.Ends(name) {
			return true
		}
		signature = signatureOf(want)
	}
	i := boolResult(signature)
	return i >= 0 && signature.Results().Len() <= 2 && (verdictKeys.Has(signature.Results().At(i).Name()) || isStanding(signature.Results().At(i).Name()))
}

// deciderCalledBy reports whether call calls a decider.
func deciderCalledBy(n site.Node, call *ast.CallExpr) (decider, bool) {
	if known, ok := n.Package.Subject.Facts.Load(deciderKey{refusal.Identity(n.Callee(call))}); ok {
		return known.(decider), true
	}
	signature := signatureOf(n.TypeOf(call.Fun))
	if signature == nil || site.PackagePath(n.Callee(call)) == "reflect" {
		return decider{}, false
	}
	return deciderNamed(nameOf(call), signature)
}

func comparesSecret(n site.Node, expr ast.Expr) bool {
	call, ok := expr.(*ast.CallExpr)
	return ok && secretComparisons.Has(site.FullName(n.Callee(call)))
}

// findDeciders stores a fact for each decider of the package. A predicate of any name is one if the package
// uses it to decide whether to refuse.
func findDeciders(p *site.Package) {
	uses := map[any][]site.Node{}
	for _, root := range p.Files {
		for n := range root.All(callExpr) {
			if callee := n.Callee(n.Node().(*ast.CallExpr)); callee != nil && callee.Pkg() == p.Types {
				uses[refusal.Identity(callee)] = append(uses[refusal.Identity(callee)], n)
			}
		}
	}
	refusal.UntilSettled(p, func(fn site.Function) bool {
		d, ok := deciderOf(fn)
		if !ok {
			d, ok = deciderByUse(fn, uses[refusal.Identity(fn.Object)])
		}
		if ok {
			p.Subject.Facts.Store(deciderKey{refusal.Identity(fn.Object)}, d)
		}
		return ok
	})
}
