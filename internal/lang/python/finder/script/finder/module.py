"""A parsed file, with the queries about its syntax that all operators use."""

from __future__ import annotations

import ast
import collections
import os
from typing import Any, Iterator, TypeVar, Union

from .names import dotted, last_name, string
from .source import Source

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
N = TypeVar("N", bound=ast.AST)

_SCOPES = (*FUNCTIONS, ast.Lambda, ast.ClassDef)
_UNSEARCHED_FIELDS = {"annotation", "returns", "pattern", "type_params", "ctx", "op", "ops"}
_UNSEARCHED_INSIDE = {"JoinedStr", "TemplateStr", "TypeAlias", "Constant", "Name"}


class Module(Source):
    def __init__(self, path: str, raw: bytes) -> None:
        super().__init__(path, raw)
        self.tree = ast.parse(self.text)
        folder, stem = os.path.split(os.path.splitext(path)[0])
        self.name = os.path.basename(folder) if stem == "__init__" else stem
        self.parents: dict[ast.AST, ast.AST] = {}
        self._blocks: dict[ast.stmt, tuple[list[ast.stmt], int]] = {}
        self._by_type: dict[type, list[ast.AST]] = collections.defaultdict(list)
        self._by_scope: dict[ast.AST, list[ast.AST]] = collections.defaultdict(list)
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._index()
        self.imports = dict(self._imports())

    def _index(self) -> None:
        pending: list[tuple[ast.AST, ast.AST]] = [(self.tree, self.tree)]
        while pending:
            node, scope = pending.pop()
            self._by_type[type(node)].append(node)
            self._by_scope[scope].append(node)
            self._scopes[node] = scope
            if type(node).__name__ in _UNSEARCHED_INSIDE:
                continue
            for field in reversed(node._fields):
                if field in _UNSEARCHED_FIELDS or (isinstance(node, ast.If) and _is_unsearched(node, field)):
                    continue
                value = getattr(node, field, None)
                children: list[Any] = value if isinstance(value, list) else [value]
                inner = node if field in ("body", "args") and isinstance(node, _SCOPES) else scope
                for at in range(len(children) - 1, -1, -1):
                    child = children[at]
                    if isinstance(child, ast.AST):
                        self.parents[child] = node
                        pending.append((child, inner))
                        if isinstance(child, ast.stmt):
                            self._blocks[child] = children, at

    def inside(self, root: ast.AST, parent: ast.AST) -> list[ast.AST]:
        """Returns the nodes of an annotation or of a part of an f-string, which all and own leave out.

        From then on their parents and scope are known.
        """
        self.parents[root] = parent
        nodes = list(ast.walk(root))
        for node in nodes:
            self._scopes[node] = self._scopes[parent]
            self.parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        return nodes

    def _imports(self) -> Iterator[tuple[str, str]]:
        for plain in self.all(ast.Import):
            yield from ((alias.asname, alias.name) for alias in plain.names if alias.asname)
        for node in self.all(ast.ImportFrom):
            prefix = "." * node.level + (f"{node.module}." if node.module else "")
            yield from ((alias.asname or alias.name, prefix + alias.name) for alias in node.names)

    def all(self, *kinds: type[N]) -> list[N]:
        """Returns the nodes of those kinds, except those inside f-strings, annotations and other code that is never
        mutated.
        """
        return [node for kind in kinds for node in self._by_type[kind]]  # type: ignore[misc]

    def own(self, scope: ast.AST, *kinds: type[N]) -> list[N]:
        """Returns the nodes of those kinds in one function, without those in its nested functions."""
        return [node for node in self._by_scope[scope] if isinstance(node, kinds)]

    def functions(self) -> list[Function]:
        return [*self.all(ast.FunctionDef), *self.all(ast.AsyncFunctionDef)]

    def scope(self, node: ast.AST) -> ast.AST:
        return self._scopes[node]

    def function(self, node: ast.AST) -> Function | None:
        scope = self.scope(node)
        return scope if isinstance(scope, FUNCTIONS) else None

    def ancestry(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Yields each child and its parent, from node up to its function."""
        while (parent := self.parents.get(node)) and not isinstance(node, ast.Lambda):
            yield node, parent
            if isinstance(parent, _SCOPES):
                return
            node = parent

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    def place(self, stmt: ast.stmt) -> tuple[list[ast.stmt], int]:
        """Returns the block that holds stmt, and its index there."""
        return self._blocks[stmt]

    def successor(self, stmt: ast.stmt) -> ast.stmt | None:
        """Returns what runs after stmt: the next statement, the loop that it ends an iteration of, or None if the
        function ends.
        """
        for child, parent in self.ancestry(stmt):
            if isinstance(child, ast.stmt):
                block, at = self.place(child)
                if at + 1 < len(block):
                    return block[at + 1]
                if isinstance(parent, LOOPS) and block is parent.body:
                    return parent
                if isinstance(parent, ast.Try) and block is parent.body and parent.orelse:
                    return parent.orelse[0]
        return None

    def declaration(self, node: ast.AST) -> str:
        """Returns the name of the function or class around node, as in Class.method."""
        names = []
        while node is not self.tree:
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                names.append(node.name)
            node = self.parents[node]
        return ".".join(reversed(names))

    def full_name(self, node: ast.AST) -> str:
        """Returns a dotted name as it would be without import aliases."""
        head, dot, rest = dotted(node).partition(".")
        return self.imports.get(head, head) + dot + rest

    def is_defined(self, name: str) -> bool:
        """Whether the file gives a builtin's name another meaning."""
        return (
            name in self.imports
            or any(function.name == name and not self.is_method(function) for function in self.functions())
            or any(arg.arg == name for arg in self.all(ast.arg))
        )

    def is_method(self, function: Function) -> bool:
        return isinstance(self.scope(function), ast.ClassDef)

    def is_tested(self, node: ast.AST) -> bool:
        """Whether only the truth of an expression is used, as in the condition of an if."""
        parent = self.parents[node]
        if isinstance(parent, ast.BoolOp):
            return self.is_tested(parent)
        if isinstance(parent, ast.UnaryOp):
            return isinstance(parent.op, ast.Not)
        if isinstance(parent, ast.comprehension):
            return node in parent.ifs
        return node is getattr(parent, "test", None) or node is getattr(parent, "guard", None)

    def is_guarded(self, stmt: ast.stmt) -> bool:
        return any(
            isinstance(parent, (ast.If, ast.ExceptHandler, *LOOPS)) or type(parent).__name__ == "match_case"
            for _, parent in self.ancestry(stmt)
        )

    def bindings(self, scope: ast.AST, name: str) -> list[ast.AST]:
        """Returns the statements or expressions that give a variable its values."""
        stores = (n for n in self.own(scope, ast.Name) if n.id == name and isinstance(n.ctx, ast.Store))
        return [self.parents[store] for store in stores]

    def values(self, node: ast.Name) -> list[ast.expr]:
        """Returns what is assigned to a variable in its function."""
        bindings = self.bindings(self.scope(node), node.id)
        return [b.value for b in bindings if isinstance(b, (ast.Assign, ast.AnnAssign, ast.NamedExpr)) and b.value]

    def is_bound(self, name: str, node: ast.AST) -> bool:
        """Whether a local variable is sure to have a value at node."""
        function = self.function(node)
        if (
            not function
            or any(n.id == name and isinstance(n.ctx, ast.Del) for n in self.own(function, ast.Name))
            or any(handler.name == name for handler in self.own(function, ast.ExceptHandler))
        ):
            return False
        for child, parent in self.ancestry(node):
            if isinstance(parent, ast.comprehension):
                return False
            if isinstance(child, ast.stmt):
                block, at = self.place(child)
                bound = [target for earlier in block[:at] for target in targets(earlier)]
                if isinstance(parent, ast.For) and block is parent.body:
                    bound.append(parent.target)
                if any(dotted(part) == name for target in bound for part in getattr(target, "elts", [target])):
                    return True
            if parent is function:
                return isinstance(child, ast.stmt) and name in parameters(function)
        return False


def _is_unsearched(node: ast.If, field: str) -> bool:
    test = node.test
    if last_name(test) == "TYPE_CHECKING":
        return field != "orelse"
    return field == "test" and isinstance(test, ast.Compare) and "__main__" in map(string, ast.walk(test))


def parameters(function: Function) -> list[str]:
    args = function.args
    return [arg.arg for arg in (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg) if arg]


def targets(stmt: ast.AST) -> list[ast.expr]:
    if isinstance(stmt, ast.Assign):
        return stmt.targets
    return [stmt.target] if isinstance(stmt, (ast.AnnAssign, ast.AugAssign)) and stmt.value else []


def body(function: Function | ast.ClassDef) -> list[ast.stmt]:
    """Returns the statements after the docstring."""
    first = function.body[0]
    return function.body[1:] if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant) else function.body


def call_of(stmt: ast.AST) -> ast.Call | None:
    """Returns the call that is all of an expression statement or a return."""
    value = stmt.value if isinstance(stmt, (ast.Expr, ast.Return)) else None
    value = value.value if isinstance(value, ast.Await) else value
    return value if isinstance(value, ast.Call) else None


def receiver(call: ast.Call) -> ast.expr | None:
    return call.func.value if isinstance(call.func, ast.Attribute) else None


def affects_scope(node: ast.AST) -> bool:
    """Whether node holds a yield or a :=.

    Deleting it could turn a generator into a plain function, or a local variable into a global one.
    """
    return any(isinstance(inner, (ast.Yield, ast.YieldFrom, ast.NamedExpr)) for inner in ast.walk(node))
