"""Tells by its names whether a condition finds fault with a caller or an input."""

from __future__ import annotations

import ast

from .. import auth
from ..catalog import CATALOG, words
from ..module import Function, Module, parameters, receiver
from ..names import dotted, integer, is_constant, is_size, last_name, names_in, string
from ..sites import without_not
from .callers import standing


def branch(m: Module, stmt: ast.stmt) -> tuple[ast.If, bool] | None:
    """Returns the if that stmt is directly in, and the value that its condition then has."""
    parent = m.parents[stmt]
    return (parent, stmt in parent.body) if isinstance(parent, ast.If) else None


def conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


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


def only_looks(part: ast.expr, yes: bool, block: list[ast.stmt], alone: bool) -> bool:
    """Whether part only asks if a value is there or of the right type, so that forcing it could only crash."""
    part, yes = without_not(part, yes)
    if isinstance(part, ast.Compare) and is_constant(part.comparators[0], None):
        part = part.left
    elif isinstance(part, ast.Compare) and isinstance(part.left, ast.Call) and is_size(part.left):
        part = part.left.args[0] if integer(part.comparators[0]) == 0 else part
    elif isinstance(part, ast.Compare) and string(part.left) and isinstance(part.ops[0], (ast.In, ast.NotIn)):
        entry = last_name(part.comparators[0]), string(part.left)
        reads = (node for stmt in block for node in ast.walk(stmt) if isinstance(node, ast.Subscript))
        return any((last_name(read.value), last_name(read)) == entry for read in reads)
    if isinstance(part, ast.Name):
        return not alone or any(part.id in names_in(stmt) for stmt in block)
    return isinstance(part, ast.Constant) or last_name(part) in CATALOG["noise.type_tests"]


def finds_fault(test: ast.expr, value: bool) -> bool:
    """Whether test having that value means that a caller or an item is bad, as `not user.is_admin` does."""
    test, value = without_not(test, value)
    if isinstance(test, ast.BoolOp):
        return any(finds_fault(operand, value) for operand in test.values)
    good = _good_value(test)
    good = standing(test) if good is None else good
    return good is not None and good != value


def access_value(test: ast.expr) -> bool | None:
    """Returns the value by which a condition on a user, a role or a right lets the caller in, or None."""
    test, same = without_not(test.value if isinstance(test, ast.Await) else test, True)
    name = last_name(test)
    if isinstance(test, ast.BoolOp):
        good = next((each for each in map(access_value, test.values) if each is not None), None)
    elif isinstance(test, ast.Call) and name in ("bool", "any", "all") and test.args:
        good = access_value(getattr(test.args[0], "elt", test.args[0]))
    elif isinstance(test, ast.BinOp) and isinstance(test.op, ast.BitAnd):
        # As in user_groups & forum_groups.
        good = any(CATALOG[kind].within(*names_in(test)) for kind in ("auth.rights", "verdict.people")) or None
    elif (good := standing(test)) is None:
        if isinstance(test, ast.Compare):
            personal = any(CATALOG[kind].within(*names_in(test)) for kind in ("auth.rights", "verdict.people"))
            on_model = isinstance(test.left, ast.Attribute) and dotted(test.left)[:1].isupper()
            good = auth.granting_value(test) if personal and not on_model else None
        elif isinstance(test, (ast.Attribute, ast.Call)) and CATALOG["auth.questions"].begins(name):
            good = auth.meaning(name, *names_in(test))
    return None if good is None else good == same


def _good_value(test: ast.expr) -> bool | None:
    if isinstance(test, ast.Compare):
        return _good_comparison(test)
    if isinstance(test, ast.Call) and last_name(test.func) in ("startswith", "endswith") and test.args:
        if any(string(part) in CATALOG["skip.dangerous_texts"] for part in ast.walk(test.args[0])):
            return False
        paths = CATALOG["skip.paths"].within(*names_in(receiver(test) or test))
        return True if paths and CATALOG["skip.roots"].within(*names_in(test.args[0])) else None
    name = last_name(test)
    if name in CATALOG["skip.danger_tests"]:
        return False
    if isinstance(test, ast.Call) and name in ("match", "fullmatch", "search"):
        # A pattern's name says what it finds, as in INVALID_HEADER.search(value).
        return good_name(last_name(test.args[0] if last_name(receiver(test)) == "re" and test.args else receiver(test)))
    if name in CATALOG["auth.secret_comparisons"] or name in CATALOG["skip.containment_calls"]:
        return True
    if isinstance(test, ast.Attribute) and CATALOG["auth.objects"].ends(name):
        return None
    meaning = auth.meaning(name, *names_in(test))
    return good_name(name) if meaning is None else meaning


def good_name(name: str) -> bool | None:
    if CATALOG["auth.actions"].within(name):
        return None
    if CATALOG["skip.bad"].within(name):
        return CATALOG["auth.negations"].within(name.replace("invalid", "").replace("expired", ""))
    return not CATALOG["auth.negations"].within(name) if CATALOG["skip.good"].within(name) else None


def _good_comparison(test: ast.Compare) -> bool | None:
    op, right = test.ops[0], test.comparators[0]
    if not isinstance(op, (ast.Eq, ast.NotEq, ast.In, ast.NotIn)):
        exceeds = exceeds_limit(test)
        return None if exceeds is None else not exceeds
    matches = isinstance(op, (ast.Eq, ast.In))
    if any(name in CATALOG["skip.containment_calls"] for name in names_in(test)):
        return matches
    texts = [string(part) for part in ast.walk(test)]
    if any(text in CATALOG["skip.dangerous_texts"] for text in texts) or string(test.left) in ("\r", "\0"):
        return not matches
    if last_name(test.left) == "scheme" and "https" in texts and isinstance(op, (ast.In, ast.NotIn)):
        return matches
    if isinstance(op, (ast.In, ast.NotIn)) and (good := good_name(last_name(right))) is not None:
        return good == matches
    return auth.granting_value(test)


def is_limit(node: ast.expr) -> bool:
    """Whether node is a constant or a setting that is named like MAX_SIZE or self.max_depth."""
    name = last_name(node)
    fixed = isinstance(node, (ast.Attribute, ast.Subscript)) or (isinstance(node, ast.Name) and name.isupper())
    return (
        fixed and len(words(name)) > 1 and CATALOG["skip.limits"].within(name) and CATALOG["skip.measures"].within(name)
    )


def exceeds_limit(test: ast.Compare) -> bool | None:
    """Returns the result by which a comparison says that a value is over a limit, or None if it has no limit."""
    op, right = test.ops[0], test.comparators[0]
    if (
        len(test.ops) > 1
        or not isinstance(op, (ast.Gt, ast.GtE, ast.Lt, ast.LtE))
        or is_limit(test.left) == is_limit(right)
    ):
        return None
    if isinstance(test.left, ast.Constant) or isinstance(right, ast.Constant):
        return None  # it asks whether there is a limit
    return isinstance(op, (ast.Gt, ast.GtE)) == is_limit(right)


def yes_of(m: Module, function: Function) -> bool | None:
    """Returns the result by which a function lets a caller or an input pass, or None if it does not judge any."""
    name = function.name
    if name in CATALOG["verdict.methods"]:
        return True
    meaning = auth.meaning(name, m.declaration(function), *parameters(function))
    if meaning is not None:
        return meaning
    good = good_name(name)
    if good is None and _is_rule(m, function):
        return not CATALOG["verdict.bad_states"].within(name)
    if good is None and CATALOG["verdict.deciders"].within(name) and not CATALOG["refusal.inverted"].within(name):
        return True
    return good


def _is_rule(m: Module, function: Function) -> bool:
    """Whether a function asks a question about a user, in a file or a class of permissions."""
    asks = CATALOG["auth.questions"].begins(function.name) or last_name(function.returns) == "bool"
    places = m.name, m.declaration(function).rpartition(".")[0], *map(last_name, function.decorator_list)
    personal = any(CATALOG["verdict.people"].ends(name) for name in parameters(function))
    return asks and personal and CATALOG["verdict.homes"].within(*places)
