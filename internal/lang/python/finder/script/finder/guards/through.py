"""Lets a request through where nothing follows its refusal.

In `if ok: return view()` and then `abort(401)`, skipping the abort only returns None. The framework fails on that, so
even a test that asserts nothing would catch the mutant. Here the refusal is replaced by the code that serves.
"""

from __future__ import annotations

import ast
from typing import Iterator, NamedTuple

from .. import weave
from ..module import Module, affects_scope
from ..names import dotted, is_constant
from ..weave import Patch
from .conditions import branch, only_looks, operands
from .edits import Edits, either
from .knowledge import Knowledge

_OPERATOR = "refusal.statement"


class Way(NamedTuple):
    """A branch of an if: the one that runs when its condition has that value."""

    check: ast.If
    value: bool

    @property
    def block(self) -> list[ast.stmt]:
        return self.check.body if self.value else self.check.orelse


def if_before(m: Module, stmt: ast.stmt) -> ast.If | None:
    """Returns the if that stmt follows, with at most calls and assignments in between."""
    block, at = m.place(stmt)
    before = next((s for s in reversed(block[:at]) if not isinstance(s, (ast.Expr, ast.Assign))), None)
    return before if isinstance(before, ast.If) else None


def let_through(edits: Edits, known: Knowledge, refusal: ast.stmt) -> bool:
    """Adds a mutant that serves the request in place of a last refusal. Returns whether any code would serve it."""
    m = edits.module
    way = next((way for way in _ways_round(m, refusal) if _serves(edits, known, way, refusal)), None)
    if not way:
        return False
    edits.retire(refusal)
    edits.refusals.add(refusal)
    edits.add(_OPERATOR, refusal, _moved(m, way.block, refusal), _woven(m, way, refusal))
    if _is_only_alternative(m, way, refusal) and len(operands(way.check.test, way.value)) == 1:
        edits.decided.add(way.check)
    return True


def _ways_round(m: Module, refusal: ast.stmt) -> Iterator[Way]:
    """Yields the branches that a request could have taken instead of reaching refusal, the nearest first."""
    if before := if_before(m, refusal):
        yield from _branches(before)
    if within := branch(m, refusal):
        yield Way(within[0], not within[1])
        parent = m.parents[within[0]]
        if isinstance(parent, ast.If) and parent.orelse == [within[0]]:
            yield Way(parent, True)


def _branches(check: ast.If) -> Iterator[Way]:
    for way in (Way(check, False), Way(check, True)):
        yield way
        if way.block and isinstance(last := way.block[-1], ast.If):
            yield from _branches(last)


def _serves(edits: Edits, known: Knowledge, way: Way, refusal: ast.stmt) -> bool:
    """Whether a branch returns an answer, and would do so in the place of refusal too."""
    m, block = edits.module, way.block
    if not block or not _answers(edits, known, block[-1]) or way.check.test not in m.parents:
        return False
    parts = operands(way.check.test, way.value)
    if all(only_looks(part, yes, block, len(parts) == 1) for part, yes in parts):
        return False
    nodes = [node for stmt in block for node in ast.walk(stmt)]
    if any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes) or affects_scope(way.check.test):
        return False
    # A string of several lines would change with its indentation.
    if any("\n" in token.text for token in m.tokens(m.start(block[0]), m.end(block[-1])) if token.kind == "string"):
        return False
    if not isinstance(block[0], ast.Return) and not (m.starts_line(refusal) and m.starts_line(block[0])):
        return False
    return not _needs_outer_branch(m, way, refusal, nodes)


def _answers(edits: Edits, known: Knowledge, stmt: ast.stmt) -> bool:
    """Whether stmt returns an answer. A check or a hook says yes by None, so its refusal can just go."""
    if isinstance(stmt, ast.If):
        return bool(stmt.orelse) and (_answers(edits, known, stmt.body[-1]) or _answers(edits, known, stmt.orelse[-1]))
    if not isinstance(stmt, ast.Return) or not stmt.value or stmt in edits.refusals:
        return False
    return (
        not is_constant(stmt.value, None)
        and not is_constant(stmt.value, False)
        and not known.answers_no(edits.module, stmt)
    )


def _needs_outer_branch(m: Module, way: Way, refusal: ast.stmt, nodes: list[ast.AST]) -> bool:
    """Whether a nested branch reads a variable that only the branches around it assign."""
    outer = if_before(m, refusal)
    if not outer or outer is way.check:
        return False
    stored = {n for n in ast.walk(outer) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    foreign = {n.id for n in stored.difference(nodes)} - {n.id for n in stored.intersection(nodes)}
    return any(name in foreign and not m.is_bound(name, refusal) for name in map(dotted, nodes))


def _moved(m: Module, block: list[ast.stmt], place: ast.stmt) -> str:
    """Returns a block's code, indented to stand where another statement does."""
    first, *rest = m.text[m.start(block[0]) : m.end(block[-1])].split("\n")
    old, new = m.indentation(block[0]), m.indentation(place)
    if isinstance(block[0], ast.If) and first.startswith("elif"):
        first = first[len("el") :]
    return "\n".join([first, *(new + line[len(old) :] if line.startswith(old) else line for line in rest)])


def _is_only_alternative(m: Module, way: Way, refusal: ast.stmt) -> bool:
    """Whether refusal runs exactly when the branch does not, with nothing before it."""
    other = Way(way.check, not way.value).block
    if other:
        return other == [refusal]
    steps: ast.stmt = way.check
    while (parent := m.parents[steps]) and isinstance(parent, ast.If) and parent.orelse == [steps]:
        if not isinstance(parent.body[-1], (ast.Return, ast.Raise)):
            return False
        steps = parent
    block, at = m.place(refusal)
    return block[at - 1 : at] == [steps] and isinstance(way.block[-1], ast.Return)


def _woven(m: Module, way: Way, refusal: ast.stmt) -> list[Patch]:
    if _is_only_alternative(m, way, refusal):
        return weave.force(m, way.check.test, way.value)
    served = way.block[0]
    if isinstance(refusal, ast.Return) and refusal.value and isinstance(served, ast.Return) and served.value:
        return [] if affects_scope(served) else either(m, refusal.value, m.code(served.value))
    return []
