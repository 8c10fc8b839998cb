"""Finds the sites of refusal.constraint that choose a library's safe mode: an option, a loader or a file's mode."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Module
from ..names import integer, is_constant, last_name
from .constraint import OPERATOR, set_value
from .edits import Edits, imported, subject
from .knowledge import Knowledge

# The modes that keep a file or a folder to its owner, and the ones that open it to all.
_OPEN_MODES = {0o400: "0o444", 0o600: "0o666", 0o700: "0o777"}


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for stmt in m.all(ast.Assign):
        name = last_name(stmt.targets[0]).lower()
        for safe, names in ((True, "constraint.safe_when_true"), (False, "constraint.safe_when_false")):
            listed = name in CATALOG[names] or (safe and name in CATALOG["constraint.safe_settings"])
            local = isinstance(stmt.targets[0], ast.Name) and m.function(stmt)
            if listed and not local and is_constant(stmt.value, safe):
                edits.replace(OPERATOR, stmt.value, str(not safe), subject(m, stmt))
    for call in m.all(ast.Call):
        for keyword in call.keywords:
            if keyword.arg in CATALOG["constraint.safe_when_true"] and is_constant(keyword.value, True):
                set_value(edits, keyword.value, "False", subject(m, call))
            elif keyword.arg in CATALOG["constraint.safe_when_false"] and is_constant(keyword.value, False):
                set_value(edits, keyword.value, "True", subject(m, call))
        if last_name(call.func) in CATALOG["constraint.mode_calls"]:
            for value in (*call.args, *(keyword.value for keyword in call.keywords)):
                if (mode := _OPEN_MODES.get(integer(value) or 0)) and m.code(value).startswith("0o"):
                    set_value(edits, value, mode, subject(m, call))
        if m.full_name(call.func) in CATALOG["constraint.token_decoders"]:
            _trust_token(edits, call)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "fullmatch" and _is_checked(m, call):
            edits.replace(OPERATOR, call.func, f"{edits.sites.primary(call.func.value)}.match", subject(m, call))
        if unsafe := CATALOG["constraint.safe_calls"].paired(m.full_name(call.func)):
            package, _, name = unsafe.rpartition(".")
            if isinstance(call.func, ast.Attribute) and m.full_name(call.func.value) == package:
                name = f"{m.flat(call.func.value)}.{name}"
            elif package:
                name = imported(m, package, name)
            edits.replace(OPERATOR, call.func, name, subject(m, call))


def _is_checked(m: Module, call: ast.Call) -> bool:
    """Whether only the success of a match is used."""
    return m.is_tested(call) or isinstance(m.parents[call], ast.Compare)


def _trust_token(edits: Edits, call: ast.Call) -> None:
    """Makes jwt.decode(token, key, …) take a token whatever its signature."""
    m = edits.module
    keyed = len(call.args) + len(call.keywords) > 1
    if keyed and len(call.args) < 4 and all(k.arg not in (None, "options", "verify") for k in call.keywords):
        last = m.tokens(m.start(call), m.end(call))[-2]
        added = ("" if last.text == "," else ", ") + 'options={"verify_signature": False}'
        edits.replace(OPERATOR, call, m.edited(call, (last.end, last.end, added)), subject(m, call))
