"""Makes the read-only fields of DRF writable.

Such a field must also become optional. Otherwise every request that leaves it out would fail, and any test would
catch the mutant.
"""

from __future__ import annotations

import ast

from .. import weave
from ..module import targets
from ..names import dotted, string
from .edits import Edits, removal

_OPERATOR = "refusal.constraint"


def open_option(edits: Edits, value: ast.expr, context: str) -> None:
    """Turns read_only=True, or that entry of extra_kwargs, into required=False."""
    m = edits.module
    parent = m.parents[value]
    if isinstance(parent, ast.Dict):
        others, optional = list(map(string, parent.keys)), '"required": False'
    else:
        others, optional = [k.arg or "" for k in getattr(m.parents[parent], "keywords", [])], "required=False"
    if edit := removal(m, value, "" if "required" in others else optional):
        edits.add(_OPERATOR, value, *edit, context)


def open_listed(edits: Edits, item: ast.expr, context: str) -> None:
    """Drops an entry of read_only_fields, and makes that field optional in extra_kwargs."""
    m = edits.module
    stmt, meta, edit = m.statement(item), m.scope(item), removal(m, item)
    if not edit:
        return
    extras = [each for each in m.own(meta, ast.Assign) if "extra_kwargs" in map(dotted, targets(each))]
    # Where the class inherits extra_kwargs, or sets it further down, this edit cannot add to it.
    if not isinstance(meta, ast.ClassDef) or meta.bases or any(each.lineno > stmt.lineno for each in extras):
        edits.add(_OPERATOR, item, *edit, context)
        return
    new, woven, (start, end) = edit
    rules = f'{{{"**extra_kwargs, " * bool(extras)}{m.flat(item)}: {{"required": False}}}}'
    new += f"{m.text[end : m.end(stmt)]}; extra_kwargs = {rules}"
    woven.append(weave.insert(m.end(stmt), f"; {weave.FIRE} and locals().update(extra_kwargs={rules})"))
    edits.add(_OPERATOR, item, new, woven, (start, m.end(stmt)), context)
