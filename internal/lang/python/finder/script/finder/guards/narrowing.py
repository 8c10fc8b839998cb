"""Finds the sites of refusal.scope where a function narrows a query to the caller, and not a condition."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Module, receiver, targets
from ..names import dotted, is_constant, last_name, names_in
from ..project import Definition
from .callers import is_owner, is_person
from .columns import is_scope
from .edits import Edits, defaults
from .knowledge import Knowledge, argument
from .scope import OPERATOR


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for call in m.all(ast.Call):
        owner = receiver(call)
        whole = parent if isinstance(parent := m.parents[call], ast.Await) else call
        if not call.args and not call.keywords:
            continue
        if owner and _narrows_queryset(m, known, call):
            edits.replace(OPERATOR, call, f"{edits.sites.primary(owner)}.all()")
        elif rows := _filtered(m, call, whole):
            edits.replace(OPERATOR, whole, edits.sites.primary(rows))
        elif CATALOG["scope.lookups"].begins(last_name(call.func)):
            for given in _optional_owners(m, known, call):
                edits.replace(OPERATOR, given, "None")


def _narrows_queryset(m: Module, known: Knowledge, call: ast.Call) -> bool:
    """Whether call is of a method such as for_user, that a manager or a queryset of the project defines."""
    for home, method in known.project.callees(m, call):
        bases = getattr(home.scope(method), "bases", [])
        results = [stmt.value for stmt in home.own(method, ast.Return)]
        if any(last_name(base).endswith(("QuerySet", "Manager")) for base in bases) and results:
            queries = [inner for inner in home.own(method, ast.Call) if last_name(inner.func) in ("filter", "Q")]
            scoped = any(is_scope(k.arg or "", k.value) for inner in queries for k in inner.keywords)
            if scoped and not any(last_name(result) in CATALOG["scope.single_results"] for result in results):
                return True
    return last_name(call.func) in CATALOG["scope.methods"]


def _filtered(m: Module, call: ast.Call, whole: ast.expr) -> ast.expr | None:
    """Returns the rows that a function named like filter_for_access is given, and hands back fewer of."""
    name = last_name(call.func)
    if CATALOG["scope.permitted"].within(name) and any(map(is_person, call.args)):  # get_visible(rows, user)
        return next((arg for arg in call.args if last_name(arg) in CATALOG["scope.rows"] or _is_all(arg)), None)
    if not CATALOG["scope.narrowers"].within(name):
        return None
    # As in filter_notes(user, rows), or auth.filter_notes(…, rows).
    if len(call.args) == 2 and not call.keywords and name.startswith("filter_") and name != "filter_by":
        by_auth = CATALOG["auth.grants"].within(last_name(receiver(call)))
        others = [arg for arg in call.args if not is_person(arg)]
        if (by_auth or len(others) == 1) and others and not isinstance(others[-1], (ast.Starred, ast.Constant)):
            return others[-1]
    if not any(CATALOG[kind].within(name) for kind in ("auth.rights", "auth.may_grant", "scope.owners")):
        return None
    assigned = [dotted(target) for target in targets(m.parents[whole])]
    given = [arg for arg in (*call.args, *(k.value for k in call.keywords)) if dotted(arg)]
    return next((arg for arg in given if dotted(arg) in assigned or last_name(arg) in CATALOG["scope.rows"]), None)


def _is_all(rows: ast.expr) -> bool:
    return isinstance(rows, ast.Call) and last_name(rows.func) == "all"


def _optional_owners(m: Module, known: Knowledge, call: ast.Call) -> list[ast.expr]:
    """Returns the owners that a lookup is given and could do without, as in find_key(key, user=None)."""
    callees = known.project.callees(m, call)
    on_class = [d for d in callees if getattr(d.module.scope(d.node), "name", None) == last_name(receiver(call))]
    found = [_owner_arguments(d, call) for d in on_class or callees]
    return found[0] if found and all(each == found[0] for each in found) else []


def _owner_arguments(d: Definition, call: ast.Call) -> list[ast.expr]:
    names = [arg.arg for arg, default in defaults(d.node.args) if is_constant(default, None) and is_owner(arg.arg)]
    given = [argument(d, call, name) for name in names if _narrows_by(d, name)]
    return [each for each in given if each and not isinstance(each, ast.Constant)]


def _narrows_by(d: Definition, name: str) -> bool:
    """Whether a function gives a parameter to a query, without filling it in first or looking for that owner itself."""
    m, function = d
    if m.bindings(function, name) or CATALOG["scope.owners"].ends(function.name):
        return False
    called = [last_name(call.func) for call in m.own(function, ast.Call) if name in names_in(call)]
    return any(each in CATALOG["scope.queries"] or CATALOG["scope.lookups"].begins(each) for each in called)
