package testgen

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/naysay/naysay/internal/lang/seed"
)

// An emitter copies code into a step. It writes the row's values in place of the table's fields, and notes the parts.
type emitter struct {
	*builder
	text  []byte
	parts []seed.Part
	// extras has the arguments and entries that the code may do without.
	extras [][2]int
	// what names values that have no name of their own.
	what  string
	roles map[ast.Expr]role
	// inFunction is where the latest function literal ends. Nothing in one is a part.
	inFunction token.Pos
}

// A role is what an expression that is a part is for.
type role struct {
	name string
	want types.Type
	// keyLength is how far before it its key starts, if it has one.
	keyLength int
	// container names the literal that has it as an entry. variadic is set for one of any number of arguments.
	container string
	variadic  bool
}

// emit returns a step with the text of n. With whole, n itself may be a part.
func (b *builder) emit(n ast.Node, what string, whole bool) seed.Step {
	e := &emitter{builder: b, what: what, roles: map[ast.Expr]role{}}
	if value, ok := n.(ast.Expr); ok && whole {
		e.roles[value] = role{name: what}
	}
	e.copy(n)
	return seed.Step{Text: string(e.text), Parts: e.parts, Extras: e.extras}
}

func (b *builder) source(from, to token.Pos) []byte {
	for _, f := range b.from.pkg.Files {
		if f.Syntax.FileStart <= from && to <= f.Syntax.FileEnd {
			return f.Bytes[f.Offset(from):f.Offset(to)]
		}
	}
	return nil
}

func (e *emitter) copy(n ast.Node) {
	at := n.Pos()
	flush := func(to token.Pos) {
		e.text, at = append(e.text, strings.ReplaceAll(string(e.source(at, to)), "\r", "")...), to
	}
	ast.Inspect(n, func(inner ast.Node) bool {
		if assignment, ok := inner.(*ast.AssignStmt); ok && inner == n && len(assignment.Rhs) == 1 {
			e.roles[assignment.Rhs[0]] = role{name: e.nameOf(assignment.Lhs[0]), want: e.info.TypeOf(assignment.Lhs[0])}
		}
		expr, ok := inner.(ast.Expr)
		if !ok {
			return true
		}
		r, isPart := e.roles[expr]
		_, isCell := e.cell(expr)
		ident, _ := expr.(*ast.Ident)
		index, isIndex := e.indexes[e.info.Uses[ident]]
		if !isPart && !isCell && !isIndex && e.hoisted[expr] == "" && !e.isTesting(expr) {
			e.assignRoles(expr)
			return true
		}
		flush(expr.Pos())
		switch delete(e.roles, expr); {
		case isPart:
			e.part(expr, r)
		case e.hoisted[expr] != "":
			e.text = append(e.text, e.hoisted[expr]...)
		case isIndex:
			e.text = strconv.AppendInt(e.text, int64(index), 10)
		case isCell:
			e.copyCell(expr)
		default:
			e.text = append(e.text, 't')
		}
		at = expr.End()
		return false
	})
	flush(n.End())
}

// assignRoles makes parts of a call's arguments and of a literal's elements.
func (e *emitter) assignRoles(expr ast.Expr) {
	switch expr := expr.(type) {
	case *ast.FuncLit:
		e.inFunction = max(e.inFunction, expr.End())
	case *ast.CallExpr:
		signature, ok := e.info.TypeOf(expr.Fun).(*types.Signature)
		if !ok || !e.info.Types[expr.Fun].IsValue() || expr.Pos() < e.inFunction || expr.Ellipsis.IsValid() {
			return
		}
		// Another package's parameter names say how a value is used there, and not what it is.
		callee := typeutil.Callee(e.info, expr)
		foreign := callee != nil && !e.w.isOwn(callee.Pkg()) && !e.from.inTests(callee) && callee != types.Object(e.callee)
		for i, arg := range expr.Args {
			if signature.Params().Len() == 0 || foreign && i > 0 {
				break
			}
			parameter := signature.Params().At(min(i, signature.Params().Len()-1))
			r := role{name: parameterName(parameter), want: parameter.Type()}
			if list, ok := r.want.(*types.Slice); ok && signature.Variadic() && i >= signature.Params().Len()-1 {
				r.want, r.variadic = list.Elem(), !foreign
			}
			if e.what != "" && e.what != "_" && (foreign || len(expr.Args) == 1 && r.name == "input" || e.isFileName(arg)) {
				r.name = e.what
			}
			e.roles[arg] = r
		}
	case *ast.CompositeLit:
		for _, element := range expr.Elts[:min(len(expr.Elts), mostElements)] {
			r := role{name: cmp.Or(e.what, "element")}
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element, r = pair.Value, role{name: e.nameOf(pair.Key), keyLength: int(pair.Value.Pos() - pair.Pos()), container: e.what}
				if key, ok := pair.Key.(*ast.Ident); ok {
					r.want = e.info.TypeOf(key)
				}
			}
			if container, ok := e.info.TypeOf(expr).Underlying().(interface{ Elem() types.Type }); ok {
				r.want = container.Elem()
			}
			if expr.Pos() >= e.inFunction {
				e.roles[element] = r
			}
		}
	}
}

const mostElements = 8

func (e *emitter) isFileName(arg ast.Expr) bool {
	value := e.constant(arg)
	return value != nil && value.Kind() == constant.String && strings.Contains(constant.StringVal(value), "test")
}

// nameOf returns the last name or key in an expression.
func (b *builder) nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		if _, isLiteral := e.Index.(*ast.BasicLit); isLiteral && b.info.Types[e.Index].Value.Kind() == constant.String {
			return b.nameOf(e.Index)
		}
		return b.nameOf(e.X)
	}
	return strings.Trim(types.ExprString(e), "\"`")
}

// part copies an expression that has a role, and notes it as a part if a probe can look at its value without side effects.
func (e *emitter) part(expr ast.Expr, r role) {
	start, outer := len(e.text), e.what
	e.what = r.name
	e.copy(expr)
	e.what = outer
	text, value := string(e.text[start:]), expr
	if cell, ok := e.cell(expr); ok && e.variables[types.ExprString(expr)] == "" {
		value = cell
	}
	part := seed.Part{Start: start, End: len(e.text), Name: r.name, Container: r.container, Form: seed.Computed, Entry: -1, AnyType: r.want != nil && types.IsInterface(r.want)}
	if r.keyLength > 0 {
		part.Entry = start - r.keyLength
	}
	if r.keyLength > 0 || r.variadic {
		e.extras = append(e.extras, [2]int{start - r.keyLength, len(e.text)})
	}
	literal, isComposite := value.(*ast.CompositeLit)
	switch {
	case token.IsIdentifier(text) && text != "true" && text != "false":
	case value != nil && !e.isPure(value), text == "t", isComposite && literal.Type == nil:
		return
	case isComposite:
		part.Form = seed.Mapping
	case value == nil || e.isLiteral(value):
		part.Form = seed.Literal
	}
	if text != "t" {
		e.parts, e.types[text] = append(e.parts, part), e.info.TypeOf(expr)
	}
}

// isLiteral reports whether an expression is a literal, perhaps with a sign or a conversion.
func (b *builder) isLiteral(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return b.isLiteral(e.X)
	case *ast.CallExpr:
		return b.info.Types[e.Fun].IsType() && b.isLiteral(e.Args[0])
	}
	_, is := e.(*ast.BasicLit)
	return is
}

// isPure reports whether an expression calls nothing.
func (b *builder) isPure(e ast.Expr) (pure bool) {
	pure = true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			pure = pure && b.info.Types[n.Fun].IsType()
		}
		return pure
	})
	return pure
}

// longCell is the length from which a row's value gets a variable.
const longCell = 48

// copyCell writes the row's value, if that is short and simple, and otherwise a variable that has it.
func (e *emitter) copyCell(expr ast.Expr) {
	cell, _ := e.cell(expr)
	key := types.ExprString(expr)
	_, isComposite := cell.(*ast.CompositeLit)
	switch zero := zeroOf(e.info.TypeOf(expr)); {
	case e.variables[key] != "" || e.assigned[key]:
	case cell == nil && zero != "":
		e.text = append(e.text, zero...)
		return
	case cell != nil && cell.End()-cell.Pos() <= longCell && e.isPure(cell) && !isComposite && !strings.HasPrefix(types.ExprString(cell), "&"):
		e.copy(cell)
		return
	}
	name := e.variableFor(expr)
	e.text = append(e.text, name...)
}

// variableFor returns the variable that stands for a cell. The first time, it adds the step that defines it.
func (b *builder) variableFor(expr ast.Expr) string {
	key := types.ExprString(expr)
	if b.variables[key] != "" {
		return b.variables[key]
	}
	cell, _ := b.cell(expr)
	name := b.nameOf(expr)
	if _, isLoopVariable := expr.(*ast.Ident); !isLoopVariable {
		name = b.fresh(name)
	}
	t := b.info.TypeOf(expr)
	typeName := types.TypeString(t, b.target.nameOf)
	step := seed.Step{Text: "var " + name + " " + typeName, Local: []string{name}}
	if cell != nil && !b.info.Types[cell].IsNil() {
		step = b.emit(cell, name, true)
		prefix, suffix := "", ""
		if literal, ok := cell.(*ast.CompositeLit); ok && literal.Type == nil {
			prefix = strings.Replace(typeName, "*", "&", strings.Count(typeName[:1], "*"))
		} else if b.info.Types[cell].Value != nil && !types.IsInterface(t) && typeName != "string" && typeName != "int" && typeName != "bool" {
			prefix, suffix = typeName+"(", ")"
		}
		for i := range step.Parts {
			p := &step.Parts[i]
			if p.Start, p.End = p.Start+len(prefix), p.End+len(prefix); p.Entry >= 0 {
				p.Entry += len(prefix)
			}
		}
		for i, span := range step.Extras {
			step.Extras[i] = [2]int{span[0] + len(prefix), span[1] + len(prefix)}
		}
		step.Text, step.Assigns = prefix+step.Text+suffix, true
	}
	step.Defines, b.variables[key], b.known[name] = []string{name}, name, cell
	b.add(step, false)
	return name
}
