"""Finds the statements that refuse, and makes one mutant of each."""

from __future__ import annotations

import ast

from . import idioms, weave
from .catalog import CATALOG
from .module import Function, Module, body, call_of
from .names import dotted, integer, is_constant, is_text, last_name
from .project import Definition, Project
from .sites import Sites


def find(sites: Sites, project: Project) -> None:
    m = sites.module
    covered = {f for f in m.functions() if project.is_covered(Definition(m, f))}
    for stmt in m.all(ast.Raise, ast.Assert, ast.Expr, ast.Return, ast.Assign, ast.AugAssign):
        # The refusal inside a covered helper gets no mutant. It is still added to sites.refusals, so that the other
        # families leave it alone.
        count = len(sites.found)
        if _refuse(sites, project, stmt):
            sites.refusals.add(stmt)
        if m.function(stmt) in covered:
            del sites.found[count:]


# Operator refusal.raise, revision 1.
# Skips a raise, also a bare one. Left out: NotImplementedError in a stub,
# StopIteration, and a SystemExit with status 0.
#
# Operator refusal.assert, revision 1.
# Lets an assert pass. Its condition is still evaluated, and the site fires
# when that is false.
#
# Operator refusal.abort, revision 1.
# Skips sys.exit, os._exit or parser.error with a status other than 0, or
# the return of such a status from main. A computed status becomes 0, and fires
# when it is not. sys.exit(main()) is no site: the refusals are inside main.
#
# Operator refusal.http, revision 1.
# Skips abort(403), or the return or sending of a 4xx or 5xx response, as
# in Flask, Django, FastAPI and http.server.
#
# Operator refusal.call, revision 1.
# Skips a call to a helper whose only job is to refuse, such as
# self.fail("…"), so that refusals merged into one helper stay separate sites. A
# helper that checks its argument, such as require(ok, "…"), is given one that
# passes. The config's "helpers" names more.
#
# Operator refusal.collect, revision 1.
# Skips adding a reason to a collection named like "failures" or "errors",
# adding an exception to any, add_error and its kin, or yielding an error.
def _refuse(sites: Sites, project: Project, stmt: ast.stmt) -> bool:
    m = sites.module
    status = idioms.exit_status(m, stmt)
    if isinstance(stmt, ast.Assert):
        if isinstance(stmt.test, ast.Constant) and stmt.test.value:
            return False
        _force_check(sites, "refusal.assert", stmt, stmt.test, True)
    elif idioms.raises(m, stmt):
        sites.skip("refusal.raise", stmt)
    elif idioms.aborts(m, stmt):
        sites.skip("refusal.raise" if isinstance(stmt, ast.Raise) else "refusal.abort", stmt)
    elif status:
        return _zero_status(sites, project, stmt, status)
    elif guard := _guards_abort(m, stmt):
        _force_check(sites, "refusal.abort", stmt, guard.values[0], isinstance(guard.op, ast.Or))
    elif idioms.rejects(stmt):
        sites.skip("refusal.http", stmt)
    elif helper := project.helper_called(m, stmt):
        call = call_of(stmt)
        if call and helper.parameter and (checked := helper.argument(call)):
            _force_check(sites, "refusal.call", stmt, checked, helper.passes)
        else:
            sites.skip("refusal.call", stmt)
    elif idioms.collects(m, stmt):
        sites.skip("refusal.collect", stmt)
    elif function := m.function(stmt):
        if isinstance(stmt, ast.Return) and stmt.value:
            return _refuse_by_result(sites, project, function, stmt, stmt.value)
        return _clear_flag(sites, function, stmt)
    else:
        return False
    return True


def _guards_abort(m: Module, stmt: ast.stmt) -> ast.BoolOp | None:
    """Returns the expression of a statement such as `ok or sys.exit(1)`."""
    if isinstance(stmt, ast.Expr) and isinstance(stmt.value, ast.BoolOp) and len(stmt.value.values) == 2:
        return stmt.value if idioms.aborts(m, ast.Expr(stmt.value.values[1])) else None
    return None


def _rewrite(sites: Sites, operator: str, stmt: ast.stmt, part: ast.expr, new: str, woven: list[weave.Patch]) -> None:
    m = sites.module
    sites.add(operator, stmt, m.edited(stmt, (m.start(part), m.end(part), new)), woven)


def _force_check(sites: Sites, operator: str, stmt: ast.stmt, test: ast.expr, value: bool) -> None:
    if isinstance(test, ast.GeneratorExp):  # it may share its parentheses with the call, so it cannot be wrapped
        sites.skip(operator, stmt)
        return
    sites.mark_forced(test, value)
    _rewrite(sites, operator, stmt, test, sites.forced(test, value), weave.force(sites.module, test, value))


def _zero_status(sites: Sites, project: Project, stmt: ast.stmt, status: ast.expr) -> bool:
    m = sites.module
    if idioms.is_failure(status) is False or isinstance(status, ast.GeneratorExp) or project.delegates(m, status):
        return False
    woven = weave.through(m, status, "unless", "0")
    _rewrite(sites, "refusal.abort", stmt, status, f"{sites.operand(status)} and 0", woven)
    return True


# Operator refusal.deny, revision 1.
# Skips "return False", also with a reason, in a function whose name says
# that it decides: valid…, verify…, allow…, can…, is… and their kin. Where the
# function would then deny anyway, False becomes True. A guarded "ok = False"
# counts too where ok is returned.
#
# Operator refusal.return, revision 1.
# Skips the return of an exception made here, or a guarded return of a
# list of reasons from a function that checks.
def _refuse_by_result(sites: Sites, project: Project, function: Function, stmt: ast.Return, value: ast.expr) -> bool:
    m = sites.module
    after = m.successor(stmt)
    verdict = _verdict(value)
    if is_constant(verdict, False) and decides(function) and len(body(function)) + m.is_guarded(stmt) > 1:
        if after is None or (isinstance(after, ast.Return) and _is_denial(after.value)):
            _rewrite(sites, "refusal.deny", stmt, verdict, "True", weave.either(m, verdict, "True"))
        else:
            sites.skip("refusal.deny", stmt)
    elif function in project.mains and _may_be_status(value):
        if not idioms.is_failure(value):
            return _zero_status(sites, project, stmt, value)
        if after is None or (isinstance(after, ast.Return) and after.value and idioms.is_failure(after.value)):
            _rewrite(sites, "refusal.abort", stmt, value, "0", weave.either(m, value, "0"))
        else:
            sites.skip("refusal.abort", stmt)
    elif m.is_guarded(stmt) and (_returns_exception(function, value) or _lists_reasons(function, value)):
        sites.skip("refusal.return", stmt)
    else:
        return False
    return True


def decides(function: Function) -> bool:
    """Whether a function's name says that its False is a refusal, as is_valid does."""
    name = function.name
    asks = CATALOG["refusal.questions"].begins(name) or CATALOG["refusal.deciders"].within(name)
    return asks and not CATALOG["refusal.inverted"].within(name)


def _verdict(value: ast.expr) -> ast.expr:
    return value.elts[0] if isinstance(value, ast.Tuple) and value.elts else value


def _is_denial(value: ast.expr | None) -> bool:
    return value is None or is_constant(value, None) or is_constant(_verdict(value), False)


def _may_be_status(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return integer(value) is not None
    return not is_text(value) and not isinstance(value, (ast.Tuple, ast.List, ast.Dict, ast.ListComp, ast.Lambda))


def _returns_exception(function: Function, value: ast.expr) -> bool:
    # If the return type or the name says that the function builds errors, its callers refuse and it does not.
    if idioms.names_exception(last_name(function.returns)) or CATALOG["refusal.inverted"].ends(function.name):
        return False
    return any(map(idioms.makes_exception, getattr(value, "elts", [value])))


def _lists_reasons(function: Function, value: ast.expr) -> bool:
    checks = CATALOG["refusal.deciders"].within(function.name) or idioms.holds_reasons(ast.Name(function.name))
    return checks and isinstance(value, ast.List) and any(map(is_text, value.elts))


def _clear_flag(sites: Sites, function: Function, stmt: ast.stmt) -> bool:
    m = sites.module
    if not (isinstance(stmt, ast.Assign) and is_constant(stmt.value, False) and decides(function)):
        return False
    name = dotted(stmt.targets[0])
    returned = any(r.value and dotted(_verdict(r.value)) == name for r in m.own(function, ast.Return))
    if not (returned and len(stmt.targets) == 1 and m.is_guarded(stmt) and m.is_bound(name, stmt)):
        return False
    sites.skip("refusal.deny", stmt)
    return True
