"""Tells a test of a value's content from one that only asks whether it is there, known already, or of some type."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Module, receiver
from ..names import dotted, index, integer, is_size, last_name, same
from ..sites import without_not


def tests_content(m: Module, test: ast.expr, value: bool) -> bool:
    """Whether test having that value says something of what a value holds: by a comparison, a call or a match."""
    test, value = without_not(test, value)
    if isinstance(test, ast.BoolOp):
        return any(tests_content(m, each, value) for each in test.values)
    if isinstance(test, ast.Compare):
        return _compares_content(m, test, value)
    if isinstance(test, ast.Name):
        given = m.values(test)
        return len(given) == 1 and isinstance(given[0], ast.Compare) and _compares_content(m, given[0], value)
    call = test.value if isinstance(test, ast.Await) else test
    if not isinstance(call, ast.Call) or not (call.args or receiver(call)):
        return False
    name = last_name(call.func)
    return name not in CATALOG["noise.type_tests"] and name not in CATALOG["skip.presence_tests"]


def _compares_content(m: Module, test: ast.Compare, value: bool) -> bool:
    op, left, right = test.ops[0], test.left, test.comparators[0]
    if isinstance(op, (ast.Is, ast.IsNot)):
        return isinstance(left, ast.Call) and last_name(left.func) in ("match", "fullmatch", "search")
    if last_name(left) in ("type", "__class__"):
        return False
    if isinstance(op, (ast.In, ast.NotIn)):
        return not _is_lookup(m, left, right, value == isinstance(op, ast.In))
    if isinstance(op, (ast.Eq, ast.NotEq)):
        empty = isinstance(right, ast.Constant) and not right.value
        # find() gives -1 for a text that is not there.
        return not empty and integer(right) != -1
    return not (is_size(left) and (type(op), integer(right)) in ((ast.Gt, 0), (ast.Lt, 1)))


def _is_lookup(m: Module, key: ast.expr, table: ast.expr, found: bool) -> bool:
    """Whether `key in table` only comes before table[key], or asks if the function has met key before."""
    scope = m.scope(key)
    for entry in m.own(scope, ast.Subscript):
        if same(entry.value, table) and same(index(entry), key) and (not found or isinstance(entry.ctx, ast.Store)):
            return True
    changes = ("add", "append") if found else ("pop", "remove")
    calls = (dotted(call.func) for call in m.own(scope, ast.Call))
    return not {f"{dotted(table)}.{change}" for change in changes}.isdisjoint(calls)
