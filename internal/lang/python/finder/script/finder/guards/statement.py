"""Finds the statements that refuse by a framework's idiom or through the project's own functions."""

from __future__ import annotations

import ast

from .. import idioms
from ..catalog import CATALOG
from ..module import Module, call_of, receiver
from ..names import dotted, is_constant, last_name
from .answers import admission
from .calls import drop_exception, drop_not_found
from .conditions import branch
from .edits import Edits
from .failures import always_raises
from .hooks import is_hook, passes_on
from .knowledge import Knowledge
from .through import let_through

_OPERATOR = "refusal.statement"


# Operator refusal.statement, revision 1.
# Lets a request through where it would get a redirect to the login, a 4xx
# from the project's own helper, "x or abort(404)", or the 404 of a lookup such
# as get_object_or_404. A call of a function that exists to refuse is still
# made, and its exception is dropped. A refusal that nothing follows is
# replaced by the branch that serves the request.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for last in last_refusals(edits, known):
        if any(site.node is last for site in edits.sites.found):
            let_through(edits, known, last)
    for stmt in m.all(ast.Return):
        if stmt not in edits.refusals and known.answers_no(m, stmt):
            _drop_answer(edits, known, stmt)
        elif not stmt.value or is_constant(stmt.value, None):
            _carry_on(edits, stmt)
    for raising in m.all(ast.Expr):
        refuses = raising not in edits.refusals and m.function(raising) and always_raises(m, known, raising)
        if refuses and (m.successor(raising) or not let_through(edits, known, raising)):
            edits.skip(_OPERATOR, raising)
    for check in m.all(ast.If):
        _take_other_branch(edits, check)
    for call in m.all(ast.Call):
        _drop_abort(edits, call)
        if "_or_404" in last_name(call.func) and not known.project.callees(m, call):
            drop_not_found(edits, call)
        drop_exception(edits, known, call)


def last_refusals(edits: Edits, known: Knowledge) -> list[ast.stmt]:
    """Returns the statements that plainly refuse a request, and that nothing follows which would serve it."""
    m = edits.module
    last = []
    for stmt in m.all(ast.Raise, ast.Expr, ast.Return):
        function = m.function(stmt)
        if stmt not in edits.sites.refusals or not function or m.successor(stmt):
            continue
        # In a special method or an except clause, a raise is how a lookup says that it found nothing.
        looks_up = function.name.endswith("__") and function.name != "__call__"
        if looks_up or (isinstance(stmt, ast.Raise) and isinstance(m.parents[stmt], ast.ExceptHandler)):
            continue
        # Any callable object has a __call__, so that name alone does not make a middleware.
        wraps = function.name != "__call__" and is_hook(m, function)
        raised = stmt.exc if isinstance(stmt, ast.Raise) else None
        # `raise error` passes on a failure, and is no decision.
        if (wraps and raised and not dotted(raised).islower()) or known.turns_away(m, stmt):
            last.append(stmt)
    return last


def _drop_answer(edits: Edits, known: Knowledge, stmt: ast.Return) -> None:
    m = edits.module
    # A hook that has no answer but its refusals lets a request through by returning None.
    answers = [
        r
        for r in m.own(m.scope(stmt), ast.Return)
        if r.value and not is_constant(r.value, None) and not idioms.rejects(r)
    ]
    only_refuses = all(known.answers_no(m, r) for r in answers)
    if m.successor(stmt) or (only_refuses and (m.is_guarded(stmt) or admission(m, stmt))):
        edits.skip(_OPERATOR, stmt)
    else:
        let_through(edits, known, stmt)


# Operator refusal.fallthrough, revision 1.
# Skips the bare return after a 4xx or 5xx answer was sent, or a WebSocket
# closed, so that the handler answers and then carries on.
def _carry_on(edits: Edits, stmt: ast.Return) -> None:
    m = edits.module
    block, at = m.place(stmt)
    answer = next((earlier for earlier in block[:at] if _sends_failure(m, earlier)), None)
    if not answer or not m.successor(stmt):
        return
    edits.skip("refusal.fallthrough", stmt)
    within = branch(m, stmt)
    if within and answer not in edits.refusals:
        edits.force(_OPERATOR, within[0].test, not within[1])


def _take_other_branch(edits: Edits, check: ast.If) -> None:
    """Lets a request through an ASGI middleware that passes it on in one branch, and sends a failure in the other."""
    m = edits.module
    for value, taken, other in ((True, check.body, check.orelse), (False, check.orelse, check.body)):
        passes = any(passes_on(m, call) for call in map(call_of, taken) if call)
        if passes and other and other[-1] not in edits.refusals and _sends_failure(m, other[-1]):
            edits.refusals.add(other[-1])
            edits.force(_OPERATOR, check.test, value)


def _sends_failure(m: Module, stmt: ast.stmt) -> bool:
    call = call_of(stmt)
    if idioms.rejects(stmt):
        return last_name(call) != "abort"  # it raises, so the return is never reached
    if not call:
        return False
    if last_name(call.func) == "close":
        return last_name(receiver(call)) in CATALOG["statement.sockets"] and bool(call.args or call.keywords)
    # An ASGI application sends a response by calling it.
    responses = m.values(call.func) if isinstance(call.func, ast.Name) else [call.func]
    return any(idioms.rejects(ast.Return(response)) for response in responses)


def _drop_abort(edits: Edits, call: ast.Call) -> None:
    parent = edits.module.parents[call]
    last = isinstance(parent, ast.BoolOp) and call is parent.values[-1]
    if (last or (isinstance(parent, ast.IfExp) and call is not parent.test)) and idioms.rejects(ast.Expr(call)):
        edits.replace(_OPERATOR, call, "None")
