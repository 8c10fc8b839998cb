"""Finds the sites of refusal.scope that are in SQL strings."""

from __future__ import annotations

import ast
import re

from ..names import string
from .callers import is_owner
from .edits import Edits, either
from .knowledge import Knowledge
from .scope import OPERATOR

_QUERY = re.compile(r"\b(?:where|and)\s", re.IGNORECASE)
_STATEMENT = re.compile(
    r"\b(?:select\b.*\bfrom|update\b.*\bset|delete\s+from)\b|^\s*(?:where|and)\b", re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"(?<![\w.\\])(?:\w+\.)?(\w+)\s*=\s*(?:\?\d*|%s|%\(\w+\)s|[:$@]\w+|\{[\w.]+\})")


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for text in (*m.all(ast.Constant), *m.all(ast.JoinedStr)):
        if not isinstance(m.parents[text], ast.Expr):
            _widen_sql(edits, text)


def _widen_sql(edits: Edits, text: ast.expr) -> None:
    m = edits.module
    whole = "".join(map(string, ast.walk(text)))
    if "=" not in whole or not _STATEMENT.search(whole):
        return
    start, code = m.start(text), m.code(text)
    where = _QUERY.search(code)
    for match in _CONDITION.finditer(code, where.end()) if where else ():
        if is_owner(match[1]):
            span, new = (start + match.start(), start + match.end()), f"({match[0]} OR 1 = 1)"
            edited = m.edited(text, (*span, new))
            if isinstance(text, ast.Constant):
                edited = ascii(ast.literal_eval(f"({edited})"))
            edits.add(OPERATOR, text, new, either(m, text, edited), span)
