"""Finds a place for the header, the statement that binds _naysay, without changing line numbers."""

from __future__ import annotations

import ast

from .module import FUNCTIONS, Module, body
from .sites import Site
from .source import CODING
from .weave import SKIP, Patch


def place(m: Module, sites: list[Site]) -> Patch:
    """Returns an empty patch, with the separators that the header needs there.

    The header must run before any woven code, but after the docstring and imports from __future__. It goes on a
    blank or comment line, or shares a line with a simple statement. Only if there is neither does it get a new
    line.
    """
    statements = m.tree.body
    prologue = [s for s in statements if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
    if not prologue and ast.get_docstring(m.tree, clean=False) is not None:
        return _at(m.end(statements[0]), "; ", "")
    if prologue:
        return _at(m.end(prologue[-1]), "; ", "")

    row = _reserved_lines(m)
    for stmt in statements:
        first = _first_row(m, stmt)
        if row < first:
            return _at(m.starts[row], "", " ")
        start = m.starts[first]
        compound = hasattr(stmt, "body") or hasattr(stmt, "cases")
        if not compound and not any(p.start == m.start(stmt) and p.before == SKIP for s in sites for p in s.patches):
            return _at(m.start(stmt), "", "; ")
        if not _only_defines(stmt, stmt is statements[0]):
            return _at(start, "", "\n")
        row = stmt.end_lineno or 0
    return _at(len(m.text), "" if m.raw.endswith((b"\n", b"\r")) else "\n", "\n")


def _at(offset: int, before: str, after: str) -> Patch:
    return Patch(offset, offset, before, after)


def _reserved_lines(m: Module) -> int:
    """Counts the lines at the top that must stay as they are: the #! line and the declaration of an encoding."""
    codings = [row + 1 for row, line in enumerate(m.raw_lines[:2]) if CODING.match(line)]
    return max([int(m.text.startswith("#!")), *codings])


def _first_row(m: Module, stmt: ast.stmt) -> int:
    decorators = getattr(stmt, "decorator_list", None)
    row: int = (decorators[0] if decorators else stmt).lineno - 1
    while decorators and not m.lines[row].lstrip().startswith("@"):
        row -= 1
    return row


def _only_defines(stmt: ast.stmt, first: bool) -> bool:
    """Whether stmt only defines a function or a class, and runs no code that could hold a mutant."""
    if isinstance(stmt, FUNCTIONS):
        evaluated: list[ast.AST] = [stmt.args, *filter(None, [stmt.returns])]
    elif isinstance(stmt, ast.ClassDef) and (first or not (stmt.bases or stmt.keywords)):
        evaluated = [*stmt.bases, *stmt.keywords]
        if not all(_only_defines(inner, False) for inner in body(stmt)):
            return False
    else:
        return isinstance(stmt, ast.Pass)
    active = (ast.Call, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.UnaryOp, ast.comprehension)
    return not stmt.decorator_list and not any(isinstance(n, active) for part in evaluated for n in ast.walk(part))
