"""Finds the results by which a function says no."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Function, Module, body
from ..names import integer, is_constant, last_name
from ..sites import without_not
from .conditions import branch, finds_fault, yes_of
from .edits import Edits
from .knowledge import Knowledge

OPERATOR = "refusal.verdict"


# Operator refusal.verdict, revision 1.
# Makes the condition that a deciding function returns say yes, or each operand
# that can say no alone. Such a function is named like has_permission, verify…
# or is_safe…, or returns hmac.compare_digest(…). Also skips its guarded None,
# -1 or DENY. In an if that admits a caller, each deciding operand says yes.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for function in m.functions():
        yes = yes_of(m, function)
        for stmt in m.own(function, ast.Return):
            value = stmt.value
            if stmt in edits.refusals or not value:
                continue
            if yes is None:
                if any(last_name(part) in CATALOG["auth.secret_comparisons"] for part, _ in operands(value, True)):
                    _say_yes(edits, stmt, value, True)
                elif _is_no(value) and (within := branch(m, stmt)) and finds_fault(within[0].test, within[1]):
                    _skip_no(edits, function, stmt)
            elif is_constant(value, not yes):
                if len(body(function)) > 1 or m.is_guarded(stmt):
                    edits.refusals.add(stmt)
                    edits.replace(OPERATOR, value, str(yes))
            elif yes and _is_no(value):
                _skip_no(edits, function, stmt)
            elif _is_condition(m, known, value):
                _say_yes(edits, stmt, value, yes)


def operands(value: ast.expr, yes: bool) -> list[tuple[ast.expr, bool]]:
    """Returns the parts of a condition that can each say no alone, with the value by which each says yes."""
    inner, inner_yes = without_not(value, yes)
    if inner is not value and isinstance(inner, ast.BoolOp):
        return operands(inner, inner_yes)
    if isinstance(value, ast.Call) and last_name(value.func) == "bool" and len(value.args) == 1:
        return operands(value.args[0], yes) if isinstance(value.args[0], ast.BoolOp) else [(value, yes)]
    if isinstance(value, ast.BoolOp) and isinstance(value.op, ast.And) == yes:
        return [part for operand in value.values for part in operands(operand, yes)]
    return [(value, yes)]


def _say_yes(edits: Edits, stmt: ast.Return, value: ast.expr, yes: bool) -> None:
    edits.refusals.add(stmt)
    parts = operands(value, yes)
    for at, (operand, passes) in enumerate(parts):
        if not isinstance(operand, ast.Constant) and not protects(operand, [o for o, _ in parts[at + 1 :]]):
            edits.force(OPERATOR, operand, passes)


def protects(operand: ast.expr, later: list[ast.expr]) -> bool:
    """Whether operand only keeps the later ones from failing, as `user` does in `user and user.is_staff`."""
    if isinstance(operand, ast.Compare) and is_constant(operand.comparators[0], None):
        operand = operand.left
    read = {
        ast.dump(n.value) for each in later for n in ast.walk(each) if isinstance(n, (ast.Attribute, ast.Subscript))
    }
    return ast.dump(operand) in read


def _is_condition(m: Module, known: Knowledge, value: ast.expr) -> bool:
    """Whether value is true or false, and decided here rather than in another function of the project."""
    if isinstance(value, ast.BoolOp):
        return any(_is_condition(m, known, each) or _is_question(last_name(each)) for each in value.values)
    if isinstance(value, ast.Compare) or (isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not)):
        return True
    if isinstance(value, ast.Call) and known.project.callees(m, value):
        return False
    return isinstance(value, (ast.Call, ast.Attribute)) and _is_question(last_name(value))


def _is_question(name: str) -> bool:
    listed = name in CATALOG["verdict.boolean_calls"] or name in CATALOG["auth.secret_comparisons"]
    return listed or CATALOG["auth.questions"].begins(name)


def _is_no(value: ast.expr) -> bool:
    denies = isinstance(value, (ast.Name, ast.Attribute)) and last_name(value) in CATALOG["verdict.denials"]
    return denies or is_constant(value, None) or is_constant(value, False) or integer(value) == -1


def _lacks_value(test: ast.expr) -> bool:
    """Whether test is `x is None`. Without that check, the code below could only fail on the None."""
    if not isinstance(test, ast.Compare) or not isinstance(test.left, ast.Name):
        return False
    return isinstance(test.ops[0], ast.Is) and is_constant(test.comparators[0], None)


def _skip_no(edits: Edits, function: Function, stmt: ast.Return) -> None:
    """Skips an early no, if the function can still say something else further down."""
    m = edits.module
    later = [r for r in m.own(function, ast.Return) if r.lineno > stmt.lineno and r.value and not _is_no(r.value)]
    after = m.successor(stmt)
    denies_anyway = not after or (isinstance(after, ast.Return) and after not in later)
    within = branch(m, stmt)
    if within and later and not denies_anyway and not _lacks_value(within[0].test):
        edits.skip(OPERATOR, stmt)
