package testgen

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/lang/seed"
)

// table returns the literal that an expression stands for, if it is one of a slice, an array or a map that has rows.
func (b *builder) table(e ast.Expr) *ast.CompositeLit {
	if cell, ok := b.cell(e); ok {
		e = cell
	}
	if ident, ok := e.(*ast.Ident); ok {
		if e = b.known[ident.Name]; b.rootOf(ident) == "" {
			e = b.initialValue(b.info.Uses[ident])
		}
	}
	literal, ok := e.(*ast.CompositeLit)
	if !ok || len(literal.Elts) == 0 {
		return nil
	}
	if _, isStruct := b.info.TypeOf(literal).Underlying().(*types.Struct); isStruct {
		return nil
	}
	return literal
}

// initialValue returns the value with which a variable of the package is declared, or nil.
func (b *builder) initialValue(object types.Object) ast.Expr {
	for _, initializer := range b.info.InitOrder {
		if len(initializer.Lhs) == 1 && types.Object(initializer.Lhs[0]) == object {
			return initializer.Rhs
		}
	}
	return nil
}

// takeRow returns the index of the builder's row in a table.
func (b *builder) takeRow(table *ast.CompositeLit) int {
	b.rows = max(b.rows, len(table.Elts))
	return b.row % len(table.Elts)
}

func (b *builder) enterRange(loop *ast.RangeStmt) {
	key, _ := loop.Key.(*ast.Ident)
	value, _ := loop.Value.(*ast.Ident)
	table := b.table(loop.X)
	if table == nil {
		if _, isSlice := b.info.TypeOf(loop.X).Underlying().(*types.Slice); isSlice && value != nil {
			b.add(seed.Step{Text: b.emit(loop.X, "", false).Text + "[0]", Assigns: true, Defines: []string{value.Name}}, false)
		}
		if key != nil && b.info.TypeOf(key) == types.Typ[types.Int] {
			b.indexes[b.info.ObjectOf(key)] = 0
		}
		return
	}
	index := b.takeRow(table)
	row := table.Elts[index]
	if pair, ok := row.(*ast.KeyValueExpr); ok {
		if row = pair.Value; key != nil {
			b.bound[b.info.ObjectOf(key)] = pair.Key
		}
	} else if key != nil {
		b.indexes[b.info.ObjectOf(key)] = index
	}
	if value != nil {
		b.bound[b.info.ObjectOf(value)] = row
	}
	b.failing = b.failing || b.expectsFailure(row)
}

var saysValid, saysError = regexp.MustCompile(`(?i)^(is|want|expect)?_?(valid|ok)$`), regexp.MustCompile(`(?i)err|fail`)

// expectsFailure reports whether a row has a field such as valid that is false, or one such as wantErr that is set.
func (b *builder) expectsFailure(row ast.Expr) bool {
	literal, ok := row.(*ast.CompositeLit)
	if !ok || !b.isRow(row) {
		return false
	}
	fields, _ := b.info.TypeOf(row).Underlying().(*types.Struct)
	for i, value := range literal.Elts {
		var name string
		if pair, keyed := value.(*ast.KeyValueExpr); keyed {
			name, value = types.ExprString(pair.Key), pair.Value
		} else if fields != nil {
			name = fields.Field(i).Name()
		}
		if unset := slices.Contains([]string{"false", "nil", `""`, "0"}, types.ExprString(value)); unset && saysValid.MatchString(name) || !unset && saysError.MatchString(name) {
			return true
		}
	}
	return false
}

// enterFor takes a row in a loop such as `for i := 0; i < len(table); i++`, and the first turn of any other.
func (b *builder) enterFor(loop *ast.ForStmt) {
	if test, ok := loop.Cond.(*ast.BinaryExpr); ok {
		counter, _ := test.X.(*ast.Ident)
		if length, ok := test.Y.(*ast.CallExpr); ok && counter != nil && len(length.Args) == 1 && b.table(length.Args[0]) != nil {
			b.indexes[b.info.Uses[counter]] = b.takeRow(b.table(length.Args[0]))
			return
		}
	}
	b.statement(loop.Init)
}

// isRow reports whether an expression is a struct that only the tests know.
func (b *builder) isRow(e ast.Expr) bool {
	t := b.info.TypeOf(e)
	if t == nil {
		return false
	}
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	_, isStruct := t.Underlying().(*types.Struct)
	return isStruct && (namedOf(t) == nil || b.from.inTests(namedOf(t).Obj()))
}

// cell returns what the builder's row has for an expression such as tt.args.key. That is nil for a field that the row leaves out.
func (b *builder) cell(e ast.Expr) (_ ast.Expr, ok bool) {
	switch e := e.(type) {
	case *ast.Ident:
		value, ok := b.bound[b.info.Uses[e]]
		return value, ok
	case *ast.SelectorExpr:
		row, ok := b.cell(e.X)
		selection := b.info.Selections[e]
		if !ok || selection == nil || selection.Kind() != types.FieldVal || len(selection.Index()) > 1 || !b.isRow(e.X) {
			return nil, false
		}
		if address, ok := row.(*ast.UnaryExpr); ok {
			row = address.X
		}
		literal, ok := row.(*ast.CompositeLit)
		if !ok {
			return nil, row == nil
		}
		for i, element := range literal.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed && types.ExprString(pair.Key) == e.Sel.Name {
				return pair.Value, true
			} else if !keyed && i == selection.Index()[0] {
				return element, true
			}
		}
		return nil, true
	case *ast.IndexExpr:
		_, inRow := b.cell(e.X)
		counter, _ := e.Index.(*ast.Ident)
		_, counted := b.indexes[b.info.Uses[counter]]
		table, index := b.table(e.X), b.constant(e.Index)
		if table == nil || index == nil || !inRow && !counted {
			return nil, false
		}
		for i, element := range table.Elts {
			key := constant.MakeInt64(int64(i))
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				key, element = b.constant(pair.Key), pair.Value
			}
			if key != nil && key.ExactString() == index.ExactString() {
				return element, true
			}
		}
	}
	return nil, false
}

// resolve returns the expression that e is known to have the value of: nil for a zero value, and otherwise at worst e itself.
func (b *builder) resolve(e ast.Expr) ast.Expr {
	for range mostSteps {
		name := b.variables[types.ExprString(e)]
		if ident, ok := e.(*ast.Ident); ok && name == "" && b.rootOf(ident) != "" {
			name = ident.Name
		}
		next, known := b.known[name]
		if name == "" || !known && b.variables[types.ExprString(e)] == "" {
			next, known = b.cell(e)
		}
		if !known {
			break
		}
		if e = next; e == nil {
			return nil
		}
	}
	return e
}

// constant returns the value of an expression, or nil if that is not known.
func (b *builder) constant(e ast.Expr) constant.Value {
	if ident, ok := e.(*ast.Ident); ok {
		if index, ok := b.indexes[b.info.Uses[ident]]; ok {
			return constant.MakeInt64(int64(index))
		}
	}
	if value := b.resolve(e); value != nil {
		return b.info.Types[value].Value
	}
	zero, _ := types.Eval(b.from.pkg.Fset, nil, token.NoPos, zeroOf(b.info.TypeOf(e)))
	return zero.Value
}

// zeroOf returns the literal for the zero value of a type, or "" if it has none.
func zeroOf(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return []string{`""`, "false", "0"}[slices.Index([]bool{t.Info()&types.IsString != 0, t.Info()&types.IsBoolean != 0, true}, true)]
	case *types.Struct, *types.Array:
		return ""
	}
	return "nil"
}

// decide works out a condition from the row, if it can.
func (b *builder) decide(condition ast.Expr) (holds, known bool) {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		holds, known = b.decide(e.X)
		return !holds, known && e.Op == token.NOT
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			decisive := e.Op == token.LOR
			left, leftKnown := b.decide(e.X)
			right, rightKnown := b.decide(e.Y)
			if leftKnown && left == decisive || rightKnown && right == decisive {
				return decisive, true
			}
			return !decisive, leftKnown && rightKnown
		}
		if b.info.Types[e.Y].IsNil() {
			// An error that a call returned is not known, but anything that the row itself has is.
			_, isCall := b.resolve(e.X).(*ast.CallExpr)
			_, isCell := b.cell(e.X)
			value := b.resolve(e.X)
			isNil := value == nil || b.info.Types[value].IsNil()
			return isNil == (e.Op == token.EQL), value != e.X && (!isCall || isCell || b.info.TypeOf(e.X).String() != "error")
		}
		left, right := b.constant(e.X), b.constant(e.Y)
		if left != nil && right != nil && left.Kind() == right.Kind() && e.Op.Precedence() == token.EQL.Precedence() {
			return constant.Compare(left, e.Op, right), true
		}
	default:
		if value := b.constant(e); value != nil && value.Kind() == constant.Bool {
			return constant.BoolVal(value), true
		}
	}
	return false, false
}
