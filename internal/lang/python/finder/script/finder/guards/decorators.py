"""Recognises the decorators that guard a function, and says how to take one's refusal away."""

from __future__ import annotations

import ast
from typing import NamedTuple

from .. import auth
from ..catalog import CATALOG
from ..module import FUNCTIONS, Module, parameters, receiver, targets
from ..names import dotted, last_name
from ..project import Definition
from . import lenient
from .knowledge import Knowledge, nested, passes_on, shares_value


class Decorator(NamedTuple):
    """Says how a decorator loses its refusal. If both fields are empty, it can simply go."""

    # The helper from lenient.py, for one of the project's that also passes a value to its function.
    helper: str = ""
    # The same decorator with optional=True, for a library's that does so.
    optional: str = ""


def guarding(m: Module, known: Knowledge, node: ast.expr, by_words: bool = False) -> Decorator | None:
    """Returns a Decorator if node is one that can refuse, or a call that makes one.

    With by_words, a name from outside the project counts if its words say that it guards.
    """
    name = node.func if isinstance(node, ast.Call) else node
    found = known.declared(m, name)
    if _limits_rate(m, known, node) or (found and _limits_rate(found[0], known, found[1])):
        return Decorator()
    if found and isinstance(found[1], FUNCTIONS):
        outer = Definition(found[0], found[1])
        for wrapper in nested(outer):
            home = wrapper.module
            calls = [call for call in home.own(wrapper.node, ast.Call) if passes_on(home, call)]
            direct = home.function(wrapper.node) is outer.node
            if calls and not (direct and isinstance(node, ast.Call)) and known.refuses(wrapper):
                return Decorator(_helper(wrapper, calls[-1]))
        # It may be built from a framework's guard, as `return user_passes_test(…)(view)` is.
        inner = [call for call in ast.walk(outer.node) if isinstance(call, ast.Call)]
        return Decorator() if by_words and any(_is_listed(call.func) for call in inner) else None
    if found and isinstance(found[1], ast.Call) and _is_listed(found[1].func):
        return Decorator()
    if _is_listed(name) and not getattr(node, "args", []) and _can_be_optional(m, known, node):
        keywords = getattr(node, "keywords", [])
        if any(k.arg in ("optional", None) for k in keywords):
            return None
        given = [f"{k.arg}={m.flat(k.value)}" for k in keywords]
        return Decorator(optional=f"{m.flat(name)}({', '.join([*given, 'optional=True'])})")
    return Decorator() if _is_listed(name) or (by_words and auth.is_guard(last_name(name))) else None


def _can_be_optional(m: Module, known: Knowledge, node: ast.expr) -> bool:
    """Whether node is a library's decorator that loads the caller for the view, and takes optional=True."""
    name = node.func if isinstance(node, ast.Call) else node
    made = known.declared(m, name.value) if isinstance(name, ast.Attribute) else None
    maker = made[1] if made else node
    return isinstance(maker, ast.Call) and last_name(maker) in CATALOG["attachment.optional"]


def _limits_rate(m: Module, known: Knowledge, node: ast.AST) -> bool:
    """Whether node is like limiter.limit("3/minute"). The method's name alone could be a query's."""
    owner = receiver(node) if isinstance(node, ast.Call) else None
    if not owner or last_name(node) not in CATALOG["attachment.limit_methods"]:
        return False
    made = known.declared(m, owner)
    return CATALOG["attachment.limiters"].within(last_name(owner), last_name(made[1]) if made else "")


def _is_listed(name: ast.expr) -> bool:
    return bool(dotted(name)) and any(
        last_name(name) in names for names in (CATALOG["attachment.decorators"], CATALOG["attachment.factories"])
    )


def _helper(wrapper: Definition, call: ast.Call) -> str:
    m, function = wrapper
    own = parameters(function)
    added = [at for at, arg in enumerate(call.args) if not isinstance(arg, ast.Starred) and dotted(arg) not in own]
    names = [k.arg for k in call.keywords if k.arg and k.arg not in own]
    stored = [target for stmt in m.own(function, ast.Assign) for target in targets(stmt)]
    names += [last_name(t) for t in stored if isinstance(t, ast.Subscript) and dotted(t.value) in own]
    if not (added or names or shares_value(wrapper)):
        return ""
    awaited = isinstance(function, ast.AsyncFunctionDef)
    return lenient.decorator(awaited, min(added, default=0), len(added), sorted(set(names)))
