"""Edits that only a test with two of something can catch."""

from __future__ import annotations

import ast

from . import weave
from .catalog import CATALOG
from .module import Module, affects_scope, receiver
from .names import dotted, index, is_size, last_name, same
from .sites import Sites
from .unimportant import in_loop_test, is_unimportant


def find(sites: Sites) -> None:
    m = sites.module
    for loop in m.all(ast.For):
        if not isinstance(loop.body[-1], (ast.Break, ast.Return, ast.Raise)) or _continues(loop):
            _first(sites, loop.iter)
    for clause in m.all(ast.comprehension):
        consumer = m.parents[m.parents[clause]]
        if not clause.is_async and not (
            isinstance(consumer, ast.Call) and last_name(consumer) == "next" and not clause.ifs
        ):
            _first(sites, clause.iter)
    for call in m.all(ast.Call):
        searches = dotted(call.func) in ("any", "all") and call.args and not m.is_defined(dotted(call.func))
        if searches and not isinstance(call.args[0], (ast.GeneratorExp, ast.ListComp, ast.Starred)):
            _first(sites, call.args[0])
    for node in m.all(ast.Compare):
        if len(node.ops) == 1 and not is_unimportant(m, node) and not in_loop_test(m, node):
            _pass_duplicate(sites, node)
    _shorten_keys(sites)


def _continues(loop: ast.For) -> bool:
    return any(isinstance(node, ast.Continue) for node in ast.walk(loop))


# Operator cardinality.first, revision 1.
# Examines only the first element, in a for loop, a comprehension, any or all.
# Left out: sets, whose first element is random.
def _first(sites: Sites, items: ast.expr) -> None:
    m = sites.module
    single = isinstance(items, (ast.List, ast.Tuple)) and len(items.elts) < 2
    if single or not m.function(m.statement(items)) or _is_set(m, items) or is_unimportant(m, items):
        return
    code = m.code(items)
    bare = isinstance(items, (ast.Tuple, ast.NamedExpr, ast.Yield, ast.YieldFrom))
    new = f'__import__("itertools").islice({f"({code})" if bare else code}, 1)'
    sites.add("cardinality.first", items, new, weave.through(m, items, "first"))


def _is_set(m: Module, node: ast.expr, follow: bool = True) -> bool:
    if isinstance(node, ast.Name) and follow:
        return any(_is_set(m, value, False) for value in m.values(node))
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, (ast.Sub, ast.BitAnd, ast.BitOr, ast.BitXor))
    if isinstance(node, ast.Call):
        return last_name(node) in ("set", "frozenset", "union", "intersection", "difference")
    return isinstance(node, (ast.Set, ast.SetComp))


# Operator cardinality.duplicate, revision 1.
# Lets a duplicate check pass: "x in seen" before x is added to seen, or
# len(set(xs)) against len(xs).
def _pass_duplicate(sites: Sites, node: ast.Compare) -> None:
    m = sites.module
    op, left, right = node.ops[0], node.left, node.comparators[0]
    if isinstance(op, (ast.In, ast.NotIn)):
        if _is_inserted_later(m, node, left, right):
            sites.force("cardinality.duplicate", node, isinstance(op, ast.NotIn))
    elif is_size(left) and is_size(right) and _counts_set(m, left) != _counts_set(m, right):
        sites.force("cardinality.duplicate", node, isinstance(op, (ast.Eq, ast.LtE, ast.GtE)))


def _counts_set(m: Module, size: ast.expr) -> bool:
    return isinstance(size, ast.Call) and _is_set(m, size.args[0])


def _is_inserted_later(m: Module, node: ast.Compare, item: ast.expr, holder: ast.expr) -> bool:
    scope, after = m.scope(node), m.end(node)
    if not dotted(holder):
        return False
    for call in m.own(scope, ast.Call):
        adds = last_name(call.func) in ("add", "append") and dotted(receiver(call) or call) == dotted(holder)
        if adds and call.args and m.start(call) > after and same(call.args[0], item):
            return True
    for entry in m.own(scope, ast.Subscript):
        stores = isinstance(entry.ctx, ast.Store) and dotted(entry.value) == dotted(holder)
        if stores and m.start(entry) > after and same(index(entry), item) and not _is_read_back(m, node, entry):
            return True
    return False


def _is_read_back(m: Module, node: ast.Compare, entry: ast.Subscript) -> bool:
    """Whether the function reads the entry back.

    Then the lookup fills a cache or a default, and is no check for duplicates.
    """
    reads = (n for n in m.own(m.scope(node), ast.Subscript) if isinstance(n.ctx, ast.Load))
    return any(same(n, entry) and not is_unimportant(m, n) for n in reads)


# Operator cardinality.key, revision 1.
# Takes one part out of a composite key, a tuple, wherever its function uses
# that key.
def _shorten_keys(sites: Sites) -> None:
    """Blanks each part of each tuple that is used as a key.

    If a function writes the key in several places, one mutant blanks the part in all of them: otherwise the keys
    would simply never match.
    """
    m = sites.module
    groups: dict[tuple[ast.AST, str, int], list[ast.Tuple]] = {}
    for key in m.all(ast.Tuple):
        plain = not any(isinstance(part, (ast.Starred, ast.Slice)) for part in key.elts) and not affects_scope(key)
        composite = plain and len(key.elts) > 1 and isinstance(key.ctx, ast.Load)
        if composite and m.function(key) and (holder := _holder(m, key)) and not is_unimportant(m, key):
            groups.setdefault((m.scope(key), holder, len(key.elts)), []).append(key)
    for (_, _, length), keys in groups.items():
        keys.sort(key=m.start)
        if any(m.end(a) > m.start(b) for a, b in zip(keys, keys[1:])):
            continue
        for at in range(length):
            if not all(isinstance(key.elts[at], ast.Constant) for key in keys):
                _blank(sites, keys, [key.elts[at] for key in keys])


def _blank(sites: Sites, keys: list[ast.Tuple], parts: list[ast.expr]) -> None:
    m = sites.module
    start, end = m.start(parts[0]), m.end(parts[-1])
    new = m.spliced(start, end, *((m.start(part), m.end(part), "None") for part in parts))
    patches = [patch for part in parts for patch in weave.either(m, part, "None")]
    sites.add("cardinality.key", keys[0], new, patches, (start, end))


def _holder(m: Module, key: ast.expr) -> str:
    """Returns the name of the dict or set in which the expression is used as a key, or "" if it is no key."""
    parent = m.parents[key]
    if type(parent).__name__ == "Index":
        parent = m.parents[parent]
    if isinstance(parent, ast.Subscript) and index(parent) is key:
        name = last_name(parent.value)
        typed = name in ("dict", "tuple") or (name[:1].isupper() and not name.isupper())
        return "" if typed else dotted(parent.value)
    if isinstance(parent, ast.Compare) and key is parent.left and isinstance(parent.ops[0], (ast.In, ast.NotIn)):
        return dotted(parent.comparators[0])
    if (
        isinstance(parent, ast.Call)
        and parent.args[:1] == [key]
        and last_name(parent.func) in CATALOG["cardinality.keyed_methods"]
    ):
        return dotted(receiver(parent) or parent)
    function = m.function(key)
    if isinstance(parent, ast.Return) and function and CATALOG["cardinality.keys"].ends(function.name):
        return function.name
    if isinstance(parent, ast.Assign) and isinstance(key, ast.Tuple) and isinstance(parent.targets[0], ast.Name):
        name = parent.targets[0].id
        uses = (n for n in m.own(m.scope(key), ast.Name) if n.id == name and isinstance(n.ctx, ast.Load))
        return next(filter(None, (_holder(m, use) for use in uses)), "")
    return ""
