"""Tells by a column and its value whether a condition keeps a query to the rows that a caller may see."""

from __future__ import annotations

import ast

from .. import auth
from ..catalog import CATALOG, words
from ..names import dotted, is_constant, last_name, string
from .callers import is_owner, mentions_person


def is_flag(column: str, value: ast.expr) -> bool:
    """Whether a condition is on a flag that hides rows, or on a state such as status="published"."""
    parts = [word for word in words(column) if word not in ("at", "isnull")]
    if isinstance(value, ast.Constant) and (isinstance(value.value, bool) or value.value is None):
        return CATALOG["scope.flags"].within(*parts[-1:]) or bool(auth.meaning("_".join(parts)) and "can" in parts)
    state = string(value) or (last_name(value) if last_name(value).isupper() else "")
    return CATALOG["scope.states"].within(*parts[-1:]) and CATALOG["scope.flags"].ends(state)


def is_scope(column: str, value: ast.expr) -> bool:
    if is_constant(value, True) and CATALOG["verdict.bad_states"].ends(column):
        return False  # deleted=True looks for the hidden rows
    if is_flag(column, value) or isinstance(value, ast.Constant):
        return is_flag(column, value)
    callers = (".".join(dotted(node).split(".")[-2:]) for node in ast.walk(value))
    # With id=user.id or email=user.email, a query looks the user up.
    personal = mentions_person(value) and last_name(value) != column and column not in ("id", "pk")
    # A middleware puts the tenant on the request, under whatever name: event=request.event.
    tenant = isinstance(value, ast.Attribute) and last_name(value.value) == "request" and column.endswith(value.attr)
    return is_owner(column) or personal or tenant or any(name in CATALOG["scope.callers"] for name in callers)
