"""Turns statements into steps, and finds their parts. Offsets count bytes of UTF-8."""

from __future__ import annotations

import ast
import io
import tokenize
from typing import Any, Dict

Step = Dict[str, Any]

# This stands for a line end inside a string, after which nothing may be indented.
STRING_BREAK = "\0"
MOST_ELEMENTS = 8


class Source:
    """Some code, with the offsets of its nodes."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.tree = ast.parse(text)
        self.starts = [0]
        for line in self.data.splitlines(keepends=True):
            self.starts.append(self.starts[-1] + len(line))

    def span(self, node: Any) -> tuple[int, int]:
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[node.end_lineno - 1] + node.end_col_offset

    def line_end(self, node: Any) -> int:
        """Returns the offset at which the last line of a node ends, before its line end."""
        start: int = self.starts[node.end_lineno - 1]
        return start + len(self.data[start : self.starts[node.end_lineno]].rstrip(b"\r\n"))

    def indent(self, node: Any) -> str:
        line = self.data[self.starts[node.lineno - 1] : self.starts[node.lineno]].decode()
        return line[: len(line) - len(line.lstrip(" \t"))]

    def text(self, node: Any) -> str:
        """Returns a node's text, without the indentation of its first line."""
        start, end = self.span(node)
        text = self.data[start:end].decode().replace("\r\n", "\n")
        return protect(text).replace("\n" + self.indent(node), "\n") if "\n" in text else text


def protect(text: str) -> str:
    """Replaces the line ends inside strings."""
    lines, opened = text.split("\n"), 0
    inside: set[int] = set()
    for token in tokenize.generate_tokens(io.StringIO(f"({text}\n)").readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "FSTRING_START"):
            opened = token.start[0]
        if kind in ("STRING", "FSTRING_END"):
            inside.update(range(opened, token.end[0]))
    return "".join(line + (STRING_BREAK if i in inside else "\n") for i, line in enumerate(lines, 1))[:-1]


def stored(node: ast.AST) -> list[str]:
    """Returns the names that a node binds."""
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]


def root(node: ast.AST) -> str:
    """Returns the variable that an expression is a piece of, or ''."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call, ast.Await)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    if isinstance(node, ast.Subscript):
        keys = [n.value for n in ast.walk(node.slice) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
        return keys[0] if keys else last_name(node.value)
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def step(text: str, what: str = "", assigns: bool = False, last: bool = False, **fields: Any) -> Step:
    """Returns a step with its parts. what names its value."""
    suffix = " pass" if fields.get("Opens") else ""
    try:
        source = Source(text.replace(STRING_BREAK, "\n") + suffix)
    except SyntaxError:
        # An expression of several lines may need the brackets that stood around it.
        if not text.startswith("(\n") and (assigns or last):
            return step("(\n    " + text.replace("\n", "\n    ") + "\n)", what, assigns, last, **fields)
        return {"Text": text, "Assigns": assigns, "Parts": [], **fields}
    parts = Parts(source, last)
    top = source.tree.body[0]
    if assigns and isinstance(top, ast.Expr):
        parts.add(top.value, what)
    elif isinstance(top, ast.Assign):
        parts.add(top.value, last_name(top.targets[0]))
    else:
        parts.within(top, what)
    return {"Text": text, "Assigns": assigns, "Parts": parts.found, "Extras": parts.extras, **fields}


class Parts:
    """Collects the parts of one step."""

    def __init__(self, source: Source, last: bool) -> None:
        self.source = source
        self.found: list[dict[str, Any]] = []
        # The arguments and entries that the code may do without.
        self.extras: list[tuple[int, int]] = []
        # Only the outermost call of the last step has its parameters named by the probe.
        self.last = last

    def add(self, node: ast.expr, name: str, entry: int = -1, position: int = 0, container: str = "") -> None:
        if isinstance(node, (ast.Starred, ast.GeneratorExp, ast.Lambda)):
            return
        value = node.operand if isinstance(node, ast.UnaryOp) else node
        form = "literal" if isinstance(value, ast.Constant) else "mapping" if isinstance(node, ast.Dict) else "computed"
        start, end = self.source.span(node)
        if entry >= 0:
            self.extras.append((entry, end))
        self.found.append(
            {
                "Start": start,
                "End": end,
                "Name": name.lstrip("_") or "input",
                "Container": container,
                "Form": form,
                "Entry": entry,
                "AnyType": True,
                "Position": position,
            }
        )
        self.within(node, name)

    def within(self, node: ast.AST, what: str) -> None:
        if isinstance(node, ast.Call):
            self.call(node, what)
        elif isinstance(node, ast.Dict):
            for key, value in list(zip(node.keys, node.values))[:MOST_ELEMENTS]:
                if isinstance(key, ast.Constant) and isinstance(key.value, str):
                    self.add(value, key.value, self.source.span(key)[0], container=what)
        elif isinstance(node, (ast.List, ast.Tuple)):
            for element in node.elts[:MOST_ELEMENTS] if isinstance(node.ctx, ast.Load) else []:
                self.add(element, what + " item")
        elif not isinstance(node, (ast.Lambda, ast.JoinedStr, ast.FunctionDef, ast.ClassDef, ast.comprehension)):
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.Assign):
                    self.add(child.value, last_name(child.targets[0]))
                else:
                    self.within(child, what)

    def call(self, node: ast.Call, what: str) -> None:
        last, self.last = self.last, False
        start, end = self.source.span(node)
        self.found.append(
            {
                "Start": start,
                "End": end,
                "Form": "call",
                "Entry": -1,
                "CalleeEnd": self.source.span(node.func)[1],
                "Arguments": f"{len(node.args)}, {tuple(k.arg for k in node.keywords if k.arg)!r}, {last}",
            }
        )
        self.within(node.func, what)
        for i, argument in enumerate(node.args):
            name = last_name(argument) if len(node.args) > 1 or not what else what
            self.add(argument, name or what, position=i + 1 if last else 0)
        if last and len(node.args) > 1:
            self.extras.append(self.source.span(node.args[-1]))
        for keyword in node.keywords:
            if keyword.arg:
                value_start = self.source.span(keyword.value)[0]
                self.add(keyword.value, keyword.arg, self.source.data.rindex(keyword.arg.encode(), 0, value_start))
