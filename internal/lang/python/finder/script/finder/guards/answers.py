"""Recognises the returns that refuse a request without showing a status."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from .. import auth, idioms
from ..catalog import CATALOG
from ..module import Function, Module, call_of
from ..names import dotted, is_constant, last_name, names_in, string
from ..sites import without_not
from ..unimportant import only_logs
from .conditions import branch, finds_fault
from .failures import builds_failure
from .hooks import is_hook, passes_on

if TYPE_CHECKING:
    from .knowledge import Knowledge


def says_no(m: Module, known: Knowledge, stmt: ast.Return) -> bool:
    call, function = call_of(stmt), m.function(stmt)
    if not function:
        return False
    if not call:
        return _hands_on_refusal(m, known, function, stmt)
    name, within = last_name(call.func), branch(m, stmt)
    if name in CATALOG["statement.refusing_answers"]:
        return True
    faulted = bool(within and finds_fault(within[0].test, within[1])) or _follows_admission(m, stmt)
    if name in CATALOG["statement.redirects"]:
        to_login = CATALOG["statement.logins"].within(*(string(n) or last_name(n) for n in ast.walk(call)))
        if faulted or follows_passing_on(m, stmt) or _follows_complaint(m, stmt):
            return True
        return bool(within and (is_hook(m, function) or (to_login and _asks_who(within[0].test))))
    if passes_on(m, call):
        return False
    if builds_failure(m, known, call):
        return not _catches_all(m, stmt)
    if _keeps_from_handler(m, function, stmt) or (name in CATALOG["statement.answers"] and follows_passing_on(m, stmt)):
        return True
    early = within and m.successor(stmt) and _takes_request(m, function)
    answers = early or is_hook(m, function) or name in CATALOG["statement.answers"]
    return bool(faulted and answers) and not _also_shows_form(m, function)


def _catches_all(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is in `except Exception`, where it reports a crash and decides nothing."""
    handler = m.parents[stmt]
    return isinstance(handler, ast.ExceptHandler) and (not handler.type or dotted(handler.type) == "Exception")


def _takes_request(m: Module, function: Function) -> bool:
    return any(name.id == "request" for name in m.own(function, ast.Name))


def _keeps_from_handler(m: Module, function: Function, stmt: ast.Return) -> bool:
    """Whether stmt is an answer that a hook gives in place of the handler, because of who asks."""
    if not is_hook(m, function) or function.name.endswith("__"):
        return False
    passing = [call.lineno for call in m.own(function, ast.Call) if passes_on(m, call)]
    if passing and max(passing) < stmt.lineno:
        return False
    tests = [parent.test for _, parent in m.ancestry(stmt) if isinstance(parent, ast.If)]
    named = branch(m, stmt) and auth.meaning(last_name(stmt.value)) is not None
    return bool(named) or (any(map(_asks_who, tests)) and last_name(stmt.value) in CATALOG["statement.answers"])


def _hands_on_refusal(m: Module, known: Knowledge, function: Function, stmt: ast.Return) -> bool:
    """Whether stmt is the return of `if denial := check(request): return denial`."""
    within = branch(m, stmt)
    if not within or not isinstance(stmt.value, ast.Name):
        return False
    test, present = without_not(within[0].test, within[1])
    if isinstance(test, ast.Compare) and is_constant(test.comparators[0], None):
        present = present == isinstance(test.ops[0], (ast.IsNot, ast.NotEq))
        test = test.left
    if not present or last_name(test.target if isinstance(test, ast.NamedExpr) else test) != stmt.value.id:
        return False
    earlier = [value for value in m.values(stmt.value) if value.lineno <= stmt.lineno]
    call = call_of(ast.Expr(max(earlier, key=m.start))) if earlier else None
    if not call or passes_on(m, call):
        return False
    if callees := known.callees(m, call):
        results = [(d.module, r) for d in callees for r in d.module.own(d.node, ast.Return)]
        given = [(home, r) for home, r in results if r.value and not is_constant(r.value, None)]
        refusals = [idioms.rejects(r) or known.answers_no(home, r) for home, r in given]
        if any(refusals) and (all(refusals) or is_hook(m, function)):
            return True
    names = stmt.value.id, last_name(call.func)
    guards = any(CATALOG[kind].within(*names) for kind in ("auth.checks", "auth.grants", "auth.rights"))
    return guards and is_hook(m, function) and "request" in names_in(call)


def _also_shows_form(m: Module, function: Function) -> bool:
    """Whether a view has Form(request.POST or None), so that a plain GET gets the answer for an invalid form."""
    return any(last_name(each.values[0]) == "POST" for each in m.own(function, ast.BoolOp))


def _asks_who(test: ast.expr) -> bool:
    names = [string(node) or last_name(node) for node in ast.walk(test)]
    return CATALOG["auth.parties"].within(*(n for n in names if n != "request")) or CATALOG["auth.logins"].within(
        *names
    )


def admission(m: Module, stmt: ast.stmt) -> ast.If | None:
    """Returns the `if …: return …` just before stmt, to which stmt is the else."""
    block, at = m.place(stmt)
    before = next((s for s in reversed(block[:at]) if not isinstance(s, ast.Expr)), None)
    if not isinstance(before, ast.If) or not isinstance(before.body[-1], ast.Return):
        return None
    return None if before.orelse and isinstance(before.orelse[-1], ast.Return) else before


def _follows_admission(m: Module, stmt: ast.stmt) -> bool:
    check = admission(m, stmt)
    return bool(check and finds_fault(check.test, False) and not finds_fault(check.test, True))


def follows_passing_on(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is reached only if the `if` before it did not return the next handler's answer."""
    block, at = m.place(stmt)
    before = next((s for s in reversed(block[:at]) if not isinstance(s, (ast.Expr, ast.Assign))), None)
    returns = [n for n in ast.walk(before) if isinstance(n, ast.Return)] if isinstance(before, ast.If) else []
    return any(passes_on(m, call) for call in map(call_of, returns) if call and call in m.parents)


def _follows_complaint(m: Module, stmt: ast.stmt) -> bool:
    """Whether all that happens between a condition and stmt is that the user is shown an error, as by flash."""
    block, at = m.place(stmt)
    check = admission(m, stmt)
    if not check and not branch(m, stmt):
        return False
    steps = block[block.index(check) + 1 if check else 0 : at]
    complaints = [step for step in steps if _complains(call_of(step))]
    return bool(complaints) and all(step in complaints or only_logs(m, step) for step in steps)


def _complains(call: ast.Call | None) -> bool:
    if not call or not CATALOG["statement.messengers"].within(dotted(call.func)):
        return False
    return CATALOG["statement.complaints"].within(*(string(node) or last_name(node) for node in ast.walk(call)))
