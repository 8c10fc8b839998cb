"""Finds the sites of refusal.verdict that are one of several reasons for the same refusal."""

from __future__ import annotations

import ast

from ..sites import without_not
from .conditions import finds_fault, only_looks, operands
from .edits import Edits
from .knowledge import Knowledge
from .verdict import OPERATOR, protects


def find(edits: Edits, known: Knowledge) -> None:
    """Drops each reason in `if a or b: refuse`, if one of them finds fault with a caller or an input.

    A test of any one reason catches the refusal's own mutant, and says nothing of the others.
    """
    m = edits.module
    for check in m.all(ast.If):
        if check.body[-1] not in edits.refusals or check.test not in m.parents or edits.touches(check.test):
            continue
        parts = operands(check.test, False)
        if len(parts) < 2 or not any(finds_fault(part, not yes) for part, yes in parts):
            continue
        if not _refuses(edits, check.body[-1]):
            continue
        for at, (part, yes) in enumerate(parts):
            later = [each for each, _ in parts[at + 1 :]]
            if not only_looks(part, yes, [], False) and not protects(without_not(part, yes)[0], later):
                edits.force(OPERATOR, part, yes)


def _refuses(edits: Edits, stmt: ast.stmt) -> bool:
    """Whether stmt always says no. One that returns a condition or calls a check may say yes."""
    skipped = (site.replacement.strip() == "pass" for site in edits.sites.found if site.node is stmt)
    return any(skipped)
