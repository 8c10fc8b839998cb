"""Recognises the tests of an input's form that are guards when the input is then left out."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..names import integer, is_size, last_name, string
from ..sites import without_not

# A shorter length is more often part of a format than a limit.
_MIN_LIMIT = 64


def is_suspect(test: ast.expr, value: bool) -> bool:
    """Whether test having that value means that an input fails a check, is too long, or is a path or several lines.

    Ordinary code asks the same, so this alone does not find fault.
    """
    test, value = without_not(test, value)
    if isinstance(test, ast.BoolOp):
        return any(is_suspect(each, value) for each in test.values)
    if isinstance(test, ast.Compare):
        op, right = test.ops[0], test.comparators[0]
        if isinstance(op, (ast.In, ast.NotIn)):
            separates = string(test.left) in ("\n", "\\") or last_name(test.left) in ("sep", "altsep")
            return separates and value == isinstance(op, ast.In)
        large = (integer(right) or 0) >= _MIN_LIMIT or CATALOG["skip.limits"].within(last_name(right))
        return value and large and is_size(test.left) and isinstance(op, (ast.Gt, ast.GtE))
    if not isinstance(test, ast.Call):
        return False
    if not value:
        return CATALOG["auth.checks"].begins(last_name(test.func))
    if last_name(test.func) == "startswith":
        return any(string(node) in ("/", "//", "\\") for arg in test.args[:1] for node in ast.walk(arg))
    return last_name(test.func) in ("isabs", "is_absolute")
