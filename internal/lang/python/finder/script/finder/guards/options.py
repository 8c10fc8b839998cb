"""Finds the sites of refusal.constraint that choose a library's safe mode: an option, a loader or a file's mode."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..names import integer, is_constant, last_name
from .constraint import OPERATOR, set_value
from .edits import Edits, imported, subject
from .knowledge import Knowledge

# The modes that keep a file or a folder to its owner, and the ones that open it to all.
_OPEN_MODES = {0o400: "0o444", 0o600: "0o666", 0o700: "0o777"}


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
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
        if unsafe := CATALOG["constraint.safe_calls"].paired(m.full_name(call.func)):
            package, _, name = unsafe.rpartition(".")
            if isinstance(call.func, ast.Attribute) and m.full_name(call.func.value) == package:
                name = f"{m.flat(call.func.value)}.{name}"
            elif package:
                name = imported(m, package, name)
            edits.replace(OPERATOR, call.func, name, subject(m, call))
