"""Recognises the project's own classes and functions that make the answer of a 4xx or 5xx status."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Iterator

from .. import idioms
from ..catalog import CATALOG, words
from ..module import FUNCTIONS, Module, body, call_of, parameters, targets
from ..names import dotted, integer, last_name
from ..project import Definition

if TYPE_CHECKING:
    from .knowledge import Knowledge


def builds_failure(m: Module, known: Knowledge, call: ast.Call) -> bool:
    """Whether a call's result is such an answer, by the status that it is given or by what it calls."""
    callees = known.callees(m, call) or [d for d in known.methods(m, call.func) if d.node.name == "__init__"][:1]
    if any(map(idioms.is_bad_status, [*call.args, *(k.value for k in call.keywords)])):
        names = (name for d in callees for name in parameters(d.node))
        if any(name in CATALOG["statement.status_parameters"] for name in names):
            return True
    if idioms.makes_exception(call) and "Response" not in last_name(call):
        return False  # whoever raises it refuses
    if has_failure_status(m, known, call.func):
        return True
    if callees:
        return all(_only_fails(known, d) for d in callees)
    return last_name(call.func) in CATALOG["statement.failure_names"]


def has_failure_status(m: Module, known: Knowledge, name: ast.expr, below: int = 600) -> bool:
    """Whether name is a class of the project that sets such a status, or inherits one."""
    for depth, (_, ancestor) in enumerate(known.lineage(m, name)):
        if not isinstance(ancestor, ast.ClassDef):
            if depth and last_name(ancestor) in CATALOG["http.failure_responses"]:
                return True
        elif statuses := list(_statuses(ancestor)):
            return all(idioms.is_bad_status(each) and (integer(each) or 0) < below for each in statuses)
    return False


def _statuses(made: ast.ClassDef) -> Iterator[ast.expr]:
    """Yields the fixed statuses that a class sets: as an attribute, or in its constructor."""
    constructors = [s for s in made.body if isinstance(s, FUNCTIONS) and s.name == "__init__"]
    for node in (*made.body, *(inner for each in constructors for inner in ast.walk(each))):
        given: list[ast.expr] = []
        if isinstance(node, ast.Call) and last_name(node.func) == "__init__":
            named = (k.value for k in node.keywords if k.arg in CATALOG["statement.status_parameters"])
            given = [*filter(idioms.is_bad_status, node.args), *named]
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            given = [node.value] if last_name(targets(node)[0]) in CATALOG["statement.status_parameters"] else []
        yield from (each for each in given if integer(each) or idioms.is_bad_status(each))


def _only_fails(known: Knowledge, d: Definition) -> bool:
    """Whether a function's every result is a refusal."""
    m, function = d
    returns = m.own(function, ast.Return)
    if not returns or not _always_leaves(body(function)):
        return False
    # As in `response.status_code = 403`, and then `return response`.
    marked = [s.targets[0] for s in function.body if isinstance(s, ast.Assign) and idioms.rejects(s)]
    failed = {dotted(target.value) for target in marked if isinstance(target, ast.Attribute)} - {""}
    return all(idioms.rejects(r) or dotted(r.value or r) in failed or known.answers_no(m, r) for r in returns)


def _always_leaves(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_leaves(last.body) and _always_leaves(last.orelse)
    return isinstance(last, (ast.Return, ast.Raise))


def always_raises(m: Module, known: Knowledge, stmt: ast.stmt) -> bool:
    """Whether stmt calls a function that never returns, with a 4xx status: abort_with_message(403, …)."""
    call = call_of(stmt)
    if not call or not isinstance(stmt, ast.Expr):
        return False
    given = any(map(idioms.is_bad_status, [*call.args, *(k.value for k in call.keywords)]))
    callees = known.callees(m, call)
    if not callees:
        return given and "abort" in words(last_name(call.func))
    return all(_ends_request(known, d, given) for d in callees)


def _ends_request(known: Knowledge, d: Definition, given_status: bool) -> bool:
    m, function = d
    last = function.body[-1]
    if m.own(function, ast.Return, ast.Yield, ast.YieldFrom) or last not in m.parents:
        return False
    raises = idioms.raises(m, last) or last_name(call_of(last)) == "abort"
    return raises and (given_status or known.turns_away(m, last))
