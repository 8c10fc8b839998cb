"""Recognises code that is not worth mutating: logging, and places where an edit could only hang a loop."""

from __future__ import annotations

import ast

from .catalog import CATALOG
from .module import Module, call_of, receiver, targets
from .names import dotted, is_constant, last_name


def is_logging(m: Module, call: ast.Call) -> bool:
    name, full = last_name(call.func), m.full_name(call.func)
    if full in CATALOG["logging.printers"]:
        return True
    owner = last_name(receiver(call))
    if CATALOG["logging.loggers"].ends(owner) and (CATALOG["logging.levels"].begins(name) or name == "isEnabledFor"):
        return True
    return (
        CATALOG["logging.metrics"].ends(owner)
        or name.lstrip("_") in CATALOG["logging.functions"]
        and not full.startswith(("math", "numpy"))
    )


def only_logs(m: Module, stmt: ast.stmt) -> bool:
    if isinstance(stmt, ast.If):
        return all(only_logs(m, inner) for inner in stmt.body + stmt.orelse)
    if isinstance(stmt, (ast.For, ast.AsyncFor)):
        return all(only_logs(m, inner) for inner in stmt.body) and not isinstance(stmt.body[0], ast.Pass)
    if isinstance(stmt, ast.AugAssign):
        return CATALOG["logging.metrics"].ends(last_name(getattr(stmt.target, "value", None)))
    call = call_of(stmt) if isinstance(stmt, ast.Expr) else None
    return is_logging(m, call) if call else isinstance(stmt, ast.Pass)


def is_unimportant(m: Module, node: ast.AST) -> bool:
    """Whether node only serves logging, a __repr__ or an error's message, or tests the Python version or platform."""
    function = m.function(node)
    if function and function.name == "__repr__":
        return True
    for child, parent in m.ancestry(node):
        if isinstance(child, ast.stmt):
            break
        if isinstance(parent, ast.Raise) or child is getattr(parent, "msg", None):
            return True
        if isinstance(parent, ast.Call) and is_logging(m, parent):
            return True
    stmt = m.statement(node)
    if isinstance(stmt, ast.If) and any(dotted(n) in ("sys.version_info", "sys.platform") for n in ast.walk(stmt.test)):
        return True
    return only_logs(m, stmt)


def in_loop_test(m: Module, node: ast.AST) -> bool:
    return isinstance(m.statement(node), ast.While)


def is_endless(loop: ast.AST) -> bool:
    return isinstance(loop, ast.While) and isinstance(loop.test, ast.Constant) and not is_constant(loop.test, False)


def controls_loop(m: Module, node: ast.AST) -> bool:
    """Whether node's statement changes a variable that the condition of a while loop around it reads."""
    stmt = m.statement(node)
    call = call_of(stmt)
    changed = {dotted(part) for target in targets(stmt) for part in getattr(target, "elts", [target])}
    if call and last_name(call.func) in ("pop", "popleft", "popitem", "remove"):
        changed.add(dotted(receiver(call) or call))
    changed.discard("")
    return any(
        isinstance(parent, ast.While) and not changed.isdisjoint(map(dotted, ast.walk(parent.test)))
        for _, parent in m.ancestry(stmt)
    )


def is_only_exit(m: Module, block: list[ast.stmt]) -> bool:
    """Whether a block holds every way out of the `while True` around it."""
    loop = next((parent for _, parent in m.ancestry(block[0]) if isinstance(parent, (ast.While, ast.For))), None)
    if not loop or not is_endless(loop):
        return False
    exits = {n for n in ast.walk(loop) if isinstance(n, (ast.Break, ast.Return, ast.Raise))}
    return bool(exits) and exits <= {n for stmt in block for n in ast.walk(stmt)}
