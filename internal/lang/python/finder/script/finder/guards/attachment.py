"""Finds the guards that are attached to a view, a route or an application. dependency.py has FastAPI's."""

from __future__ import annotations

import ast

from .. import auth, weave
from ..catalog import CATALOG
from ..module import FUNCTIONS, Module, call_of, targets
from ..names import dotted, last_name, string
from ..project import Definition
from . import lenient
from .decorators import Decorator, guarding
from .edits import Edits, subject
from .hooks import passes_on
from .knowledge import Knowledge, nested, shares_value

OPERATOR = "refusal.attachment"


# Operator refusal.attachment, revision 1.
# Detaches a guard: a decorator, a wrapper around a view, a mixin, an entry of
# permission_classes or MIDDLEWARE, a middleware, a hook, or a Depends(…). A
# function of the project is a guard if it can refuse. Where the guard's value
# is used, only its refusal goes.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for function in m.functions():
        d = Definition(m, function)
        for decorator in function.decorator_list:
            # A hook that also loads the user is left to the sites inside it, since any test would miss the user.
            hook = last_name(decorator) in CATALOG["attachment.hooks"] and known.refuses(d) and not shares_value(d)
            _undecorate(edits, known, decorator, hook)
    for view in m.all(ast.ClassDef):
        for decorator in view.decorator_list:
            _undecorate(edits, known, decorator, False)
        for base in view.bases[:-1]:
            if _is_guard_class(m, known, base):
                edits.drop(OPERATOR, base, view.name)
    for call in m.all(ast.Call):
        _unwrap(edits, known, call)
    lists: list[ast.List | ast.Tuple] = [*m.all(ast.List), *m.all(ast.Tuple)]
    for items in lists:
        for item in items.elts if isinstance(items.ctx, ast.Load) else ():
            _unlist(edits, known, items, item)
    for stmt in m.all(ast.Expr):
        if (installed := call_of(stmt)) and _installs_guard(m, known, installed):
            edits.skip(OPERATOR, stmt, dotted(installed.func).partition(".")[0] or m.name)


def _undecorate(edits: Edits, known: Knowledge, decorator: ast.expr, hook: bool) -> None:
    m = edits.module
    at, name = m.text.rindex("@", 0, m.start(decorator)), last_name(decorator)
    # The entries of @permission_classes([…]) are dropped one by one.
    if m.text[at + 1 : m.start(decorator)].strip() or name in CATALOG["attachment.lists"]:
        return
    inner = decorator
    if isinstance(decorator, ast.Call) and name == "method_decorator" and decorator.args:
        inner = decorator.args[0]
    guard = guarding(m, known, inner, by_words=True)
    context = subject(m, decorator)
    if guard and _soften(edits, guard, inner, context):
        return
    if guard or hook:
        woven = weave.wrap(m, decorator, f"_naysay.decorator(None if {weave.FIRE} else ", ")")
        edits.add(OPERATOR, decorator, "", woven, (at, m.end(decorator)), context)


def _soften(edits: Edits, guard: Decorator, node: ast.expr, context: str) -> bool:
    """Drops only the refusal of a decorator whose value is used. Returns whether it is one."""
    m = edits.module
    if not guard.helper and not guard.optional:
        return False
    new, span = lenient.edit(m, node, guard.helper, m.flat(node)) if guard.helper else (guard.optional, None)
    chosen = guard.optional or lenient.inline(guard.helper, m.flat(node), one_line=True)
    woven = weave.wrap(m, node, f"_naysay.decorator({chosen} if {weave.FIRE} else ", ")")
    edits.add(OPERATOR, node, new, woven, span, context)
    return True


def _unwrap(edits: Edits, known: Knowledge, call: ast.Call) -> None:
    """Turns login_required(view) into view."""
    m = edits.module
    if len(call.args) != 1 or not isinstance(call.args[0], (ast.Name, ast.Attribute, ast.Call)):
        return
    parent = m.parents[call]
    makes_decorator = call in getattr(parent, "decorator_list", []) or (
        isinstance(parent, ast.Call) and call is parent.func and not passes_on(m, parent)
    )
    if makes_decorator or (dotted(call.func) and not _takes_view(m, known, call.func)):
        return
    guard = guarding(m, known, call.func)
    if guard and not _soften(edits, guard, call.func, subject(m, call)):
        edits.replace(OPERATOR, call, m.code(call.args[0]), subject(m, call))


def _takes_view(m: Module, known: Knowledge, name: ast.expr) -> bool:
    """Whether name is a decorator itself, and not a function that makes one."""
    found = known.declared(m, name)
    if found and isinstance(found[1], FUNCTIONS):
        inner = list(nested(Definition(found[0], found[1])))
        return all(d.module.function(d.node) is found[1] for d in inner)
    return last_name(name) not in CATALOG["attachment.factories"]


def _unlist(edits: Edits, known: Knowledge, items: ast.expr, item: ast.expr) -> None:
    m = edits.module
    name = _list_name(m, items)
    if isinstance(item, ast.Starred):
        return
    if name in CATALOG["attachment.lists"]:
        if _class_name(item) not in CATALOG["attachment.open_permissions"]:
            edits.drop(OPERATOR, item, m.declaration(item) or name)
    elif name in CATALOG["attachment.middleware_lists"]:
        inner = item.args[0] if isinstance(item, ast.Call) and item.args else item
        if _is_guard_class(m, known, inner):
            edits.drop(OPERATOR, item, name)
    elif ("decorator" in name.lower() or isinstance(m.parents[items], ast.Call)) and not string(item):
        guard = guarding(m, known, item)
        if guard and not _soften(edits, guard, item, subject(m, item)):
            edits.drop(OPERATOR, item, subject(m, item))


def _list_name(m: Module, items: ast.expr) -> str:
    """Returns the variable, the keyword, the key or the function that a list is given to."""
    parent = m.parents[items]
    if isinstance(parent, ast.keyword):
        return parent.arg or ""
    if isinstance(parent, ast.Dict) and items in parent.values:
        return string(parent.keys[parent.values.index(items)])
    if isinstance(parent, ast.Call):
        return last_name(parent.func)
    if isinstance(parent, ast.Return):
        return getattr(m.function(parent), "name", "")
    return last_name(next(iter(targets(parent)), None))


def _class_name(node: ast.AST) -> str:
    """Returns the name of a class, which Django's settings give as a string."""
    return string(node).rpartition(".")[2] or last_name(node)


def _is_guard_class(m: Module, known: Knowledge, node: ast.expr) -> bool:
    """Whether node names a mixin or a middleware that can refuse a request."""
    for _, ancestor in known.lineage(m, node):
        name = _class_name(ancestor)
        if name in CATALOG["attachment.classes"] or (name.endswith(("Mixin", "Middleware")) and auth.is_guard(name)):
            return True
    entries = [d for d in known.methods(m, node) if d.node.name in CATALOG["attachment.hook_methods"]]
    found = known.declared(m, node)
    if found and isinstance(found[1], FUNCTIONS):
        function = Definition(found[0], found[1])
        entries = [function, *nested(function)]
    return any(known.refuses(d, request=True) for d in entries) and not any(map(shares_value, entries))


def _installs_guard(m: Module, known: Knowledge, call: ast.Call) -> bool:
    name = last_name(call.func)
    if name in CATALOG["attachment.hooks"] or name in CATALOG["attachment.installers"]:
        return bool(call.args) and _is_guard_class(m, known, call.args[0])
    if name == "init_app" and isinstance(call.func, ast.Attribute):
        found = known.declared(m, call.func.value)
        name = last_name(found[1]) if found else ""
    return name in CATALOG["attachment.extensions"]
