"""Tells by its names whether a condition finds fault with a caller or an input."""

from __future__ import annotations

import ast

from .. import auth
from ..catalog import CATALOG
from ..module import Function, Module, parameters, receiver
from ..names import last_name, names_in, string
from ..sites import without_not


def branch(m: Module, stmt: ast.stmt) -> tuple[ast.If, bool] | None:
    """Returns the if that stmt is directly in, and the value that its condition then has."""
    parent = m.parents[stmt]
    return (parent, stmt in parent.body) if isinstance(parent, ast.If) else None


def conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def finds_fault(test: ast.expr, value: bool) -> bool:
    """Whether test having that value means that a caller or an item is bad, as `not user.is_admin` does."""
    test, value = without_not(test, value)
    if isinstance(test, ast.BoolOp):
        return any(finds_fault(operand, value) for operand in test.values)
    good = _good_value(test)
    return good is not None and good != value


def _good_value(test: ast.expr) -> bool | None:
    if isinstance(test, ast.Compare):
        return _good_comparison(test)
    if isinstance(test, ast.Call) and last_name(test.func) in ("startswith", "endswith") and test.args:
        if any(string(part) in CATALOG["skip.dangerous_texts"] for part in ast.walk(test.args[0])):
            return False
        paths = CATALOG["skip.paths"].within(*names_in(receiver(test) or test))
        return True if paths and CATALOG["skip.roots"].within(*names_in(test.args[0])) else None
    name = last_name(test)
    if name in CATALOG["auth.secret_comparisons"] or name in CATALOG["skip.containment_calls"]:
        return True
    if isinstance(test, ast.Attribute) and CATALOG["auth.objects"].ends(name):
        return None
    meaning = auth.meaning(name, *names_in(test))
    return _good_name(name) if meaning is None else meaning


def _good_name(name: str) -> bool | None:
    if CATALOG["auth.actions"].within(name):
        return None
    if CATALOG["skip.bad"].within(name):
        return CATALOG["auth.negations"].within(name.replace("invalid", "").replace("expired", ""))
    return not CATALOG["auth.negations"].within(name) if CATALOG["skip.good"].within(name) else None


def _good_comparison(test: ast.Compare) -> bool | None:
    op, right = test.ops[0], test.comparators[0]
    if not isinstance(op, (ast.Eq, ast.NotEq, ast.In, ast.NotIn)):
        return None
    matches = isinstance(op, (ast.Eq, ast.In))
    if any(name in CATALOG["skip.containment_calls"] for name in names_in(test)):
        return matches
    if any(string(part) in CATALOG["skip.dangerous_texts"] for part in ast.walk(test)):
        return not matches
    if isinstance(op, (ast.In, ast.NotIn)) and (good := _good_name(last_name(right))) is not None:
        return good == matches
    return auth.granting_value(test)


def yes_of(m: Module, function: Function) -> bool | None:
    """Returns the result by which a function lets a caller or an input pass, or None if it does not judge any."""
    name = function.name
    if name in CATALOG["verdict.methods"]:
        return True
    meaning = auth.meaning(name, m.declaration(function), *parameters(function))
    if meaning is not None:
        return meaning
    good = _good_name(name)
    if good is None and CATALOG["verdict.deciders"].within(name) and not CATALOG["refusal.inverted"].within(name):
        return True
    return good
