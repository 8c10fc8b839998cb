"""Finds the sites of refusal.attachment that are a view's setting of permissions, or part of a combined one."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Module
from ..names import dotted, last_name, string
from .attachment import OPERATOR
from .edits import Edits, subject
from .knowledge import Knowledge


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for stmt in m.all(ast.Assign):
        name, value = last_name(stmt.targets[0]), stmt.value
        in_view = isinstance(m.scope(stmt), ast.ClassDef) or dotted(stmt.targets[0]).startswith("self.")
        demands = name in CATALOG["attachment.demands"] and (string(value) or getattr(value, "elts", None))
        # A list that is written out loses its entries one by one.
        borrowed = name in CATALOG["attachment.lists"] and dotted(value)
        if in_view and (demands or borrowed):
            edits.replace(OPERATOR, value, "()", m.declaration(stmt))
    for both in m.all(ast.BinOp):
        if isinstance(both.op, ast.BitAnd) and (context := _combines_rules(m, both)):
            for kept in (both.left, both.right):
                edits.replace(OPERATOR, both, edits.sites.primary(kept), context)


def _combines_rules(m: Module, both: ast.BinOp) -> str:
    """Returns what `a & b` guards, if a and b are permissions of DRF or predicates of django-rules."""
    for _, parent in m.ancestry(both):
        if isinstance(parent, ast.UnaryOp):
            break  # under a ~, dropping one would refuse more
        if isinstance(parent, ast.Call) and last_name(parent.func) in CATALOG["attachment.rule_makers"] and parent.args:
            return string(parent.args[0]) or subject(m, both)
        if isinstance(parent, ast.Assign) and last_name(parent.targets[0]) in CATALOG["attachment.lists"]:
            return m.declaration(both) or m.name
    return ""
