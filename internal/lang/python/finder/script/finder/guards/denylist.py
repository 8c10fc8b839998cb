"""Finds the sites of refusal.skip that are entries of a list of what to refuse or to leave out."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Module, targets
from ..names import last_name, string
from .conditions import good_name
from .edits import Edits
from .knowledge import Knowledge

# A longer list is data, such as reserved words, and nobody would test each entry.
_MAX_ENTRIES = 8


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    lists: list[ast.List | ast.Tuple | ast.Set] = [*m.all(ast.List), *m.all(ast.Tuple), *m.all(ast.Set)]
    for items in lists:
        name = _name(m, items)
        # Without its only entry, {"a"} would be a dict.
        if not name or (isinstance(items, ast.Set) and len(items.elts) == 1):
            continue
        denies = good_name(name) is False and len(items.elts) <= _MAX_ENTRIES
        strips = CATALOG["sanitiser.header_lists"].within(name) or CATALOG["skip.omissions"].within(name)
        for item in filter(string, items.elts):
            text = string(item)
            secret = text.lower() in CATALOG["skip.credentials"] or CATALOG["sanitiser.private_fields"].ends(text)
            if denies or (strips and secret):
                edits.drop("refusal.skip", item, name)


def _name(m: Module, items: ast.expr) -> str:
    """Returns the variable or the keyword that a list is given to, also through frozenset(…)."""
    parent = m.parents[items]
    if isinstance(parent, ast.Call) and last_name(parent.func) in ("frozenset", "set", "tuple"):
        parent = m.parents[parent]
    if isinstance(parent, ast.keyword):
        return parent.arg or ""
    return last_name(next(iter(targets(parent)), None))
