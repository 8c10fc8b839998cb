"""Describes test files: their imports, their test functions, and the seeds of those."""

from __future__ import annotations

import ast
import re
import tokenize
from importlib.util import find_spec
from typing import Any, Iterator

from .slicer import Function, Slicer
from .steps import Source, Step, last_name

# A test client's methods lead into the project, although it does not declare them.
CLIENT_METHODS = {"get", "post", "put", "patch", "delete"}
DEFINITION = re.compile(rb"^\s*(?:async def|def|class) ([A-Za-z]\w*)|^([A-Za-z]\w*) *=", re.MULTILINE)
NEVER_PASSES = {"skip", "xfail", "expectedFailure", "given", "example"}


def answer(tests: list[str], sources: list[str]) -> list[dict[str, Any]]:
    names = set(CLIENT_METHODS)
    for path in sources:
        with open(path, "rb") as file:
            names.update((a or b).decode() for a, b in DEFINITION.findall(file.read()))
    described = []
    for path in tests:
        with open(path, "rb") as file:
            data = file.read()
        try:
            # Offsets are those of the file, so a byte order mark is counted apart.
            text = data.decode("utf-8-sig")
            described.append({"Path": path, "Skip": len(data) - len(text.encode()), **describe(Source(text), names)})
        except (SyntaxError, ValueError, tokenize.TokenError):
            continue  # new code is UTF-8, so it cannot be added to this file
    return described


def describe(source: Source, names: set[str]) -> dict[str, Any]:
    imports = []
    for node in source.tree.body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            break
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else ""
            aliases = [a.name + (f" as {a.asname}" if a.asname else "") for a in node.names]
            imports.append(
                {
                    "Start": source.span(node)[0],
                    "End": source.line_end(node),
                    "From": module,
                    "Names": aliases,
                    "Standard": is_standard(module or node.names[0].name),
                }
            )
    functions = [function(source, test, owner, names) for test, owner in tests_in(source.tree.body, None)]
    return {"Imports": imports, "Functions": functions}


def is_standard(module: str) -> bool:
    """Whether a module is in the standard library, which is all that this script can import."""
    return not module.startswith(".") and find_spec(module.partition(".")[0]) is not None


def tests_in(body: list[ast.stmt], owner: ast.ClassDef | None) -> Iterator[tuple[Function, ast.ClassDef | None]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from tests_in(node.body, node)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and node.name.startswith("test"):
            yield node, owner


def decorator_name(node: ast.expr) -> str:
    return last_name(node.func if isinstance(node, ast.Call) else node)


def function(source: Source, node: Function, owner: ast.ClassDef | None, names: set[str]) -> dict[str, Any]:
    slicer = Slicer(source, node, names)
    decorators = [d for d in node.decorator_list if decorator_name(d) != "parametrize"]
    rows = parameter_rows(slicer, [d for d in node.decorator_list if d not in decorators])
    if any(decorator_name(d) in NEVER_PASSES for d in decorators):
        rows = []
    given = {name for row in rows for step in row for name in step["Defines"]}
    around = decorators + (owner.decorator_list if owner else [])
    return {
        "Name": node.name,
        "Class": owner.name if owner else "",
        "Derived": bool(owner and owner.bases),
        "Decorated": bool(owner and owner.decorator_list),
        "Indent": source.indent(node),
        "BodyIndent": source.indent(node.body[0]),
        "End": source.line_end(node),
        "Async": isinstance(node, ast.AsyncFunctionDef),
        "Annotated": node.returns is not None,
        "Decorators": [source.text(d) for d in decorators],
        "Parameters": [source.text(a) for a in node.args.args if a.arg not in given],
        # Such a decorator passes arguments, whether or not the test reads them.
        "AllParameters": any(re.search(r"patch|parametrize", source.text(d)) for d in around),
        "Read": sorted({n.id for n in ast.walk(node) if isinstance(n, ast.Name)}),
        "Seeds": [
            {"Line": call.lineno, "Callee": last_name(call.func), "Steps": steps}
            for row in rows
            for call, steps in slicer.calls(node.body, row)
        ],
    }


def parameter_rows(slicer: Slicer, decorators: list[ast.expr]) -> list[list[Step]]:
    """Returns the steps that set a test's parameters, for each of some rows. There are none if a table is computed."""
    tables = []
    for call in decorators:
        if not isinstance(call, ast.Call) or len(call.args) < 2 or any(k.arg == "indirect" for k in call.keywords):
            return []
        spelled = [n.value for n in ast.walk(call.args[0]) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
        names = re.findall(r"\w+", ",".join(spelled))
        if not names or not (rows := slicer.rows(call.args[1])):
            return []
        tables.append([slicer.bind(names, row) for row in rows])
    longest = max(map(len, tables), default=1)
    return [[step for table in tables for step in table[i % len(table)]] for i in range(longest)]


def compiles(function: str) -> bool:
    """Whether the text of a function, which may be indented, is valid."""
    try:
        compile(("class C:" if function.lstrip("\n")[0].isspace() else "") + function, "probe", "exec")
    except (SyntaxError, ValueError):
        return False
    return True
