"""Queries about a single expression. Python has no static types to go by, so most are about names."""

from __future__ import annotations

import ast

from .catalog import CATALOG


def last_name(node: ast.AST | None) -> str:
    """Returns the b of a.b, a.b(), a["b"], a.get("b") and b[i]."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Call):
        name = last_name(node.func)
        return (string(node.args[0]) or name) if name == "get" and node.args else name
    if isinstance(node, ast.Subscript):
        return string(index(node)) or last_name(node.value)
    if isinstance(node, ast.Await):
        return last_name(node.value)
    return ""


def names_in(node: ast.AST) -> list[str]:
    return [name for inner in ast.walk(node) if (name := last_name(inner))]


def dotted(node: ast.AST) -> str:
    """Returns "a.b.c" for that expression, and "" for any other kind."""
    if isinstance(node, ast.Attribute):
        base = dotted(node.value)
        return base and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def index(node: ast.Subscript) -> ast.expr:
    inner = node.slice
    return inner.value if type(inner).__name__ == "Index" else inner  # type: ignore[attr-defined]


def string(node: ast.AST | None) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def integer(node: ast.AST | None) -> int | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = integer(node.operand)
        return None if value is None else -value
    return node.value if isinstance(node, ast.Constant) and type(node.value) is int else None


def is_constant(node: ast.AST | None, value: object) -> bool:
    return isinstance(node, ast.Constant) and node.value is value


def is_text(node: ast.AST) -> bool:
    """Whether node is plainly a string."""
    if isinstance(node, ast.BinOp):
        return is_text(node.right) or is_text(node.left)
    if isinstance(node, ast.Call):
        return last_name(node.func) in CATALOG["text.makers"]
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)))


def is_size(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and dotted(node.func) == "len" and len(node.args) == 1


def same(a: ast.AST, b: ast.AST) -> bool:
    """Whether two expressions are written alike. It does not matter whether they are read or assigned to."""
    return type(a) is type(b) and ast.dump(a).replace("Store()", "Load()") == ast.dump(b).replace("Store()", "Load()")
