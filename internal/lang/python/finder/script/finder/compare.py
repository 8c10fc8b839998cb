"""Negates comparisons, and moves their boundaries."""

from __future__ import annotations

import ast

from . import weave
from .module import Module, targets
from .names import dotted, integer, is_size, same
from .sites import Sites
from .unimportant import in_loop_test, is_unimportant

_OPPOSITES = {
    ast.Eq: "!=",
    ast.NotEq: "==",
    ast.Lt: ">=",
    ast.GtE: "<",
    ast.Gt: "<=",
    ast.LtE: ">",
    ast.In: "not in",
    ast.NotIn: "in",
    ast.Is: "is not",
    ast.IsNot: "is",
}
_SHIFTED = {
    ast.Lt: ("<=", "lt", "le"),
    ast.LtE: ("<", "le", "lt"),
    ast.Gt: (">=", "gt", "ge"),
    ast.GtE: (">", "ge", "gt"),
}


def find(sites: Sites) -> None:
    m = sites.module
    for node in m.all(ast.Compare):
        if is_unimportant(m, node):
            continue
        if not in_loop_test(m, node):
            _negate(sites, node)
        for at, op in enumerate(node.ops):
            if type(op) in _SHIFTED and not _tie_cannot_matter(m, node, at):
                _shift(sites, node, at)


# Operator compare.negate, revision 1.
# Negates a comparison: == and != trade places, as do < and >=, > and <=,
# in and not in, is and is not. A chain is negated as a whole.
def _negate(sites: Sites, node: ast.Compare) -> None:
    m = sites.module
    if len(node.ops) > 1:
        sites.replace("compare.negate", node, f"not ({m.code(node)})")
    else:
        span = m.between(node.left, node.comparators[0])
        sites.replace_part("compare.negate", node, span, _OPPOSITES[type(node.ops[0])])


# Operator compare.boundary, revision 1.
# Moves the boundary of a comparison: < and <= trade places, as do > and >=.
# Between built-in values it fires when they are equal. Left out where a tie
# cannot matter, and where the result would be constant, as in len(s) >= 0.
def _shift(sites: Sites, node: ast.Compare, at: int) -> None:
    m = sites.module
    left, right = [node.left, *node.comparators][at : at + 2]
    span = m.between(left, right)
    sign, old, new = _SHIFTED[type(node.ops[at])]
    if at == 0:
        sites.add("compare.boundary", node, sign, weave.left_operand(m.start(node), span, old, new), span)
    elif isinstance(left, ast.Name) and m.is_bound(left.id, node):
        # Weave a < b < c as a < b and b < c. That reads b twice, which is safe for a local variable.
        again = f" and _naysay.operand({weave.ID}, {old!r}, {new!r}, {left.id}) "
        patches = [*weave.wrap(m, node, "(", ")"), weave.insert(span[0], again)]
        sites.add("compare.boundary", node, sign, patches, span)
    else:
        sites.replace_part("compare.boundary", node, span, sign)


def _tie_cannot_matter(m: Module, node: ast.Compare, at: int) -> bool:
    """Whether moving the boundary of the at'th operator would be an equivalent or a trivial mutant."""
    left, right = [node.left, *node.comparators][at : at + 2]
    less = isinstance(node.ops[at], (ast.Lt, ast.LtE))
    strict = isinstance(node.ops[at], (ast.Lt, ast.Gt))
    low, high = (left, right) if less else (right, left)
    if (strict and integer(low) == 0 and is_size(high)) or (not strict and integer(high) == 0 and is_size(low)):
        return True
    # In a minimum or a maximum, a tie gives the same value either way.
    parent = m.parents[node]
    if isinstance(parent, ast.IfExp) and node is parent.test:
        return _are(parent.body, parent.orelse, left, right)
    if isinstance(parent, ast.If) and not parent.orelse and len(parent.body) == 1:
        stmt = parent.body[0]
        if isinstance(stmt, ast.Assign) and dotted(stmt.targets[0]):
            return _are(targets(stmt)[0], stmt.value, left, right)
    return False


def _are(a: ast.expr, b: ast.expr, left: ast.expr, right: ast.expr) -> bool:
    return (same(a, left) and same(b, right)) or (same(a, right) and same(b, left))
