"""Recognises the statements by which Python code refuses. The names of functions are in the catalogue."""

from __future__ import annotations

import ast

from .catalog import CATALOG, words
from .module import Module, body, call_of, receiver, targets
from .names import dotted, integer, is_constant, is_text, last_name


def is_exception(m: Module, node: ast.AST | None) -> bool:
    """Whether node makes an exception, or is a variable that holds one."""
    if isinstance(node, ast.Name):
        caught = any(isinstance(p, ast.ExceptHandler) and p.name == node.id for _, p in m.ancestry(node))
        return caught or any(makes_exception(value) for value in m.values(node))
    return makes_exception(node)


def makes_exception(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and names_exception(last_name(node.func))


def names_exception(name: str) -> bool:
    return name in CATALOG["error.classes"]


def raises(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is a raise that refuses, other than by exiting."""
    if not isinstance(stmt, ast.Raise):
        return False
    name, function = last_name(stmt.exc), m.function(stmt)
    if name in ("NotImplementedError", "NotImplemented") and function and stmt in function.body:
        return any(not isinstance(s, (ast.Assign, ast.Delete, ast.Expr, ast.Raise)) for s in body(function))
    return name not in CATALOG["error.signals"] and not (
        stmt.exc and m.full_name(getattr(stmt.exc, "func", stmt.exc)) in CATALOG["exit.calls"]
    )


def holds_reasons(node: ast.AST | None) -> bool:
    """Whether node is named like a collection of reasons to refuse, such as errors or error_list."""
    while isinstance(node, ast.Call) and last_name(node.func) == "setdefault":
        node = receiver(node)
    if isinstance(node, ast.Subscript) and holds_reasons(node.value):
        return True
    name = last_name(node)
    if CATALOG["refusal.containers"].ends(name):
        return CATALOG["refusal.reason_lists"].within(name) or CATALOG["refusal.reason"].within(name)
    return CATALOG["refusal.reason_lists"].ends(name) and not CATALOG["refusal.tolerated"].within(name)


def collects(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt records a reason to refuse, as errors.append("…") does."""
    if isinstance(stmt, ast.AugAssign):
        return isinstance(stmt.op, (ast.Add, ast.BitOr)) and holds_reasons(stmt.target)
    if isinstance(stmt, ast.Assign):
        target = targets(stmt)[0]
        if not isinstance(target, ast.Subscript) or len(stmt.targets) > 1 or _is_empty(stmt.value):
            return False
        return holds_reasons(target.value) or is_exception(m, stmt.value)
    if not isinstance(stmt, ast.Expr):
        return False
    if isinstance(stmt.value, ast.Yield):
        return is_exception(m, stmt.value.value)
    call = call_of(stmt)
    if not call or not (call.args or call.keywords):
        return False
    name = last_name(call.func)
    if name in CATALOG["collect.methods"] and receiver(call):
        return holds_reasons(receiver(call)) or any(is_exception(m, arg) for arg in call.args)
    return CATALOG["refusal.add_verbs"].begins(name) and CATALOG["refusal.reason"].ends(name)


def _is_empty(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return not node.args and not node.keywords and last_name(node) in ("list", "dict", "set")
    return is_constant(node, None) or getattr(node, "elts", None) == [] or getattr(node, "keys", None) == []


def exit_status(m: Module, stmt: ast.stmt) -> ast.expr | None:
    """Returns the status with which stmt ends the process, if it gives one."""
    call = stmt.exc if isinstance(stmt, ast.Raise) else call_of(stmt)
    if not isinstance(call, ast.Call):
        return None
    owner = last_name(receiver(call))
    if m.full_name(call.func) in CATALOG["exit.calls"] or (
        last_name(call) == "exit" and (owner == "ctx" or _is_parser(owner))
    ):
        given = [*call.args, *(k.value for k in call.keywords if k.arg in ("status", "code"))]
        return given[0] if given and not isinstance(given[0], ast.Starred) else None
    return None


def _is_parser(name: str) -> bool:
    return name.lower().endswith("parser") or name == "ap"


def is_failure(status: ast.expr) -> bool | None:
    """Whether an exit status is other than 0, or None if that is not known until it runs."""
    if isinstance(status, ast.Constant):
        return status.value not in (None, 0)
    if is_text(status) or integer(status):
        return True
    name = last_name(status)
    if name.isupper() and not isinstance(status, ast.Call):
        return not CATALOG["refusal.successes"].within(name)
    return None


def aborts(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is sure to end the process with a failure."""
    if status := exit_status(m, stmt):
        return bool(is_failure(status))
    call = call_of(stmt)
    if not call:
        return False
    name, owner = last_name(call), last_name(receiver(call))
    if name == "error":
        return _is_parser(owner)
    return m.full_name(call.func) in CATALOG["exit.aborts"] or (
        owner == "ctx" and name in ("fail", "abort") and not rejects(stmt)
    )


def is_bad_status(node: ast.expr) -> bool:
    return 400 <= (integer(node) or 0) < 600 or last_name(node) in CATALOG["http.failure_statuses"]


def rejects(stmt: ast.stmt) -> bool:
    """Whether stmt answers a request with a 4xx or 5xx status."""
    if isinstance(stmt, ast.Return) and isinstance(stmt.value, ast.Tuple):
        parts = stmt.value.elts
        return len(parts) in (2, 3) and is_bad_status(parts[1]) and integer(parts[0]) is None
    if isinstance(stmt, ast.Assign):
        return last_name(stmt.targets[0]) in CATALOG["http.status_fields"] and is_bad_status(stmt.value)
    call = call_of(stmt)
    if not call:
        return False
    name = last_name(call)
    if name in CATALOG["http.refusing_calls"] or dotted(call.func) in CATALOG["http.refusing_calls"]:
        return True
    named = any(k.arg in CATALOG["http.status_keywords"] and is_bad_status(k.value) for k in call.keywords)
    if name in CATALOG["http.status_calls"]:
        return named or any(map(is_bad_status, call.args[:1]))
    if isinstance(stmt, ast.Expr):
        return False
    positional = "response" in words(name) and any(map(is_bad_status, call.args))
    return named or positional or name in CATALOG["http.failure_responses"]
