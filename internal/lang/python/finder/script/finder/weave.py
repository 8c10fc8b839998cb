"""Builds woven forms: patches that put a mutant into the file behind a run-time switch.

A patch wraps a range of the source in text before and after it. Several mutants may wrap the same range, in any
order, so while its mutant is off each wrap must yield the value of what it wraps. A wrap of an expression starts
with a parenthesis, which is valid both right after a keyword and at the start of a line.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

from .module import Module
from .tokens import flat

# ID stands for the mutant's number. FIRE records that the mutant fired, and is true if it is switched on.
ID = "\0"
FIRE = f"_naysay.fire({ID})"
SKIP = f"if not {FIRE}: "


class Patch(NamedTuple):
    start: int
    end: int
    before: str
    after: str = ""
    swap: bool = False


def wrap(m: Module, node: ast.AST, before: str, after: str) -> list[Patch]:
    return [Patch(m.start(node), m.end(node), before, after)]


def insert(at: int, text: str) -> Patch:
    return Patch(at, at, text)


def through(m: Module, node: ast.expr, helper: str, *more: str) -> list[Patch]:
    """Passes node's value through a function of expressions.py."""
    return wrap(m, node, f"(_naysay.{helper}({ID}, (", ", ".join([")", *more]) + "))")


def either(m: Module, node: ast.expr, new: str, when: str = "") -> list[Patch]:
    """Evaluates the code `new` in place of node when the mutant is on.

    The mutant fires whenever it is reached, or, if the condition `when` is given, only if that is true.
    """
    condition = f"_naysay.live({ID}) and ({when}) and {FIRE}" if when else FIRE
    return wrap(m, node, f"(({flat(new).strip()}) if {condition} else (", "))")


def force(m: Module, node: ast.expr, value: bool) -> list[Patch]:
    """Weaves `node or True`, or `node and False`. The mutant fires only if that changes the value."""
    if not m.is_tested(node):
        return through(m, node, "otherwise" if value else "unless", str(value))
    if value:
        return wrap(m, node, "(True if (", f") else {FIRE})")
    return wrap(m, node, f"(not {FIRE} if (", ") else False)")


def left_operand(start: int, operator: tuple[int, int], old: str, new: str, helper: str = "operand") -> list[Patch]:
    """Weaves a change of operator.

    The left operand, which begins at start, is wrapped in an object that applies the old or the new operation.
    """
    # The range includes the operator. That puts this patch outside every wrap of the left operand alone, and inside
    # every wrap of the whole expression.
    opening = Patch(start, operator[1], f"(_naysay.{helper}({ID}, {old!r}, {new!r}, ")
    return [opening, insert(operator[0], "))")]


def skip(m: Module, stmt: ast.stmt) -> list[Patch]:
    """Weaves the skipping of a simple statement.

    That adds no line, unless the statement is a return, a jump or an assignment that shares its line.
    """
    if isinstance(stmt, ast.Expr):
        return wrap(m, stmt, f"({FIRE} or (", "))")
    block, at = m.place(stmt)
    parent = m.parents[stmt]
    if m.starts_line(stmt) and all(map(m.starts_line, block[at + 1 : at + 2])):
        return wrap(m, stmt, SKIP, "")
    if isinstance(parent, ast.If) and parent.body == [stmt] and not parent.orelse:
        return wrap(m, parent.test, "((", f") and not {FIRE})")
    if isinstance(stmt, ast.Raise):
        return _skip_raise(m, stmt)
    return _break_line(m, stmt) + wrap(m, stmt, SKIP, "")


def jump(m: Module, stmt: ast.stmt, other: str) -> list[Patch]:
    """Weaves a swap of break and continue. That needs a second statement, so it may add a line."""
    parent = m.parents[stmt]
    if isinstance(parent, ast.If) and parent.body == [stmt] and not parent.orelse and m.starts_line(stmt):
        return _jump_in_if(m, parent, stmt, other)
    line = f"if {FIRE}: {other}\n{_indentation(m, stmt)}"
    patches = [*_break_line(m, stmt), insert(m.start(stmt), line)]
    # If a blank line follows in the function, remove it to keep the later line numbers.
    if stmt.lineno < getattr(m.scope(stmt), "end_lineno", 0) and not m.lines[stmt.lineno].strip():
        patches.append(Patch(m.starts[stmt.lineno], m.starts[stmt.lineno + 1], "", swap=True))
    return patches


def _jump_in_if(m: Module, check: ast.If, stmt: ast.stmt, other: str) -> list[Patch]:
    """Weaves a swap of the jump in `if c: break` without adding a line.

    It becomes `if c and the mutant is on: continue` and `elif c: break`, with c kept in a variable.
    """
    keyword, colon = m.tokens(m.start(check), m.start(check.test))[0], m.tokens(m.end(check.test), m.start(stmt))[-1]
    return [
        Patch(keyword.end, colon.end, f" (_naysay_jump := 1 + {FIRE} if (", f" {other}"),
        insert(colon.start, ") else 0) == 2"),
        Patch(m.starts[stmt.lineno - 1], m.start(stmt), f"{m.indentation(check)}elif _naysay_jump: ", swap=True),
    ]


def _skip_raise(m: Module, stmt: ast.Raise) -> list[Patch]:
    start = m.start(stmt)
    patches = [*wrap(m, stmt, f"({FIRE} or _naysay.throw(", "))"), Patch(start, start + len("raise"), "", swap=True)]
    if stmt.exc and stmt.cause:
        patches.append(Patch(*m.between(stmt.exc, stmt.cause), ",", swap=True))
    return patches


def _indentation(m: Module, stmt: ast.stmt) -> str:
    """Returns the indentation that stmt would have on a line of its own."""
    first, parent = m.place(stmt)[0][0], m.parents[stmt]
    return m.indentation(first) if m.starts_line(first) else m.indentation(getattr(parent, "pattern", parent)) + " "


def _break_line(m: Module, stmt: ast.stmt) -> list[Patch]:
    block, at = m.place(stmt)
    moved = dict.fromkeys([block[0], *block[at : at + 2]])
    return [insert(m.start(each), "\n" + _indentation(m, stmt)) for each in moved if not m.starts_line(each)]
