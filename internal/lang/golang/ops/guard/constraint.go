package guard

import (
	"go/ast"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.constraint", Revision: 1, Doc: `Drops one rule of a validate or binding struct tag, or of
ozzo-validation. Lifts a limit on the size of an input, such as that of
http.MaxBytesReader, or on a number that is clamped. Lets a decoder accept unknown
fields, and drops a protective setting such as HttpOnly. A struct tag cannot be
woven, so each of its mutants is built on its own.`,
	Nodes: []ast.Node{(*ast.Field)(nil), callExpr, ifStmt, assignStmt, (*ast.KeyValueExpr)(nil)},
	Find: func(n site.Node) {
		switch node := n.Node().(type) {
		case *ast.Field:
			dropTagRules(n, node)
		case *ast.KeyValueExpr:
			owner := site.NameOfType(n.TypeOf(n.Up().Node().(ast.Expr)))
			if field := n.ObjectOf(node.Key); field != nil && limitFields.Has(owner+"."+field.Name()) {
				liftLimit(n.At(node.Value), field.Type(), field.Name())
			}
			dropSetting(n, node, owner)
		case *ast.AssignStmt:
			dropAssignedSetting(n)
		case *ast.IfStmt:
			liftClamp(n, node)
		case *ast.CallExpr:
			dropCallRules(n, node)
			dropProtection(n, node)
			dropOpenFlags(n, node)
		}
	},
})

var (
	ruleTags     = catalog.Go("constraint.tags")
	tagModifiers = catalog.Go("constraint.tag_modifiers")
	ruleCalls    = catalog.Go("constraint.rule_lists")
	strictCalls  = catalog.Go("constraint.strict_calls")
	limitCalls   = catalog.Go("constraint.limit_calls")
	limitFields  = catalog.Go("constraint.limit_fields")

	tagEntry = regexp.MustCompile(`(\w+):"((?:[^"\\]|\\.)*)"`)
	// A comma in parentheses, as in govalidator's matches(a,b), does not end a rule.
	tagRule = regexp.MustCompile(`(?:\([^)]*\)|[^,])+`)
)

func dropTagRules(n site.Node, field *ast.Field) {
	if field.Tag == nil || field.Tag.Value[0] != '`' || len(field.Names) == 0 || !field.Names[0].IsExported() {
		return
	}
	tag, name := n.Text(field.Tag), field.Names[0].Name
	for c := range n.Enclosing((*ast.TypeSpec)(nil)) {
		name = c.Node().(*ast.TypeSpec).Name.Name + "." + name
	}
	for _, entry := range tagEntry.FindAllStringSubmatchIndex(tag, -1) {
		if !ruleTags.Has(tag[entry[2]:entry[3]]) {
			continue
		}
		rules, offset := tag[entry[4]:entry[5]], n.Offset(field.Tag.Pos())+entry[4]
		for _, at := range tagRule.FindAllStringIndex(rules, -1) {
			if edit, ok := withoutRule(rules, at[0], at[1], tag[entry[2]:entry[3]] != "valid"); ok {
				edit.Start, edit.End = edit.Start+offset, edit.End+offset
				n.Add(edit)
				describe(n, name)
				ownRow(n)
			}
		}
	}
}

// withoutRule returns the edit that drops the rule between two offsets of a list of rules. checksEmpty says that
// the library applies rules to an empty value too.
func withoutRule(rules string, start, end int, checksEmpty bool) (site.Edit, bool) {
	switch rule := rules[start:end]; {
	case tagModifiers.Has(rule):
		return site.Edit{}, false
	case rule == "required" && end < len(rules) && checksEmpty:
		// Otherwise the next rule would most often refuse the empty value in its place.
		return site.Edit{Start: start, End: end, Replacement: "omitempty"}, true
	case end < len(rules):
		end++
	case start > 0:
		start--
	}
	return site.Edit{Start: start, End: end}, true
}

func dropCallRules(n site.Node, call *ast.CallExpr) {
	switch name := site.FullName(n.Callee(call)); {
	case strictCalls.Has(name) && n.Up().StatementCall() == call:
		skip(n.Up(), n.Up())
		describe(n, n.FlatText(receiverOf(call)))
	case limitCalls.Has(name):
		params := signatureOf(n.TypeOf(call.Fun)).Params()
		if params.Len() == len(call.Args) && params.Len() > 0 {
			liftLimit(n.At(call.Args[params.Len()-1]), params.At(params.Len()-1).Type(), nameOf(call))
		}
	case n.CallsBuiltin(call, "min") && n.Constant(call) == nil && !n.Unimportant():
		if t := n.TypeOf(call); t == types.Typ[types.Int] || t == types.Typ[types.Int64] {
			for _, arg := range call.Args {
				if n.Constant(arg) != nil && isLimit(arg) {
					liftLimit(n.At(arg), t, n.FlatText(arg))
				}
			}
		}
	case ruleCalls.Has(name):
		for _, rule := range call.Args {
			if edit, ok := withoutArgument(n.At(rule)); ok {
				n.Add(edit)
				describe(n, strings.TrimPrefix(n.FlatText(call.Args[0]), "&"))
				ownRow(n)
			}
		}
	}
}

// liftLimit adds a mutant that raises the limit n, of type t, beyond any input of a test.
func liftLimit(n site.Node, t types.Type, context string) {
	limit, name, bits := n.Node().(ast.Expr), n.TypeText(t), 30
	if name == "int64" {
		bits = 62
	}
	// A reader is also cut short to peek at its start, or to read a record whose length comes with the data.
	chosen := intOf(n, limit) >= 1<<10 || mentions(limit, limitWords.In) || !strings.HasPrefix(context, "LimitReader") && context != "N"
	if name == "" || !site.Is(t, types.IsInteger) || !chosen || intOf(n, limit) >= 1<<bits || n.Constant(limit) != nil && intOf(n, limit) <= 0 {
		return
	}
	extra := "1<<" + strconv.Itoa(bits)
	n.Replace("("+n.Text(limit)+") + "+extra,
		n.Around(limit, "((", ") + [2]"+name+"{0, "+extra+"}["+weave.Runtime+".Index("+weave.Fire+")])"))
	describe(n, context)
	ownRow(n)
}
