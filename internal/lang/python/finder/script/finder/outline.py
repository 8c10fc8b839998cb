"""Divides files into units for the cache. The keys of the answer are the fields of the Go type hosted.Outline.

In a source, each outermost function is a unit, and the rest is all that runs as the file is imported. In a test
file, each test is one, together with the imports that it uses. A new test, or a new file of tests, then leaves the
rest as it was.
"""

from __future__ import annotations

import ast
import base64
import contextlib
import copy
import hashlib
import re
from typing import Any, Iterable, Iterator, Union

from .source import Source
from .weave import ID

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_PROBE = f"_naysay.entered({ID}, 1)"
# A function with such a decorator is compiled from its text or its bytecode, by something that knows no _naysay.
_COMPILED = re.compile(r"jit|vectorize|stencil|script|compile|kernel|cython|cfunc")
# Calling these in a test's decorator only marks the test.
_MARKING = {"pytest", "mark", "param", "unittest", "mock", "patch", "skip", "skipIf", "skipUnless"}


def answer(texts: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns the outline of each file that parses, by path."""
    parsed = []
    for text in texts:
        with contextlib.suppress(SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
            source = Source(text["Path"], base64.b64decode(text["Bytes"] or ""))
            parsed.append((source, ast.parse(source.text), text["IsTest"]))
    mentioned = _names(tree for _, tree, is_test in parsed if is_test)
    return {s.path: _tests(tree, mentioned) if is_test else _source(s, tree) for s, tree, is_test in parsed}


def _digest(*parts: ast.AST | str) -> str:
    text = repr([part if isinstance(part, str) else ast.dump(part) for part in parts])
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _outermost(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _FUNCTIONS):
            yield prefix + child.name, child
        elif not isinstance(child, ast.expr):
            yield from _outermost(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def _source(source: Source, tree: ast.Module) -> dict[str, Any]:
    functions = []
    seen: dict[str, int] = {}
    for name, function in list(_outermost(tree)):
        seen[name] = seen.get(name, 0) + 1
        start, end = source.on_disk(source.start(function.body[0])), source.on_disk(source.end(function))
        functions.append(
            {
                "Name": f"{name} {seen[name]}",
                "Digest": _digest(function),
                "Start": start,
                "End": end,
                "Probe": _probe(source, function),
            }
        )
        # These two show without the body being entered.
        yields = any(isinstance(n, (ast.Yield, ast.YieldFrom)) for n in ast.walk(function))
        function.body = [ast.Expr(ast.Constant(f"{yields} {ast.get_docstring(function, clean=False)}"))]
    return {"Rest": _digest(tree), "Functions": functions}


def _probe(source: Source, function: Function) -> dict[str, Any] | None:
    if any(_COMPILED.search(source.code(decorator)) for decorator in function.decorator_list):
        return None
    if ast.get_docstring(function, clean=False) is not None:
        end = source.on_disk(source.end(function.body[0]))
        return {"Start": end, "End": end, "Before": f"; {_PROBE}"}
    first = _first_evaluated(function.body)
    if first is None or isinstance(first, ast.Starred):
        return None
    start, end = source.on_disk(source.start(first)), source.on_disk(source.end(first))
    if isinstance(first, ast.stmt):
        return {"Start": start, "End": start, "Before": f"{_PROBE}; "}
    return {"Start": start, "End": end, "Before": f"({_PROBE} or (", "After": "))"}


def _first_evaluated(body: list[ast.stmt]) -> ast.AST | None:
    """Returns the first expression that a body evaluates, or a statement before it that no mutant weaves."""
    first = body[0]
    if isinstance(first, (*_IMPORTS, ast.Pass, ast.Global, ast.Nonlocal)):
        return first
    if isinstance(first, ast.Try):
        return _first_evaluated(first.body)
    if isinstance(first, (ast.With, ast.AsyncWith)):
        return first.items[0].context_expr
    if isinstance(first, _FUNCTIONS) and not (first.decorator_list or first.args.defaults) and body[1:]:
        return _first_evaluated(body[1:])
    if isinstance(first, (ast.Assign, ast.AnnAssign, ast.Expr, ast.Return)):
        return first.value
    if isinstance(first, (ast.If, ast.While)):
        return first.test
    return getattr(first, "iter", None) or getattr(first, "exc", None) or getattr(first, "subject", None)


def _names(trees: Iterable[ast.AST]) -> set[str]:
    """Returns the names that some code uses, also as parameters, attributes or strings, as fixtures are."""
    fields = ("id", "attr", "arg", "value")
    found = {getattr(n, field, None) for tree in trees for n in ast.walk(tree) for field in fields if hasattr(n, field)}
    return {name for name in found if isinstance(name, str)}


def _is_test(node: ast.AST, mentioned: set[str]) -> bool:
    """Whether a node is a test that nothing else calls, and whose definition does nothing but define it."""
    if not isinstance(node, _FUNCTIONS) or not node.name.startswith("test") or node.name in mentioned:
        return False
    evaluated = [*node.decorator_list, node.args]
    calls = [n.func for part in evaluated for n in ast.walk(part) if isinstance(n, ast.Call)]
    return "fixture" not in _names(evaluated) and all(_names([called]) & _MARKING for called in calls)


def _tests(tree: ast.Module, mentioned: set[str]) -> dict[str, Any]:
    imports = _single_imports(tree)
    tests: list[list[ast.AST]] = []
    rest: list[ast.AST] = []
    for stmt in tree.body[ast.get_docstring(tree) is not None and ">>>" not in ast.dump(tree.body[0]) :]:
        if _is_test(stmt, mentioned):
            tests.append([stmt])
        elif isinstance(stmt, ast.ClassDef):
            others = copy.copy(stmt)
            others.body = [inner for inner in stmt.body if not _is_test(inner, mentioned)]
            tests += [[inner, others] for inner in stmt.body if _is_test(inner, mentioned)]
            bases = _names([*stmt.bases, *stmt.keywords, *stmt.decorator_list]) - {"unittest", "TestCase", "object"}
            if others.body or bases or stmt.name in mentioned:
                rest.append(others)
        elif not isinstance(stmt, _IMPORTS) and not _is_main_block(stmt):
            rest.append(stmt)

    def with_imports(nodes: list[ast.AST], also: Iterable[str] = ()) -> list[ast.AST]:
        used = _names(nodes) | set(also)
        return nodes + [single for name, single in imports if name in used]

    # An import that no expression here uses may be a fixture, a test or a plug-in. One that names a parameter is a
    # fixture, which any test may use through another.
    values = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    rest = with_imports(rest, {name for name, _ in imports} - (values - parameters))
    functions = [{"Name": getattr(test[0], "name", ""), "Digest": _digest(*with_imports(test))} for test in tests]
    return {"Rest": _digest(*rest) if rest else "", "Functions": functions}


def _is_main_block(stmt: ast.stmt) -> bool:
    return isinstance(stmt, ast.If) and not stmt.orelse and _names([stmt.test]) == {"__name__", "__main__"}


def _single_imports(tree: ast.Module) -> list[tuple[str, ast.AST]]:
    """Returns each name that the module imports, with a statement that imports only that."""
    found: list[tuple[str, ast.AST]] = []
    for stmt in tree.body:
        if isinstance(stmt, _IMPORTS):
            for alias in stmt.names:
                single = copy.copy(stmt)
                single.names = [alias]
                found.append((alias.asname or alias.name.partition(".")[0], single))
    return found
