"""Recognises the decorators that guard a function, and says how to take one's refusal away."""

from __future__ import annotations

import ast
from typing import NamedTuple

from ..catalog import CATALOG
from ..module import FUNCTIONS, Module, parameters, receiver, targets
from ..names import dotted, last_name
from ..project import Definition
from . import lenient
from .callers import names_guard
from .hooks import passes_on
from .knowledge import Knowledge, nested, shares_value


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
    # Flask-HTTPAuth's @auth.verify_password registers a check, and guards nothing.
    registers = isinstance(node, ast.Attribute) and node.attr.startswith("verify")
    named = by_words and names_guard(last_name(name)) and not registers
    if outer := _definition(m, known, node):
        # It may be built from a framework's guard, as `return user_passes_test(…)(view)` is.
        built = any(isinstance(call, ast.Call) and _is_listed(call.func) for call in ast.walk(outer.node))
        for wrapper in nested(outer):
            home = wrapper.module
            calls = [call for call in home.own(wrapper.node, ast.Call) if _calls_view(outer, home, call)]
            direct = home.function(wrapper.node) is outer.node and not outer.is_method
            applies = not (direct and isinstance(node, ast.Call)) or _takes_options(outer)
            if calls and applies and (built or named or _is_listed(name) or known.refuses(wrapper)):
                return Decorator(_helper(wrapper, calls[-1]))
        if not outer.is_method:
            return Decorator() if by_words and built else None
    if found and isinstance(found[1], ast.Call) and _is_listed(found[1].func):
        return Decorator()
    if _is_listed(name) and not getattr(node, "args", []) and _can_be_optional(m, known, node):
        keywords = getattr(node, "keywords", [])
        if any(k.arg in ("optional", None) for k in keywords):
            return None
        given = [f"{k.arg}={m.flat(k.value)}" for k in keywords]
        return Decorator(optional=f"{m.flat(name)}({', '.join([*given, 'optional=True'])})")
    return Decorator() if _is_listed(name) or named else None


def _definition(m: Module, known: Knowledge, node: ast.expr) -> Definition | None:
    """Returns the project's code for a decorator: a function, a method, or the __call__ of a class or an object."""
    name = node.func if isinstance(node, ast.Call) else node
    found = known.declared(m, name)
    if found and isinstance(found[1], FUNCTIONS):
        return Definition(found[0], found[1])
    maker = known.declared(found[0], found[1].func) if found and isinstance(found[1], ast.Call) else None
    if maker and isinstance(maker[1], FUNCTIONS):  # as in admin_only = requires("admin")
        return Definition(maker[0], maker[1]) if name is node else None
    called = [*known.call_methods(m, name), *known.call_methods(m, node)]
    return called[0] if called else known.method_named(name)


def _calls_view(outer: Definition, m: Module, call: ast.Call) -> bool:
    """Whether call is of the function that outer decorates. A method is given that after its self."""
    return passes_on(m, call) or (outer.is_method and dotted(call.func) in parameters(outer.node)[1:2])


def _takes_options(outer: Definition) -> bool:
    """Whether a decorator can be written both @guard and @guard(…), since its function is optional."""
    args = outer.node.args
    return len(args.defaults) == len(args.args) > 0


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
