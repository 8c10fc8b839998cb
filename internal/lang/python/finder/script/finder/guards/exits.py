"""Finds the guards that are known by their shape alone: a branch that gives up on an input for what it holds."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import LOOPS, Module, call_of, targets
from ..names import is_constant, last_name, string
from ..sites import without_not
from ..unimportant import is_endless, is_unimportant, only_logs
from .conditions import finds_fault, only_looks, operands, yes_of
from .content import tests_content
from .edits import Edits
from .knowledge import Knowledge
from .skip import changes_nothing
from .verdict import OPERATOR, is_nothing, protects

# A longer branch does work of its own.
_MAX_STEPS = 4


def find(edits: Edits, known: Knowledge) -> None:
    """Makes each reason for giving up say yes, in the ifs that no other refusal's mutant gets past."""
    m = edits.module
    for check in m.all(ast.If):
        if not _is_open(edits, check):
            continue
        sides = ((True, check.body, check.orelse), (False, check.orelse or _implied_else(m, check), check.body))
        for value, block, other in sides:
            if block and edits.refusals.isdisjoint(block) and _gives_up(edits, check, value, block, other):
                last = block[-1]
                _admit(edits, OPERATOR if getattr(last, "value", None) else "refusal.skip", check.test, value, other)
                break
    for choice in m.all(ast.IfExp):
        returned = isinstance(m.parents[choice], ast.Return) and not edits.touches(choice.test)
        if returned and is_constant(choice.orelse, None) and not is_unimportant(m, choice):
            _admit(edits, OPERATOR, choice.test, False, [m.statement(choice)])


def _is_open(edits: Edits, check: ast.If) -> bool:
    m = edits.module
    function = m.function(check)
    # A comparison's False and a lookup's None are their ordinary results.
    if not function or (function.name.endswith("__") and function.name not in ("__call__", "__init__")):
        return False
    if check.test not in m.parents or check in edits.decided or edits.touches(check.test):
        return False
    return edits.refusals.isdisjoint(check.body[-1:] + check.orelse[-1:]) and not is_unimportant(m, check.test)


def _implied_else(m: Module, check: ast.If) -> list[ast.stmt]:
    """Returns the last statement of `if ok: return result` and `return None`, unless that ends a row of such ifs."""
    block, at = m.place(check)
    rest = block[at + 1 :]
    if not rest or not all(_returns_nothing(each) or only_logs(m, each) for each in rest):
        return []
    ways = [each for each in block if isinstance(each, ast.If) and _returns_result(each.body[-1])]
    return rest if ways == [check] else []


def _returns_result(stmt: ast.stmt) -> bool:
    return isinstance(stmt, ast.Return) and not _returns_nothing(stmt)


def _returns_nothing(stmt: ast.stmt) -> bool:
    return isinstance(stmt, ast.Return) and (not stmt.value or is_nothing(stmt.value))


def _gives_up(edits: Edits, check: ast.If, value: bool, block: list[ast.stmt], other: list[ast.stmt]) -> bool:
    """Whether block, which runs if check's condition has that value, does no work while the other way does."""
    m, last = edits.module, block[-1]
    leaves = isinstance(last, (ast.Return, ast.Continue, ast.Break))
    if len(block) > _MAX_STEPS or finds_fault(check.test, not value):
        return False
    if value and _picks_case(m, check):
        return False
    if other:
        # Among several branches that each do their part, none is the way in.
        chooses = (isinstance(other[0], ast.If) and not leaves) if value else _is_elif(m, check)
        if chooses or all(only_logs(m, each) or _returns_nothing(each) or _complains(each) for each in other):
            return False
    elif not leaves or not _work_follows(edits, check, last):
        return False
    if any(map(_complains, block)) and (leaves or len(block) == 1):
        return True
    if not leaves or not all(only_logs(m, each) for each in block[:-1]):
        return False
    if isinstance(last, ast.Break):
        loop = next(parent for _, parent in m.ancestry(last) if isinstance(parent, LOOPS))
        return not is_endless(loop) and not _ends_search(check.test, value)
    function = m.function(check)
    # In is_forbidden, False is the yes.
    return not _returns_result(last) and not (function and yes_of(m, function) is False)


def _picks_case(m: Module, check: ast.If) -> bool:
    """Whether check is one of `if kind == "a": … elif kind == "b": …`."""
    test = check.test
    chained = _is_elif(m, check) or any(isinstance(each, ast.If) for each in check.orelse[:1])
    return (
        chained
        and isinstance(test, ast.Compare)
        and isinstance(test.ops[0], ast.Eq)
        and bool(string(test.comparators[0]))
    )


def _ends_search(test: ast.expr, value: bool) -> bool:
    """Whether a break under that condition means that the loop has found what it looks for."""
    test, value = without_not(test, value)
    if not isinstance(test, ast.Compare):
        return value or not isinstance(test, ast.Call)
    return isinstance(test.ops[0], (ast.Eq, ast.In) if value else (ast.NotEq, ast.NotIn))


def _is_elif(m: Module, check: ast.If) -> bool:
    return getattr(m.parents[check], "orelse", None) == [check]


def _work_follows(edits: Edits, check: ast.If, jump: ast.stmt) -> bool:
    """Whether an input that does not take the jump gets further than a refusal or another empty result."""
    m = edits.module
    after = m.successor(check)
    if not after or changes_nothing(m, jump):
        return False
    while only_logs(m, after) and (following := m.successor(after)):
        after = following
    return not isinstance(after, ast.Raise) and after not in edits.sites.refusals and not _returns_nothing(after)


def _complains(stmt: ast.stmt) -> bool:
    """Whether stmt reports, sends or records a failure, by the name of what it calls, passes or sets."""
    value = getattr(stmt, "value", None)
    if is_constant(value, None) or is_constant(value, False):
        return False
    call = call_of(ast.Expr(value)) if value else None
    parts = [*targets(stmt), *([call.func, *call.args] if call else [])]
    return CATALOG["skip.complaints"].within(*map(last_name, parts))


def _admit(edits: Edits, operator: str, test: ast.expr, bad: bool, work: list[ast.stmt]) -> None:
    m = edits.module
    parts = operands(test, not bad)
    for at, (part, yes) in enumerate(parts):
        inner, present = without_not(part, not yes)
        reports = present and _holds_failure(m, inner)
        judges = tests_content(m, part, not yes) and not only_looks(part, yes, work, True)
        if reports or (judges and not protects(inner, [each for each, _ in parts[at + 1 :]])):
            edits.force(operator, part, yes)


def _holds_failure(m: Module, node: ast.expr) -> bool:
    """Whether node is the variable of `error = check(message)`."""
    if not isinstance(node, ast.Name) or not CATALOG["skip.complaints"].within(node.id):
        return False
    return any(isinstance(value, ast.Call) for value in m.values(node))
