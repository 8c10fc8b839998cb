"""Finds the sites of refusal.sanitiser that cut a value down to a limit."""

from __future__ import annotations

import ast

from ..names import dotted, index, same
from ..unimportant import is_unimportant
from .conditions import exceeds_limit, is_limit
from .edits import Edits
from .knowledge import Knowledge
from .sanitiser import OPERATOR


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for call in m.all(ast.Call):
        if dotted(call.func) == "min" and len(call.args) == 2 and not is_unimportant(m, call):
            values = [arg for arg in call.args if not is_limit(arg)]
            if len(values) == 1 and not isinstance(values[0], (ast.Constant, ast.Starred)):
                edits.replace(OPERATOR, call, edits.sites.primary(values[0]))
    for cut in m.all(ast.Subscript):
        part = index(cut)
        head = isinstance(part, ast.Slice) and not part.lower and not part.step and part.upper and is_limit(part.upper)
        if head and isinstance(cut.ctx, ast.Load) and not is_unimportant(m, cut):
            edits.replace(OPERATOR, cut, edits.sites.primary(cut.value))
    for check in m.all(ast.If):
        if check.test in m.parents and _lowers_to_limit(check.test, check.body[-1]):
            edits.force(OPERATOR, check.test, False)


def _lowers_to_limit(test: ast.expr, stmt: ast.stmt) -> bool:
    """Whether the two are like `if size > MAX_SIZE` and `size = MAX_SIZE`."""
    if not isinstance(test, ast.Compare) or not isinstance(stmt, ast.Assign) or not exceeds_limit(test):
        return False
    return same(stmt.targets[0], test.left) and same(stmt.value, test.comparators[0])
