"""Finds the statements that refuse by a framework's idiom or through the project's own functions."""

from __future__ import annotations

import ast

from .. import idioms, weave
from ..catalog import CATALOG
from ..module import Module, affects_scope, call_of, receiver
from ..names import dotted, is_constant, last_name
from ..project import Definition
from ..unimportant import only_logs
from .conditions import branch
from .edits import Edits, has_own_lines
from .knowledge import Knowledge, admission, passes_on, turns_away

_OPERATOR = "refusal.statement"


# Operator refusal.statement, revision 1.
# Lets a request through where it would get a redirect to the login, a 4xx
# from the project's own helper, "x or abort(404)", or the 404 of a lookup such
# as get_object_or_404. A call of a function that exists to refuse is still
# made, and its exception is dropped.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for stmt in m.all(ast.Return):
        if stmt not in edits.refusals and known.answers_no(m, stmt):
            _let_through(edits, known, stmt)
        elif not stmt.value or is_constant(stmt.value, None):
            _carry_on(edits, stmt)
    for check in m.all(ast.If):
        _take_other_branch(edits, check)
    for call in m.all(ast.Call):
        _drop_abort(edits, call)
        if "_or_404" in last_name(call.func) and not known.project.callees(m, call):
            _drop_not_found(edits, call)
        _drop_exception(edits, known, call)


def _let_through(edits: Edits, known: Knowledge, stmt: ast.Return) -> None:
    m = edits.module
    within = branch(m, stmt)
    # A hook that has no answer but its refusals lets a request through by returning None.
    answers = [r for r in m.own(m.scope(stmt), ast.Return) if r.value and not idioms.rejects(r)]
    if m.is_guarded(stmt) and (m.successor(stmt) or all(known.answers_no(m, r) for r in answers)):
        edits.skip(_OPERATOR, stmt)
        return
    # Nothing follows that would answer the request, so it takes the other branch.
    check, taken = within if within and within[0].orelse else (admission(m, stmt), False)
    if not check or not stmt.value:
        return
    edits.refusals.add(stmt)
    other = check.orelse if taken else check.body
    if len(other) == 1 and isinstance(other[0], ast.Return) and other[0].value:
        if other[0] not in edits.refusals and not affects_scope(check.test):
            edits.replace(_OPERATOR, stmt.value, f"({m.flat(other[0].value)})")
    else:
        edits.force(_OPERATOR, check.test, not taken)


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


def _drop_not_found(edits: Edits, call: ast.Call) -> None:
    """Makes a lookup that answers 404 return None, or an empty list."""
    m = edits.module
    name, owner = last_name(call.func), receiver(call)
    if any(isinstance(arg, ast.Starred) for arg in call.args[:1]):
        return
    given = [m.flat(arg) for arg in call.args]
    if name in CATALOG["statement.django_lookups"] and given:
        named = [f"{k.arg}=({m.flat(k.value)})" if k.arg else f"**{m.flat(k.value)}" for k in call.keywords]
        if last_name(call.args[0])[:1].isupper() and dotted(call.args[0]):
            rows = f"{given[0]}._default_manager"
        else:
            rows = f"(lambda rows: getattr(rows, '_default_manager', rows))({given[0]})"
        rows += f".filter({', '.join([*given[1:], *named])})"
        first = "afirst" if name.startswith("a") else "first"
        edits.replace(_OPERATOR, call, f"list({rows})" if "list" in name else f"{rows}.{first}()")
    elif name in CATALOG["statement.flask_lookups"] and owner:
        method, query = name[: -len("_or_404")].replace("one", "one_or_none"), edits.sites.operand(owner)
        if method == "get":
            session = ".session" if len(given) > 1 else ""
            if given:
                edits.replace(_OPERATOR, call, f"{query}{session}.get({', '.join(given)})")
        else:
            rows = f"{query}.session.scalars({given[0]})" if given and last_name(owner) == "db" else query
            edits.replace(_OPERATOR, call, f"{rows}.{method}()")


def _drop_exception(edits: Edits, known: Knowledge, call: ast.Call) -> None:
    """Makes a statement that calls a check go on if the check raises. What it assigns is then None."""
    m = edits.module
    awaited = isinstance(m.parents[call], ast.Await)
    stmt = m.parents[m.parents[call]] if awaited else m.parents[call]
    if not isinstance(stmt, (ast.Expr, ast.Assign)) or stmt in edits.refusals or not m.function(stmt):
        return
    if not has_own_lines(m, stmt) or _needs_its_frame(call):
        return
    callees = known.project.callees(m, call)
    if isinstance(stmt, ast.Expr):
        demanded = any(k.arg == "raise_exception" and is_constant(k.value, True) for k in call.keywords)
        listed = demanded or last_name(call.func) in CATALOG["statement.checks"]
        refuses = listed or (bool(callees) and all(_is_check(known, d) for d in callees))
        instead, otherwise = "None", "pass"
    else:
        parts = getattr(stmt.targets[0], "elts", None)
        refuses = bool(callees) and all(map(_raises_at_request, callees)) and len(stmt.targets) == 1
        refuses = refuses and not any(isinstance(part, ast.Starred) for part in parts or [])
        instead = repr((None,) * len(parts)) if parts else "None"
        otherwise = f"({m.flat(stmt.targets[0])}) = {instead}" if parts else f"{m.flat(stmt.targets[0])} = None"
    if refuses:
        edits.refusals.add(stmt)
        new = f"try: {m.code(stmt)}\n{m.indentation(stmt)}except Exception: {otherwise}"
        helper = "attempt_async" if awaited else "attempt"
        edits.add(
            _OPERATOR, stmt, new, weave.wrap(m, call, f"(_naysay.{helper}({weave.ID}, lambda: (", f"), {instead}))")
        )


def _needs_its_frame(call: ast.Call) -> bool:
    """Whether call would mean something else inside a lambda."""
    return affects_scope(call) or any(
        isinstance(node, ast.Await) or getattr(node, "is_async", 0) or dotted(node) in ("super", "locals", "vars")
        for node in ast.walk(call)
    )


def _is_check(known: Knowledge, d: Definition) -> bool:
    """Whether a function exists to refuse: it can, and its name says so or it does nothing else."""
    m, function = d
    if not known.refuses(d) or m.own(function, ast.Yield, ast.YieldFrom) or function.name.endswith("__"):
        return False
    if CATALOG["auth.checks"].begins(function.name) or CATALOG["auth.checks"].ends(function.name):
        return True
    if "reraise" in function.name:
        return False
    work = [s for s in m.own(function, ast.Expr) if call_of(s) and not only_logs(m, s) and not turns_away(m, s)]
    stores = any(isinstance(getattr(n, "ctx", None), ast.Store) for n in m.own(function, ast.Attribute, ast.Subscript))
    return not work and not stores and not any(r.value for r in m.own(function, ast.Return))


def _raises_at_request(d: Definition) -> bool:
    m, function = d
    if m.own(function, ast.Yield, ast.YieldFrom):
        return False
    return any(turns_away(m, stmt) for stmt in m.own(function, ast.Raise, ast.Expr))
