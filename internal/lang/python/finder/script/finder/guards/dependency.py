"""Finds the sites of refusal.attachment that are dependencies of FastAPI."""

from __future__ import annotations

import ast
from typing import Iterator

from .. import weave
from ..catalog import CATALOG, words
from ..module import FUNCTIONS, Function, Module, parameters
from ..names import dotted, index, last_name
from ..project import Definition
from . import lenient
from .attachment import OPERATOR
from .callers import names_guard
from .edits import Edits, defaults, imported, subject
from .knowledge import Knowledge, nested, shares_value

_NOTHING = "lambda: None"


def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    seen: set[ast.AST] = set()
    for function in m.functions():
        read = {node.id for stmt in function.body for node in ast.walk(stmt) if isinstance(node, ast.Name)}
        for arg, default in defaults(function.args):
            parts = [*(m.inside(arg.annotation, arg) if arg.annotation else []), *filter(None, [default])]
            for part in parts:
                if isinstance(part, ast.Call) and _dependency(part):
                    seen.add(part)
                    _detach(edits, known, part, arg.arg in read, function.name)
            if arg.annotation and not default:
                _detach_alias(edits, known, arg.annotation, arg.arg in read, function.name)
    for call in m.all(ast.Call):
        if call not in seen and _dependency(call):
            _detach(edits, known, call, not isinstance(m.parents[call], ast.List), subject(m, call))
        elif m.full_name(call.func).startswith("fastapi.") and last_name(call) in CATALOG["attachment.schemes"]:
            _tolerate(edits, call)


def _dependency(node: ast.AST) -> ast.expr | None:
    """Returns the x of Depends(x)."""
    if isinstance(node, ast.Call) and last_name(node.func) in CATALOG["attachment.dependencies"] and node.args:
        return None if isinstance(node.args[0], (ast.Starred, ast.Lambda)) else node.args[0]
    return None


def _detach(edits: Edits, known: Knowledge, call: ast.Call, used: bool, context: str) -> None:
    m = edits.module
    guard = call.args[0]
    if not used and not _shares_value(m, known, guard):
        if _can_refuse(m, known, guard):
            edits.replace(OPERATOR, guard, _NOTHING, context)
    elif stand_in := _stand_in(m, known, guard):
        helper, before, after = stand_in
        form, woven = m.edited(call, (m.start(guard), m.end(guard), "{}")), weave.wrap(m, guard, before, after)
        if isinstance(m.parents[call], ast.Tuple):
            # typing caches Annotated[…] by equality, and would hand this one out for the original, or the reverse.
            form += ", object()"
            woven.append(weave.insert(m.end(call), ", object()"))
        new, span = lenient.edit(m, call, helper, m.flat(guard), form)
        edits.add(OPERATOR, call, new, woven, span, context)


def _detach_alias(edits: Edits, known: Knowledge, alias: ast.expr, used: bool, context: str) -> None:
    """Detaches the dependency of one parameter whose type is an alias such as CurrentUser."""
    m = edits.module
    for home, depends in _aliased(m, known, alias):
        guard, maker = depends.args[0], imported(m, "fastapi", "Depends")
        opening = f"{imported(m, 'typing_extensions', 'Annotated')}[object, {maker}("
        # The edit writes a plain Depends(…), so it must lose no scopes, settings or other metadata.
        plain = len(depends.args) == 1 and not depends.keywords and len(getattr(home.parents[depends], "elts", [])) == 2
        if not used and not _shares_value(home, known, guard):
            if _can_refuse(home, known, guard):
                edits.replace(OPERATOR, alias, f"{opening}{_NOTHING})]", context)
        elif plain and (stand_in := _stand_in(home, known, guard)):
            original, closing = ".__metadata__[0].dependency", "), object()]"
            helper, before, after = stand_in
            new, span = lenient.edit(m, alias, helper, m.flat(alias) + original, opening + "{}" + closing)
            woven = weave.wrap(m, alias, opening + before, original + after + closing)
            edits.add(OPERATOR, alias, new, woven, span, context)


def _shares_value(m: Module, known: Knowledge, guard: ast.expr) -> bool:
    d = _function(m, known, guard)
    return bool(d and shares_value(d))


def _stand_in(m: Module, known: Knowledge, guard: ast.expr) -> tuple[str, str, str] | None:
    """Returns the helper that drops a dependency's refusal, and what the woven form puts around the dependency."""
    d = _refusing_function(m, known, guard)
    if not d and not _is_made_by_library(m, known, guard):
        foreign = not _function(m, known, guard) and _is_foreign_guard(m, known, guard)
        return (lenient.any_dependency(), f"(_naysay.any_dependency({weave.ID}, ", "))") if foreign else None
    awaited, result = (isinstance(d.node, ast.AsyncFunctionDef), _result(d)) if d else (True, "")
    name = "AsyncDependency" if awaited else "Dependency"
    return lenient.dependency(awaited, result), f"(_naysay.{name}({weave.ID}, ", f", {result!r}))"


def _aliased(m: Module, known: Knowledge, alias: ast.expr) -> Iterator[tuple[Module, ast.Call]]:
    """Yields each Depends(…) in the type that an alias stands for."""
    found = known.declared(m, alias) if dotted(alias) else None
    if found and isinstance(found[1], ast.Subscript) and last_name(found[1].value) == "Annotated":
        yield from ((found[0], part) for part in getattr(index(found[1]), "elts", []) if _dependency(part))


def _function(m: Module, known: Knowledge, guard: ast.expr, depth: int = 0) -> Definition | None:
    """Returns the function of the project that FastAPI calls for a dependency."""
    found = known.declared(m, guard.func if isinstance(guard, ast.Call) else guard)
    if not found or depth > 3:
        method = None if found else known.method_named(guard.func if isinstance(guard, ast.Call) else guard)
        return next(nested(method), None) if method and isinstance(guard, ast.Call) else method
    home, node = found
    if isinstance(node, FUNCTIONS):
        d = Definition(home, node)
        return next(nested(d), None) if isinstance(guard, ast.Call) else d
    if isinstance(node, ast.ClassDef) and isinstance(guard, ast.Call):
        return next((d for d in known.methods(home, node) if d.node.name == "__call__"), None)
    return _function(home, known, node, depth + 1) if isinstance(node, ast.expr) else None


def _refusing_function(m: Module, known: Knowledge, guard: ast.expr) -> Definition | None:
    """Returns the dependency's function if it refuses by itself, and a stand-in can call it."""
    d = _function(m, known, guard)
    decorators = set(map(last_name, d.node.decorator_list)) - {"staticmethod", "classmethod"} if d else None
    plain = d and not decorators and not d.module.own(d.node, ast.Yield, ast.YieldFrom)
    return d if d and plain and known.refuses(d) else None


def _is_made_by_library(m: Module, known: Knowledge, guard: ast.expr) -> bool:
    """Whether guard is an async function that a library makes, such as fastapi_users.current_user()."""
    found = known.declared(m, guard)
    made = [found[1]] if found else m.values(guard) if isinstance(guard, ast.Name) else [guard]
    return any(isinstance(each, ast.Call) and last_name(each) in CATALOG["attachment.async_makers"] for each in made)


def _is_foreign_guard(m: Module, known: Knowledge, guard: ast.expr) -> bool:
    """Whether guard is a function from outside the project that is named like current_user or require_scope."""
    name = last_name(guard)
    loads = "current" in words(name) and CATALOG["verdict.people"].ends(name) and "optional" not in words(name)
    return not known.declared(m, guard) and not name[:1].isupper() and (loads or names_guard(name))


def _can_refuse(m: Module, known: Knowledge, guard: ast.expr, depth: int = 0) -> bool:
    d = _function(m, known, guard)
    if not d:
        found = known.declared(m, guard)
        names = [last_name(guard), last_name(found[1]) if found else ""]
        return any(names_guard(name) or CATALOG["attachment.guard_words"].within(name) for name in names)
    inner = _own_dependencies(d.module, known, d.node) if depth < 4 else []
    return known.refuses(d) or any(_can_refuse(home, known, each, depth + 1) for home, each in inner)


def _own_dependencies(m: Module, known: Knowledge, function: Function) -> list[tuple[Module, ast.expr]]:
    direct = [(m, guard) for node in ast.walk(function.args) if (guard := _dependency(node))]
    aliases = [arg.annotation for arg, _ in defaults(function.args) if arg.annotation]
    return direct + [(home, depends.args[0]) for alias in aliases for home, depends in _aliased(m, known, alias)]


def _result(d: Definition) -> str:
    """Returns the parameter that a dependency returns once it has checked it, or ""."""
    returned = {dotted(stmt.value) for stmt in d.module.own(d.node, ast.Return) if stmt.value}
    return next((name for name in parameters(d.node) if {name} == returned), "")


def _tolerate(edits: Edits, scheme: ast.Call) -> None:
    """Makes a security scheme give None, and not 401, when the credential is missing."""
    m = edits.module
    if all(k.arg and k.arg != "auto_error" for k in scheme.keywords):
        before = m.tokens(m.start(scheme), m.end(scheme))[-2]
        added = "auto_error=False" if before.text in ("(", ",") else ", auto_error=False"
        edits.replace(OPERATOR, scheme, m.edited(scheme, (before.end, before.end, added)), subject(m, scheme))
