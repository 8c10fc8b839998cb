package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.sanitiser", Revision: 1, Doc: `Passes a text on as it came, where it was escaped or cleaned: by
html.EscapeString and its kin, a function named like sanitize, or filepath.Clean
and Base on a path from outside. Also shows a secret that was redacted, and keeps
a sensitive header or field that was cleared, or a bad value that was replaced by
a default.`,
	Nodes: []ast.Node{callExpr, assignStmt},
	Find: func(n site.Node) {
		call, ok := n.Node().(*ast.CallExpr)
		if !ok {
			keepField(n, n.Node().(*ast.AssignStmt))
			keepInput(n)
			return
		}
		if n.IsConversion(call) || n.Function().Body == nil {
			return
		}
		if len(call.Args) > 0 && (stripsHeader(n, call) || stripsSecret(n, call)) {
			skip(n.Up(), n.Up())
			return
		}
		keepSlashes(n, call)
		text := types.Typ[types.String]
		if !types.Identical(n.TypeOf(call), text) || n.Discarded() || n.Constant(call) != nil {
			return
		}
		if redacts(n, call) {
			showAddress(n, call)
		} else if len(call.Args) == 0 || !sanitises(n, call) || n.Unimportant() || inMessage(n) || inRefusal(n) {
			return
		}
		input := inputOf(n, call)
		if input == nil || n.Constant(input) != nil {
			return
		}
		edit, ok := bypass(n, input, text, text, true, func(*typeWriter) string {
			return "if " + wovenOutput + " != " + wovenInput + " && " + weave.Fire + " { return " + wovenInput + " }; return " + wovenOutput
		})
		if ok {
			n.Add(edit)
			ownRow(n)
		}
	},
})

var (
	escapers         = catalog.Go("sanitiser.calls")
	tidiers          = catalog.Go("sanitiser.tidying_calls")
	rootCalls        = catalog.Go("sanitiser.root_calls")
	quotedTexts      = catalog.Go("sanitiser.quoted_texts")
	plainNames       = catalog.Go("sanitiser.plain_names")
	sanitiserNames   = catalog.Go("sanitiser.names")
	inputNames       = catalog.Go("sanitiser.inputs")
	outsidePackages  = catalog.Go("sanitiser.outside_packages")
	sensitiveHeaders = catalog.Go("sanitiser.headers")
)

func sanitises(n site.Node, call *ast.CallExpr) bool {
	switch name := site.FullName(n.Callee(call)); {
	case escapers.Has(name):
		return true
	case tidiers.Has(name):
		rooted := stringOf(n, operands(call.Args[0], token.ADD)[0]) == "/"
		return rooted || facesOutside(n.Function()) || confinesName(n, call)
	case name == "strings.ReplaceAll", name == "strings.Replace":
		return len(call.Args) >= 3 && (dangerousTexts.Has(stringOf(n, call.Args[1])) || dropsLineBreak(n, call) || dropsBackslash(n, call) || escapesQuote(n, call))
	case name == "(*regexp.Regexp).ReplaceAllString":
		return len(call.Args) == 2 && (badWords.In(nameOf(receiverOf(call))) || sanitiserNames.Has(nameOf(receiverOf(call))) || sanitiserNames.Has(n.Function().Name))
	case name == "(*strings.Replacer).Replace":
		return sanitiserNames.Has(nameOf(receiverOf(call)))
	}
	return sanitiserNames.Has(nameOf(call)) && nameOf(call) != n.Function().Name
}

// dropsLineBreak reports whether a call of strings.ReplaceAll keeps a text from outside from starting a new line,
// as in a header.
func dropsLineBreak(n site.Node, call *ast.CallExpr) bool {
	old := stringOf(n, call.Args[1])
	return (old == "\n" || old == "\r") && isNothing(n, call.Args[2]) && facesOutside(n.Function())
}

// dropsBackslash reports whether a call of strings.ReplaceAll takes the backslashes out of a path from outside, where a
// browser or Windows would read them as slashes.
func dropsBackslash(n site.Node, call *ast.CallExpr) bool {
	return stringOf(n, call.Args[1]) == `\` && (isNothing(n, call.Args[2]) || stringOf(n, call.Args[2]) == "/") && facesOutside(n.Function())
}

// confinesName reports whether the call n is like filepath.Base(id), and is joined to a folder. An id has no folder of
// its own to take off, unless someone has put one there.
func confinesName(n site.Node, call *ast.CallExpr) bool {
	for n.Edge() == edge.BinaryExpr_X || n.Edge() == edge.BinaryExpr_Y {
		n = n.Up()
	}
	outer, ok := n.Up().Node().(*ast.CallExpr)
	return ok && nameOf(outer) == "Join" && nameOf(call) == "Base" && !isCall(call.Args[0]) && plainNames.Ends(nameOf(call.Args[0]))
}

// escapesQuote reports whether a call of strings.ReplaceAll doubles a quote, or puts a backslash before it.
func escapesQuote(n site.Node, call *ast.CallExpr) bool {
	old, escaped := stringOf(n, call.Args[1]), stringOf(n, call.Args[2])
	return quotedTexts.Has(old) && (escaped == old+old || escaped == `\`+old)
}

// inputOf returns the argument that has the text to be cleaned, or nil if the parameters do not show which.
func inputOf(n site.Node, call *ast.CallExpr) ast.Expr {
	signature := signatureOf(n.TypeOf(call.Fun))
	if signature == nil || len(call.Args) == 0 || len(n.Unpack(call.Args[0])) > 1 {
		return nil
	}
	var texts []ast.Expr
	for i, arg := range call.Args[:min(len(call.Args), signature.Params().Len())] {
		param := signature.Params().At(i)
		if !types.Identical(param.Type(), types.Typ[types.String]) {
			continue
		}
		if inputNames.In(param.Name()) || site.PackagePath(n.Callee(call)) == "strings" || site.PackagePath(n.Callee(call)) == "regexp" {
			return arg
		}
		texts = append(texts, arg)
	}
	if len(texts) != 1 {
		return nil
	}
	return texts[0]
}

// facesOutside reports whether fn deals with paths that an attacker may choose. Elsewhere a path is cleaned to
// make it tidy.
func facesOutside(fn site.Function) bool {
	return sanitiserNames.Has(fn.Name) || goodWords.In(fn.Name) || seesRequest(fn.Node) || holds(fn.Body, func(e ast.Expr) bool {
		return outsidePackages.Has(site.PackagePath(fn.ObjectOf(e))) || dangerousTexts.Has(stringOf(fn.Node, e))
	})
}

// inRefusal reports whether n is on the line of a refusal, where it most often builds the message.
func inRefusal(n site.Node) bool {
	return slices.ContainsFunc(refusalsIn(n, n), func(s *site.Site) bool {
		return s.Operator != "refusal.sanitiser" && s.Operator != "refusal.verdict"
	})
}

// stripsHeader reports whether call is a statement that deletes a sensitive header, or each header of a list.
func stripsHeader(n site.Node, call *ast.CallExpr) bool {
	if site.FullName(n.Callee(call)) != "(net/http.Header).Del" || n.Up().StatementCall() != call || taken(n.Up()) {
		return false
	}
	name := stringOf(n, call.Args[0])
	return credentialNames.Has(name) || sensitiveHeaders.Has(name) || name == "" && inLoop(n)
}
