"""Recognises the functions that run before a handler, and the call by which they pass a request on."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import Function, Module, parameters
from ..names import dotted, last_name


def is_hook(m: Module, function: Function) -> bool:
    """Whether a function runs before a handler: as a hook, a middleware or the wrapper that a decorator makes."""
    return (
        function.name in CATALOG["attachment.hook_methods"]
        or any(last_name(each) in CATALOG["attachment.hooks"] for each in function.decorator_list)
        or any(passes_on(m, call) for call in m.own(function, ast.Call))
    )


def passes_on(m: Module, call: ast.Call) -> bool:
    """Whether call hands the request to the next handler, or to the function that a decorator wraps."""
    if last_name(call.func) in CATALOG["attachment.next_handlers"] or dotted(call.func) == "self.app":
        return True
    function = m.function(call)
    outer = m.function(function) if function else None
    # The wrapped function may be wrapped once more, as in login_required(view)(request).
    called = call.func.args[0] if isinstance(call.func, ast.Call) and call.func.args else call.func
    return bool(outer and dotted(called) in parameters(outer)[:1])
