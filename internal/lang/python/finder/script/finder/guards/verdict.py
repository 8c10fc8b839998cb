"""Finds the results by which a function says no."""

from __future__ import annotations

import ast

from .. import auth
from ..catalog import CATALOG
from ..module import Function, Module, body, parameters
from ..names import integer, is_constant, last_name, string
from ..refusal import decides
from ..sites import without_not
from .conditions import access_value, branch, finds_fault, operands, yes_of
from .edits import Edits
from .forms import is_suspect
from .knowledge import Knowledge

OPERATOR = "refusal.verdict"


# Operator refusal.verdict, revision 1.
# Makes the condition that a deciding function returns say yes, or each operand
# that can say no alone. Such a function is named like has_permission, verify…
# or is_safe…, or returns hmac.compare_digest(…). Also skips the None, -1, DENY
# or empty result for a bad input, and sets a flag such as "allow". In an if
# that admits a caller or a safe value, each deciding operand says yes, as does
# each of several reasons to refuse one. Any function or lambda decides if it
# returns a condition on a user's state, role or rights.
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
                    edits.refusals.add(stmt)
                    say_yes(edits, value, True)
                elif (
                    is_nothing(value)
                    and (within := branch(m, stmt))
                    and _finds_bad_input(*within)
                    or _is_failed_result(value)
                ):
                    _skip_no(edits, function, stmt)
                elif (good := access_value(value)) is not None and is_boolean(m, known, value):
                    edits.refusals.add(stmt)
                    say_yes(edits, value, good)
            elif is_constant(value, not yes):
                if len(body(function)) > 1 or m.is_guarded(stmt):
                    edits.refusals.add(stmt)
                    edits.replace(OPERATOR, value, str(yes))
            elif yes and is_constant(value, None) and _is_last_no(m, function, stmt):
                edits.refusals.add(stmt)
                edits.replace(OPERATOR, value, "True")
            elif yes and (_is_no(value) or _is_failed_result(value)):
                _skip_no(edits, function, stmt)
            elif (
                is_condition(m, known, value) or _asks_lookup(m, known, function, value) or _is_answer(function, value)
            ):
                edits.refusals.add(stmt)
                say_yes(edits, value, yes)
    for short in m.all(ast.Lambda):
        good = access_value(short.body)
        if good is not None and is_boolean(m, known, short.body) and getattr(m.parents[short], "arg", "") != "key":
            say_yes(edits, short.body, good)


def say_yes(edits: Edits, value: ast.expr, yes: bool) -> None:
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


def is_condition(m: Module, known: Knowledge, value: ast.expr) -> bool:
    """Whether value is true or false, and decided here rather than in another function of the project."""
    if isinstance(value, ast.BoolOp):
        return any(is_condition(m, known, each) or _is_question(last_name(each)) for each in value.values)
    if isinstance(value, ast.Compare) or (isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.Not)):
        return True
    if isinstance(value, ast.Call) and known.project.callees(m, value):
        return False
    return isinstance(value, (ast.Call, ast.Attribute)) and _is_question(last_name(value))


def is_boolean(m: Module, known: Knowledge, value: ast.expr) -> bool:
    """Whether a value that is about access is true or false. `user.is_staff and name or ""` chooses a value."""
    if isinstance(value, ast.BoolOp):
        return is_boolean(m, known, value.values[-1]) or access_value(value.values[-1]) is not None
    return is_condition(m, known, value) or (isinstance(value, ast.Attribute) and access_value(value) is not None)


def _is_last_no(m: Module, function: Function, stmt: ast.Return) -> bool:
    """Whether stmt ends a function such as has_role, whose callers only ask whether its result is true."""
    asks = CATALOG["auth.questions"].begins(function.name) and auth.meaning(function.name)
    return bool(asks) and not m.successor(stmt) and len(m.own(function, ast.Return)) > 1


def asks_about_access(function: Function) -> bool:
    """Whether a function is named like a question, and takes a user or names a right."""
    personal = any(CATALOG["verdict.people"].ends(name) for name in parameters(function))
    return CATALOG["auth.questions"].begins(function.name) and (personal or auth.meaning(function.name) is not None)


def _is_answer(function: Function, value: ast.expr) -> bool:
    """Whether value answers such a question: by a flag, or by asking a shared function for one permission."""
    last = value.values[-1] if isinstance(value, ast.BoolOp) else value
    names_right = isinstance(last, ast.Call) and any(map(string, last.args))
    return asks_about_access(function) and (names_right or isinstance(last, ast.Attribute))


def _is_failed_result(value: ast.expr) -> bool:
    """Whether value is like Result(allowed=False, …) or {"success": False, …}."""
    fields = [(k.arg, k.value) for k in value.keywords] if isinstance(value, ast.Call) else []
    if isinstance(value, ast.Dict):
        fields = list(zip(map(string, value.keys), value.values))
    return any(name in CATALOG["verdict.fields"] and is_constant(given, False) for name, given in fields)


def _asks_lookup(m: Module, known: Knowledge, function: Function, value: ast.expr) -> bool:
    """Whether value asks the project a question that has no verdict inside, or asks it for a framework's permission."""
    if not isinstance(value, ast.Call) or not _is_question(last_name(value)) or last_name(value) == function.name:
        return False
    callees = known.project.callees(m, value)
    return function.name in CATALOG["verdict.methods"] or all(
        yes_of(*d) is None and not decides(d.node) for d in callees
    )


def _finds_bad_input(check: ast.If, value: bool) -> bool:
    """Whether a condition finds fault with an input, or that it does not have the form of a pattern."""
    test, matched = without_not(check.test, value)
    return (
        finds_fault(test, matched)
        or is_suspect(test, matched)
        or (isinstance(test, ast.Call) and not matched and last_name(test) in ("match", "fullmatch"))
    )


def _is_question(name: str) -> bool:
    listed = name in CATALOG["verdict.boolean_calls"] or name in CATALOG["auth.secret_comparisons"]
    return listed or CATALOG["auth.questions"].begins(name)


def _is_no(value: ast.expr) -> bool:
    denies = isinstance(value, (ast.Name, ast.Attribute)) and last_name(value) in CATALOG["verdict.denials"]
    return denies or is_constant(value, None) or is_constant(value, False) or integer(value) == -1


def is_nothing(value: ast.expr) -> bool:
    """Whether value is a no, or an empty result: "", 0, [], {}, set(), Django's rows.none(), or a tuple of such."""
    if isinstance(value, (ast.Tuple, ast.List)):
        return all(map(is_nothing, value.elts))
    if isinstance(value, ast.Call):
        return not value.args and not value.keywords and last_name(value) in ("none", "set", "list", "dict", "tuple")
    empty = (isinstance(value, ast.Constant) and not value.value) or (isinstance(value, ast.Dict) and not value.keys)
    return empty or _is_no(value)


def _lacks_value(test: ast.expr) -> bool:
    """Whether test is `x is None`. Without that check, the code below could only fail on the None."""
    if not isinstance(test, ast.Compare) or not isinstance(test.left, ast.Name):
        return False
    return isinstance(test.ops[0], ast.Is) and is_constant(test.comparators[0], None)


def _skip_no(edits: Edits, function: Function, stmt: ast.Return) -> None:
    """Skips an early no, if the function can still say something else further down."""
    m = edits.module
    later = [r for r in m.own(function, ast.Return) if r.lineno > stmt.lineno and r.value and not is_nothing(r.value)]
    after = m.successor(stmt)
    denies_anyway = not after or (isinstance(after, ast.Return) and after not in later)
    within = branch(m, stmt)
    if within and later and not denies_anyway and not _lacks_value(within[0].test):
        edits.skip(OPERATOR, stmt)
