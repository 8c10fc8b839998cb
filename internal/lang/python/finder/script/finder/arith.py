"""Swaps arithmetic and bitwise operators."""

from __future__ import annotations

import ast
from typing import NamedTuple

from . import weave
from .catalog import CATALOG
from .module import Module
from .names import is_text, last_name
from .sites import Sites
from .unimportant import controls_loop, is_unimportant


class _Swap(NamedTuple):
    operator: str
    old: str
    new: str
    sign: str
    # The right operand for which both operations give the same result, as 0 does for + and -.
    neutral: int | None


_SWAPS = {
    ast.Add: _Swap("arith.math", "add", "sub", "-", 0),
    ast.Sub: _Swap("arith.math", "sub", "add", "+", 0),
    ast.Mult: _Swap("arith.math", "mul", "truediv", "/", 1),
    ast.Div: _Swap("arith.math", "truediv", "mul", "*", 1),
    ast.FloorDiv: _Swap("arith.math", "floordiv", "mul", "*", 1),
    ast.Mod: _Swap("arith.math", "mod", "floordiv", "//", None),
    ast.BitAnd: _Swap("arith.bits", "and", "or", "|", None),
    ast.BitOr: _Swap("arith.bits", "or", "and", "&", None),
    ast.BitXor: _Swap("arith.bits", "xor", "and", "&", None),
    ast.LShift: _Swap("arith.bits", "lshift", "rshift", ">>", 0),
    ast.RShift: _Swap("arith.bits", "rshift", "lshift", "<<", 0),
}
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp, ast.Dict, ast.DictComp)
_TYPES = ("int", "float", "complex", "bool", "str", "bytes", "list", "dict", "set", "tuple", "type", "object")


# Operator arith.math, revision 1.
# Swaps + and -, swaps * and /, turns // into * and % into //. Between numbers
# it fires when the result differs. Strings, lists and constants are left out, as
# are x + 0 and x * 1.
#
# Operator arith.bits, revision 1.
# Swaps & and |, swaps << and >>, and turns ^ into &. Unions of types are left out.
#
# Operator arith.assign, revision 1.
# Swaps the operator of an assignment such as x += y, as arith.math and
# arith.bits do. The step of a while loop is left out: that could only hang.
def find(sites: Sites) -> None:
    m = sites.module
    for node in m.all(ast.BinOp):
        if (swap := _swap_for(m, node, node.left, node.right)) and not _is_constant_expression(node):
            span = m.between(node.left, node.right)
            patches = weave.left_operand(m.start(node), span, swap.old, swap.new)
            if swap.sign in ("&", "|") and any(
                isinstance(n, ast.BinOp) for n in (node.left, node.right, m.parents[node])
            ):
                # & and | differ in precedence, so parentheses must keep the grouping.
                new = f"(({m.code(node.left)}) {swap.sign} ({m.code(node.right)}))"
                sites.add(swap.operator, node, new, patches)
            else:
                sites.add(swap.operator, node, swap.sign, patches, span)
    for stmt in m.all(ast.AugAssign):
        if (swap := _swap_for(m, stmt, stmt.target, stmt.value)) and stmt not in sites.refusals:
            span = m.between(stmt.target, stmt.value)
            sites.add("arith.assign", stmt, swap.sign + "=", _weave_update(m, stmt, span, swap), span)


def _weave_update(m: Module, stmt: ast.AugAssign, span: tuple[int, int], swap: _Swap) -> list[weave.Patch]:
    old, new, target = "i" + swap.old, "i" + swap.new, stmt.target
    if isinstance(target, ast.Name):
        opening = f"= _naysay.update({weave.ID}, {old!r}, {new!r}, {target.id}, ("
        return [weave.Patch(span[0], m.end(stmt), "", "))"), weave.Patch(*span, opening, swap=True)]
    accessor = next(t for t in m.tokens(m.end(target.value), m.end(target)) if t.text != ")")
    return weave.left_operand(m.start(target), (accessor.start, accessor.end), old, new, "holder")


def _swap_for(m: Module, node: ast.BinOp | ast.AugAssign, left: ast.expr, right: ast.expr) -> _Swap | None:
    swap = _SWAPS.get(type(node.op))
    if not swap or (isinstance(right, ast.Constant) and right.value == swap.neutral):
        return None
    if _is_not_number(m, left) or _is_not_number(m, right) or is_unimportant(m, node) or controls_loop(m, node):
        return None
    return None if swap.old == "or" and (_is_type(left) or _is_type(right)) else swap


def _is_not_number(m: Module, node: ast.expr, follow: bool = True) -> bool:
    """Whether node is a string, a path or a list, for which the other operator could only be a TypeError."""
    if isinstance(node, ast.BinOp):
        return _is_not_number(m, node.left, follow) or _is_not_number(m, node.right, follow)
    if is_text(node) or isinstance(node, _SEQUENCES) or CATALOG["text.variables"].ends(last_name(node)):
        return True
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Slice)
    if isinstance(node, ast.Call):
        return last_name(node) in ("list", "tuple", "sorted")
    return follow and isinstance(node, ast.Name) and any(_is_not_number(m, v, False) for v in m.values(node))


def _is_type(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_type(node.right)
    name = "" if isinstance(node, ast.Call) else last_name(node.value if isinstance(node, ast.Subscript) else node)
    return (
        isinstance(node, ast.Constant)
        and node.value is None
        or name in _TYPES
        or name[:1].isupper()
        and not name.isupper()
    )


def _is_constant_expression(node: ast.expr) -> bool:
    """Whether node is made of constants only."""
    if isinstance(node, ast.BinOp):
        return _is_constant_expression(node.right) and _is_constant_expression(node.left)
    return _is_constant_expression(node.operand) if isinstance(node, ast.UnaryOp) else isinstance(node, ast.Constant)
