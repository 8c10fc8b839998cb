"""Finds the sites of refusal.constraint that set a header by which a browser or a cache protects the user."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import call_of, receiver
from ..names import index, last_name, string
from .constraint import OPERATOR
from .edits import Edits
from .knowledge import Knowledge


def find(edits: Edits, known: Knowledge) -> None:
    for stmt in edits.module.all(ast.Assign, ast.Expr):
        if header := _protective_header(stmt):
            edits.skip(OPERATOR, stmt, header)


def _protective_header(stmt: ast.stmt) -> str:
    header = ""
    if isinstance(stmt, ast.Assign) and len(stmt.targets) == 1 and isinstance(stmt.targets[0], ast.Subscript):
        header = string(index(stmt.targets[0]))
    elif (call := call_of(stmt)) and call.args:
        varies = "vary" in last_name(receiver(call)) or "vary" in last_name(call.func)
        if varies and any(string(node).lower() in CATALOG["skip.credentials"] for node in ast.walk(call)):
            return "Vary"
        header = string(call.args[0]) if len(call.args) == 2 and last_name(call.func) not in ("pop", "get") else ""
    return header if header.lower() in CATALOG["constraint.headers"] else ""
