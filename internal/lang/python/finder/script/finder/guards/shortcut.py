"""Finds the early yes that bypasses a refusal."""

from __future__ import annotations

import ast

from .. import idioms
from ..catalog import CATALOG
from ..module import LOOPS, Function, Module, call_of, parameters
from ..names import is_constant, last_name
from ..sites import without_not
from .admission import checks_caller
from .conditions import branch, yes_of
from .content import tests_content
from .edits import Edits
from .hooks import is_hook, passes_on
from .knowledge import Knowledge

_NOT_EARLY = (*LOOPS, ast.ExceptHandler)


# Operator refusal.shortcut, revision 1.
# Takes out an early yes in a check, a hook or a decorator's wrapper that
# refuses further down: "return True", a bare return, or a call of the next
# handler. Any return for a caller who is already in the session counts too,
# as does, in any function, a True or an unchanged input for a value's content.
# If no test notices, then none takes that way round the refusal.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for function in m.functions():
        refusals = [stmt for stmt in m.own(function, ast.stmt) if stmt in edits.refusals]
        for stmt in m.own(function, ast.Return):
            within, after = branch(m, stmt), m.successor(stmt)
            if not within or not after or any(isinstance(parent, _NOT_EARLY) for _, parent in m.ancestry(stmt)):
                continue
            remembered = _is_remembered(within[0].test, within[1])
            if not edits.refusals.isdisjoint(m.place(stmt)[0]) or not (remembered or refusals):
                continue
            # Where a plain refusal is all that follows, this is the function's only yes, and bypasses nothing.
            bypasses = any(each.lineno >= after.lineno and _depends(m, function, each) for each in refusals)
            if remembered:
                later = (check.test for check in m.own(function, ast.If) if check.lineno >= after.lineno)
                bypasses = bypasses or any(checks_caller(m, test, True) for test in later)
            if not bypasses or not (remembered or _says_yes(m, function, stmt) or _accepts(m, function, stmt, *within)):
                continue
            if any(passes_on(m, call) for call in map(call_of, m.place(stmt)[0][:-1]) if call):
                edits.force("refusal.shortcut", within[0].test, not within[1])  # or it would pass the request on twice
            else:
                edits.skip("refusal.shortcut", stmt)


def _is_remembered(test: ast.expr, value: bool) -> bool:
    """Whether test having that value means that the caller got in earlier, as `"user" in session` does."""
    test, value = without_not(test, value)
    if isinstance(test, ast.BoolOp):
        return any(_is_remembered(each, value) for each in test.values)
    if isinstance(test, ast.Compare):
        op, right = test.ops[0], test.comparators[0]
        if isinstance(op, (ast.In, ast.NotIn)):
            return value == isinstance(op, ast.In) and last_name(right) in CATALOG["shortcut.sessions"]
        negative = isinstance(op, (ast.IsNot, ast.NotEq)) != (is_constant(right, None) or is_constant(right, False))
        return _is_remembered(test.left, value != negative)
    if isinstance(test, ast.Call) and isinstance(test.func, ast.Attribute) and test.func.attr == "get":
        # SQLAlchemy's session.get(Model, key) looks a row up.
        looks_up = len(test.args) > 1 and last_name(test.args[0])[:1].isupper()
        return value and not looks_up and last_name(test.func.value) in CATALOG["shortcut.sessions"]
    if isinstance(test, ast.Subscript):
        return value and last_name(test.value) in CATALOG["shortcut.sessions"]
    return value and last_name(test) in CATALOG["shortcut.logged_in"]


def _depends(m: Module, function: Function, refusal: ast.stmt) -> bool:
    """Whether a statement refuses some inputs, and not all that reach it."""
    if m.is_guarded(refusal):
        return True
    if isinstance(refusal, ast.Return):
        return not isinstance(refusal.value, (ast.Constant, ast.Tuple)) and yes_of(m, function) is not None
    return not isinstance(refusal, ast.Raise) and not idioms.rejects(refusal)


def _accepts(m: Module, function: Function, stmt: ast.Return, check: ast.If, value: bool) -> bool:
    """Whether stmt returns True, or a parameter as it came, because of what an input holds."""
    given = isinstance(stmt.value, ast.Name) and stmt.value.id in parameters(function)
    yes = given or (is_constant(stmt.value, True) and yes_of(m, function) is None)
    return yes and len(m.place(stmt)[0]) == 1 and tests_content(m, check.test, value)


def _says_yes(m: Module, function: Function, stmt: ast.Return) -> bool:
    yes = yes_of(m, function)
    if call := call_of(stmt):
        return passes_on(m, call)
    if stmt.value and not is_constant(stmt.value, None):
        return yes is not None and is_constant(stmt.value, yes)
    checks = CATALOG["auth.checks"].within(function.name) and not any(
        r.value and not is_constant(r.value, None) for r in m.own(function, ast.Return)
    )
    return checks or is_hook(m, function)
