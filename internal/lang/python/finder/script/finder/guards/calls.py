"""Finds the sites of refusal.statement that are calls: a lookup that answers 404, or a check that raises."""

from __future__ import annotations

import ast

from .. import weave
from ..catalog import CATALOG
from ..module import Module, affects_scope, call_of, parameters, receiver, targets
from ..names import dotted, integer, is_constant, last_name
from ..project import Definition
from ..unimportant import only_logs
from .callers import names_check, names_guard
from .edits import Edits, has_own_lines
from .knowledge import Knowledge, argument

_OPERATOR = "refusal.statement"


def drop_not_found(edits: Edits, call: ast.Call) -> None:
    """Makes a lookup that answers 404 return None, or an empty list."""
    m = edits.module
    name, owner = last_name(call.func), receiver(call)
    if any(isinstance(arg, ast.Starred) for arg in call.args[:1]) or affects_scope(call):
        return
    given = [m.flat(arg) for arg in call.args]
    if name in CATALOG["statement.django_lookups"] and given:
        named = [f"{k.arg}={m.flat(k.value)}" if k.arg else f"**{m.flat(k.value)}" for k in call.keywords]
        if last_name(call.args[0])[:1].isupper() and dotted(call.args[0]):
            rows = f"{given[0]}._default_manager"
        elif _is_queryset(call.args[0]):
            rows = given[0]
        elif dotted(call.args[0]):
            rows = f'getattr({given[0]}, "_default_manager", {given[0]})'
        else:
            rows = f'(lambda rows: getattr(rows, "_default_manager", rows))({given[0]})'
        rows += f".filter({', '.join([*given[1:], *named])})"
        first = "afirst" if name.startswith("a") else "first"
        edits.replace(_OPERATOR, call, f"list({rows})" if "list" in name else f"{rows}.{first}()")
    elif name in CATALOG["statement.flask_lookups"] and owner:
        method, query = name[: -len("_or_404")].replace("one", "one_or_none"), edits.sites.primary(owner)
        if method == "get":
            session = ".session" if len(given) > 1 else ""
            if given:
                edits.replace(_OPERATOR, call, f"{query}{session}.get({', '.join(given)})")
        else:
            rows = f"{query}.session.scalars({given[0]})" if given and last_name(owner) == "db" else query
            edits.replace(_OPERATOR, call, f"{rows}.{method}()")


def _is_queryset(node: ast.expr) -> bool:
    """Whether node is sure to be a queryset or a manager, and not a model."""
    chained = isinstance(node, ast.Call) and receiver(node) and not last_name(node).endswith("model")
    return bool(chained) or last_name(node) in ("objects", "queryset", "qs")


def drop_exception(edits: Edits, known: Knowledge, call: ast.Call) -> None:
    """Makes a statement that calls a check go on if the check raises.

    What it assigns or returns is then the argument that was checked, or None.
    """
    m = edits.module
    awaited = isinstance(m.parents[call], ast.Await)
    stmt = m.parents[m.parents[call]] if awaited else m.parents[call]
    if not isinstance(stmt, (ast.Expr, ast.Assign, ast.AnnAssign, ast.Return)):
        return
    if stmt in edits.refusals or not m.function(stmt):
        return
    if not has_own_lines(m, stmt) or _needs_its_frame(call):
        return
    callees = known.callees(m, call)
    demands = bool(callees) and last_name(call.func) in CATALOG["statement.demanding_lookups"]
    if isinstance(stmt, ast.Expr):
        demanded = any(k.arg == "raise_exception" and is_constant(k.value, True) for k in call.keywords)
        listed = demanded or last_name(call.func) in CATALOG["statement.checks"]
        refuses = listed or demands or (all(_is_check(known, d) for d in callees) if callees else names_check(call))
        instead, otherwise = "None", "pass"
    elif isinstance(stmt, ast.Return):
        # A handler may hand all its work to a function that also refuses. Only a lookup or a check is a guard.
        checks = names_guard(last_name(call.func)) or CATALOG["auth.checks"].begins(last_name(call.func))
        instead = _checked(m, call, callees)
        refuses = demands or (checks and bool(callees) and all(_raises_at_request(known, d, True) for d in callees))
        otherwise = f"return {instead}"
    else:
        target = targets(stmt)[0]
        parts = getattr(target, "elts", None)
        instead = repr((None,) * len(parts)) if parts else _checked(m, call, callees)
        loses_value = bool(parts) or instead == "None"
        refuses = demands or (bool(callees) and all(_raises_at_request(known, d, loses_value) for d in callees))
        refuses = refuses and len(targets(stmt)) == 1 and not any(isinstance(part, ast.Starred) for part in parts or [])
        otherwise = f"({m.flat(target)}) = {instead}" if parts else f"{m.flat(target)} = {instead}"
    if refuses:
        edits.refusals.add(stmt)
        new = f"try: {m.code(stmt)}\n{m.indentation(stmt)}except Exception: {otherwise}"
        helper = "attempt_async" if awaited else "attempt"
        edits.add(
            _OPERATOR,
            stmt,
            new,
            weave.wrap(m, call, f"(_naysay.{helper}({weave.ID}, lambda: (", f"), lambda: {instead}))"),
        )


def _checked(m: Module, call: ast.Call, callees: list[Definition]) -> str:
    """Returns the code of the argument that a function hands back once it has checked it, or "None"."""
    for d in callees[:1]:
        returned = {dotted(stmt.value) for stmt in d.module.own(d.node, ast.Return) if stmt.value}
        for name in parameters(d.node):
            if name in returned and (given := argument(d, call, name)) and dotted(given):
                return m.flat(given)
    return "None"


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
    work = [s for s in m.own(function, ast.Expr) if call_of(s) and not only_logs(m, s) and not known.turns_away(m, s)]
    stores = any(isinstance(getattr(n, "ctx", None), ast.Store) for n in m.own(function, ast.Attribute, ast.Subscript))
    return not work and not stores and not any(r.value for r in m.own(function, ast.Return))


def _raises_at_request(known: Knowledge, d: Definition, loses_value: bool) -> bool:
    m, function = d
    if m.own(function, ast.Yield, ast.YieldFrom):
        return False
    refusals = [stmt for stmt in m.own(function, ast.Raise, ast.Expr) if known.turns_away(m, stmt)]
    return any(not loses_value or _denies_access(stmt) for stmt in refusals)


def _denies_access(refusal: ast.stmt) -> bool:
    """Whether a refusal may be about who asks. A parser's 400 is not, and going on without its result only crashes."""
    if not isinstance(refusal, ast.Raise) or last_name(refusal.exc) in CATALOG["statement.request_errors"]:
        return True
    return any(integer(node) in (401, 403, 404) for node in ast.walk(refusal))
