"""Finds the sites of refusal.verdict that are kept in a variable, as in `allow = False`."""

from __future__ import annotations

import ast

from ..catalog import CATALOG, words
from ..module import Module
from ..names import dotted, is_constant
from .conditions import access_value, good_name, yes_of
from .edits import Edits
from .knowledge import Knowledge
from .verdict import OPERATOR, asks_about_access, is_boolean, is_condition, say_yes


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for step in m.all(ast.AugAssign):
        if isinstance(step.op, ast.BitAnd) and _is_result_of_check(m, step.target):
            edits.replace(OPERATOR, step.value, "True")
    for stmt in m.all(ast.Assign):
        flag = stmt.targets[0]
        if stmt in edits.refusals or not isinstance(flag, ast.Name) or not m.function(stmt):
            continue
        if _is_result_of_check(m, flag) and isinstance(stmt.value, (ast.BoolOp, ast.Compare, ast.UnaryOp)):
            say_yes(edits, stmt.value, True)
            continue
        if (good := access_value(stmt.value)) is not None and is_boolean(m, known, stmt.value):
            if _is_read_later(m, flag) and not _only_guards_refusal(edits, flag):
                say_yes(edits, stmt.value, good)
            continue
        yes = True if CATALOG["verdict.flags"].ends(flag.id) else good_name(flag.id)
        # In allow_empty and unsafe_chars, the word describes something else.
        if yes is None or not _is_verdict(words(flag.id)[-1]) or not _is_read_later(m, flag):
            continue
        yes = yes and not CATALOG["auth.negations"].within(flag.id)
        if is_constant(stmt.value, not yes):
            edits.replace(OPERATOR, stmt.value, str(yes))
        elif is_condition(m, known, stmt.value) and not _only_guards_refusal(edits, flag):
            say_yes(edits, stmt.value, yes)


def _is_result_of_check(m: Module, flag: ast.expr) -> bool:
    """Whether flag is a variable that a function such as can_edit(user) returns."""
    function = m.function(flag)
    if not function or not asks_about_access(function) or not yes_of(m, function):
        return False
    return isinstance(flag, ast.Name) and any(dotted(r.value or r) == flag.id for r in m.own(function, ast.Return))


def _is_verdict(word: str) -> bool:
    return word in CATALOG["verdict.flags"] or good_name(word) is not None


def _reads(m: Module, flag: ast.Name) -> list[ast.Name]:
    names = m.own(m.scope(flag), ast.Name)
    return [n for n in names if n.id == flag.id and isinstance(n.ctx, ast.Load) and n.lineno > flag.lineno]


def _is_read_later(m: Module, flag: ast.Name) -> bool:
    return any(m.is_tested(read) or isinstance(m.parents[read], (ast.Return, ast.BoolOp)) for read in _reads(m, flag))


def _only_guards_refusal(edits: Edits, flag: ast.Name) -> bool:
    """Whether the flag only leads to a refusal, whose own mutant then does what saying yes would."""
    uses = map(edits.module.statement, _reads(edits.module, flag))
    return all(isinstance(use, ast.If) and use.body[-1] in edits.refusals for use in uses)
