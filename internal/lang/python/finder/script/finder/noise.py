"""Recognises statements that look like refusals and refuse no input.

They are reported as retired: naysay does not mutate them, but a stored lock or exclusion may still name them.
"""

from __future__ import annotations

import ast

from .catalog import CATALOG
from .module import Module
from .names import dotted, is_constant, last_name, string
from .sites import Site, without_not


def is_noise(m: Module, site: Site) -> bool:
    stmt = site.node
    if site.operator == "refusal.assert" and isinstance(stmt, ast.Assert):
        # A message shows that the author expects the assert to fail for some caller.
        return _calls_itself_noise(stmt.msg) or (not stmt.msg and _narrows(stmt.test))
    if site.operator == "refusal.raise" and isinstance(stmt, ast.Raise):
        function, raised = m.function(stmt), last_name(stmt.exc)
        if function and f"{function.name}:{raised}" in CATALOG["noise.protocol_errors"]:
            return not any(CATALOG["noise.secrecy"].within(string(n)) for n in ast.walk(stmt))
        return raised in ("AssertionError", "RuntimeError") and _calls_itself_noise(stmt.exc)
    return False


def _narrows(test: ast.expr) -> bool:
    """Whether a condition only tells a type checker what a value is."""
    if isinstance(test, ast.BoolOp):
        return all(_narrows(each) or (isinstance(test.op, ast.Or) and _is_none(each, ast.Is)) for each in test.values)
    call = without_not(test, True)[0]
    return _is_none(test, ast.IsNot) or (
        isinstance(call, ast.Call) and dotted(call.func) in CATALOG["noise.type_tests"]
    )


def _is_none(test: ast.expr, op: type[ast.cmpop]) -> bool:
    return isinstance(test, ast.Compare) and isinstance(test.ops[0], op) and is_constant(test.comparators[0], None)


def _calls_itself_noise(message: ast.expr | None) -> bool:
    texts = [string(node).lower() for node in ast.walk(message)] if message else []
    return any(text in CATALOG["noise.messages"] for text in texts)
