"""Follows a test function to each call that it makes, and writes down the statements on the way."""

from __future__ import annotations

import ast
import re
from typing import Iterator, Union

from .steps import Source, Step, last_name, root, step, stored

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]

MOST_ROWS = 12
EXPECTING = re.compile(r"raises|warns|deprecated_call|^assert|subTest|catch_warnings")


def is_assertion(node: ast.AST) -> bool:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        name = last_name(node.value.func)
        return name.startswith(("assert", "fail")) or name == "print"
    return isinstance(node, ast.Assert)


def expects(node: ast.With | ast.AsyncWith) -> bool:
    """Whether a with statement is an assertion about its body."""
    calls = [item.context_expr for item in node.items if isinstance(item.context_expr, ast.Call)]
    return any(EXPECTING.search(last_name(call.func)) for call in calls)


class Slicer:
    """Finds the calls of one function. names has those of the functions that are worth calling."""

    def __init__(self, source: Source, function: Function, names: set[str]) -> None:
        self.source, self.function, self.names = source, function, names
        self.parameters = {a.arg for a in function.args.args + function.args.kwonlyargs}
        self.variables = set(stored(function))

    def rows(self, node: ast.expr) -> list[ast.expr]:
        """Returns the elements of a list that is written out here, or under a name of the function or the module."""
        if isinstance(node, ast.Name):
            for statement in [*self.function.body, *self.source.tree.body]:
                if isinstance(statement, ast.Assign) and stored(statement) == [node.id]:
                    node = statement.value
                    break
        return node.elts[:MOST_ROWS] if isinstance(node, (ast.List, ast.Tuple, ast.Set)) else []

    def bind(self, names: list[str], row: ast.expr) -> list[Step]:
        """Returns the steps that give some names the values of a row."""
        values = [row]
        if isinstance(row, ast.Call) and last_name(row.func) == "param":
            values = row.args
        elif len(names) > 1 and isinstance(row, (ast.Tuple, ast.List)):
            values = row.elts
        if len(values) != len(names):
            return [step(self.source.text(row), assigns=True, Defines=names)]
        return [step(self.source.text(v), name, assigns=True, Defines=[name]) for name, v in zip(names, values)]

    def calls(self, body: list[ast.stmt], before: list[Step]) -> Iterator[tuple[ast.Call, list[Step]]]:
        """Yields each call in a block, with the steps that lead to it, the call's own last."""
        steps = list(before)
        for statement in body:
            if isinstance(statement, (ast.With, ast.AsyncWith)):
                yield from self.calls(statement.body, steps + self.header(statement))
            elif isinstance(statement, ast.For):
                for row in self.rows(statement.iter):
                    yield from self.calls(statement.body, steps + self.bind(stored(statement.target), row))
            elif isinstance(statement, (ast.If, ast.Try)):
                yield from self.calls(statement.body, steps)
                yield from self.calls(statement.orelse, steps)
            elif not isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
                yield from self.calls_in(statement, steps)
            steps += self.steps_of(statement)

    def calls_in(self, statement: ast.stmt, steps: list[Step]) -> Iterator[tuple[ast.Call, list[Step]]]:
        awaited = {id(n.value): n for n in ast.walk(statement) if isinstance(n, ast.Await)}
        for call in ast.walk(statement):
            if isinstance(call, ast.Call) and last_name(call.func) in self.names:
                yield call, [*steps, step(self.source.text(awaited.get(id(call), call)), last=True)]

    def header(self, statement: ast.With | ast.AsyncWith) -> list[Step]:
        """Returns a step for each context that a with statement opens around the later steps."""
        keyword = "async with" if isinstance(statement, ast.AsyncWith) else "with"
        steps = []
        for item in [] if expects(statement) else statement.items:
            text, names = self.source.text(item.context_expr), stored(item)
            if item.optional_vars:
                text += " as " + self.source.text(item.optional_vars)
            # A file that nothing reads is not needed. Any other context may be, for its effect.
            is_file = isinstance(item.context_expr, ast.Call) and last_name(item.context_expr.func) == "open"
            steps.append(
                step(f"{keyword} {text}:", "input", Defines=names, Local=names, Opens=True, Always=not is_file)
            )
        return steps

    def steps_of(self, node: ast.stmt) -> list[Step]:
        """Returns what later calls may need of a statement. Optional marks a call that may or may not matter."""
        text = self.source.text
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value is not None:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            names = [target] if not isinstance(target, ast.Tuple) else target.elts
            if all(isinstance(name, ast.Name) for name in names):
                defines = [last_name(name) for name in names]
                return [step(text(node.value), defines[0], assigns=True, Defines=defines)]
            return self.altering(node, target, optional=False)
        if isinstance(node, (ast.AugAssign, ast.Delete)):
            return self.altering(node, node.targets[0] if isinstance(node, ast.Delete) else node.target, optional=False)
        if isinstance(node, ast.Expr) and not is_assertion(node) and not isinstance(node.value, ast.Constant):
            return self.altering(node, node.value, optional=True)
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            imported = [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
            return [step(text(node), Defines=imported, Local=imported)]
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) and not node.decorator_list:
            inner = stored(node) + [n.arg for n in ast.walk(node) if isinstance(n, ast.arg)]
            return [step(text(node), Defines=[node.name], Local=[node.name, *inner])]
        if isinstance(node, (ast.With, ast.AsyncWith)) and not expects(node):
            return self.closed_with(node)
        return []

    def altering(self, node: ast.stmt, target: ast.AST, optional: bool) -> list[Step]:
        """Returns the step for a statement that alters something. It must not be shared with other tests."""
        name = root(target)
        if name not in self.variables | self.parameters:
            return []
        return [step(self.source.text(node), Changes=[name], Always=name in self.parameters, Optional=optional)]

    def closed_with(self, node: ast.With | ast.AsyncWith) -> list[Step]:
        """Returns a with statement that ends before the call, cut down to its assignments."""
        body = [s for s in node.body if isinstance(s, (ast.Assign, ast.AnnAssign))]
        if not body:
            return []
        keyword = "async with" if isinstance(node, ast.AsyncWith) else "with"
        items = [header["Text"][len(keyword) + 1 : -1] for header in self.header(node)]
        lines = "".join("\n" + self.source.text(s) for s in body).replace("\n", "\n    ")
        names = [name for s in body for name in stored(s)]
        local = names + [name for item in node.items for name in stored(item)]
        return [step(f"{keyword} {', '.join(items)}:{lines}", Defines=names, Local=local)]
