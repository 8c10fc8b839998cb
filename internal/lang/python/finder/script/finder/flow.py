"""Drops calls, assignments and results, and swaps the jumps of loops."""

from __future__ import annotations

import ast

from . import idioms, weave
from .catalog import CATALOG
from .module import LOOPS, Function, Module, affects_scope, call_of, receiver, targets
from .names import dotted, is_constant, last_name
from .sites import Sites
from .unimportant import controls_loop, is_endless, is_only_exit, is_unimportant

_ZEROS = {"bool": "False", "int": "0", "float": "0.0", "str": '""', "bytes": 'b""', "list": "[]", "dict": "{}"}


def find(sites: Sites) -> None:
    m = sites.module
    for stmt in m.all(ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Break, ast.Continue):
        function = m.function(stmt)
        if not function or stmt in sites.refusals or stmt in sites.skipped or is_unimportant(m, stmt):
            continue
        if isinstance(stmt, (ast.Break, ast.Continue)):
            _swap_jump(sites, stmt)
        elif isinstance(stmt, ast.Return):
            _zero(sites, function, stmt)
        elif affects_scope(stmt) or controls_loop(m, stmt):
            continue
        elif call := call_of(stmt):
            if _matters(m, stmt, call):
                sites.skip("flow.call", stmt)
        elif targets(stmt) and all(_has_value(m, function, stmt, target) for target in targets(stmt)):
            sites.skip("flow.assign", stmt)


# Operator flow.call, revision 1.
# Drops a call whose result nobody keeps. Left out: logging, warnings, print,
# metrics, locks, sleep, close and their kin.
def _matters(m: Module, stmt: ast.stmt, call: ast.Call) -> bool:
    if last_name(call.func) in CATALOG["flow.cleanups"] or CATALOG["logging.loggers"].ends(last_name(receiver(call))):
        return False
    status = idioms.exit_status(m, stmt)
    return not (status and idioms.is_failure(status) is False and m.successor(stmt) is None)


# Operator flow.assign, revision 1.
# Drops an assignment to an item, an attribute or a variable that has a value
# already. The first assignments in __init__ stay.
def _has_value(m: Module, function: Function, stmt: ast.stmt, target: ast.expr) -> bool:
    """Whether target already has a value before stmt. If not, dropping stmt would only raise a NameError."""
    if isinstance(target, (ast.Tuple, ast.List)):
        return all(_has_value(m, function, stmt, part) for part in target.elts)
    if isinstance(target, ast.Name):
        shared = [name for d in m.own(function, ast.Global) for name in d.names]
        shared += [name for d in m.own(function, ast.Nonlocal) for name in d.names]
        value = getattr(stmt, "value", None)
        if isinstance(value, ast.Call) and last_name(value) == "cast":
            return False
        return target.id in shared or m.is_bound(target.id, stmt)
    if function.name in ("__init__", "__post_init__") and isinstance(target, ast.Attribute):
        block, at = function.body, m.start(stmt)
        earlier = (t for s in block if m.end(s) < at for t in targets(s))
        return dotted(target.value) != "self" or dotted(target) in map(dotted, earlier)
    return not isinstance(target, ast.Starred)


# Operator flow.branch, revision 1.
# Swaps break and continue. Left out: a continue that ends its loop's body,
# and a way out of "while True".
def _swap_jump(sites: Sites, stmt: ast.Break | ast.Continue) -> None:
    m = sites.module
    loop = next((p for child, p in m.ancestry(stmt) if isinstance(p, LOOPS) and child in p.body), None)
    if isinstance(stmt, ast.Continue):
        other, worth = "break", m.successor(stmt) is not loop
    else:
        other, worth = "continue", not (loop and is_endless(loop)) and not is_only_exit(m, [stmt])
    if loop and worth:
        # If the loop's next iteration comes right after this break, skipping the break is the same as continue.
        woven = weave.skip(m, stmt) if m.successor(stmt) is loop else weave.jump(m, stmt, other)
        sites.add("flow.branch", stmt, other, woven)


# Operator flow.zero, revision 1.
# Returns None in place of a result, which is not evaluated; or False, 0 or
# an empty value, where the function is declared to return such a type.
def _zero(sites: Sites, function: Function, stmt: ast.Return) -> None:
    m, value = sites.module, stmt.value
    if not value or affects_scope(value) or dotted(value) == "NotImplemented" or sites.is_forced(value, False):
        return
    declared = function.returns.value if isinstance(function.returns, ast.Subscript) else function.returns
    if is_constant(declared, None) or _is_zero(value):
        return
    zero = _ZEROS.get(last_name(declared).lower(), "None")
    if is_constant(value, True) or isinstance(value, ast.Compare):
        zero = "False"
    when = ""
    if isinstance(value, ast.Name) and m.is_bound(value.id, value) and zero in ("None", "False"):
        when = f"{value.id} is not {zero}"
    sites.replace("flow.zero", value, zero, when)


def _is_zero(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return not node.value
    return getattr(node, "elts", None) == [] or getattr(node, "keys", None) == []
