"""Facts about guards that need all of a project's files: what a name stands for, and whether that can refuse."""

from __future__ import annotations

import ast
import collections
import itertools
from typing import Iterator

from .. import idioms
from ..catalog import CATALOG
from ..module import FUNCTIONS, Function, Module, receiver, targets
from ..names import dotted, integer, last_name, string
from ..project import Definition, Project
from .answers import follows_passing_on, says_no
from .callers import names_check
from .failures import always_raises, has_failure_status
from .hooks import passes_on


class Knowledge:
    def __init__(self, project: Project, modules: list[Module]) -> None:
        self.project = project
        self._declared: dict[str, list[tuple[Module, ast.AST]]] = collections.defaultdict(list)
        self._methods: dict[str, list[Definition]] = collections.defaultdict(list)
        self._refuses: dict[tuple[Function, bool, int], bool] = {}
        self._answers: dict[ast.stmt, bool] = {}
        for m in modules:
            declarations: list[Function | ast.ClassDef] = [*m.functions(), *m.all(ast.ClassDef)]
            for node in declarations:
                if not isinstance(m.scope(node), ast.ClassDef):
                    self._declared[node.name].append((m, node))
                elif isinstance(node, FUNCTIONS):
                    self._methods[node.name].append(Definition(m, node))
            for stmt in m.tree.body:
                if isinstance(stmt, (ast.Assign, ast.AnnAssign)) and stmt.value:
                    self._declared[dotted(targets(stmt)[0])].append((m, stmt.value))

    def declared(self, m: Module, node: ast.AST) -> tuple[Module, ast.AST] | None:
        """Returns the function, the class or the module's value that a name stands for, if it is the project's."""
        *path, name = (m.full_name(node) or string(node)).split(".")
        known = self._declared.get(name, []) if name else []
        if not path:
            return next(((home, found) for home, found in known if home is m), None)
        exported = [(home, found) for home, found in known if home.scope(found) is home.tree]
        ours = [(home, found) for home, found in exported if not path[0] or f"/{path[0]}/" in home.path]
        inside = [(home, found) for home, found in ours or exported if home.name == path[-1]]
        if not inside and isinstance(node, ast.Attribute) and ours and self.declared(m, node.value):
            return None  # it is an attribute of an object or a class, which only shares its name with a function
        imported = isinstance(node, ast.Constant) or dotted(node).partition(".")[0] in m.imports
        return next(iter(inside or (ours if imported else [])), None)

    def lineage(self, m: Module, node: ast.AST, depth: int = 0) -> Iterator[tuple[Module, ast.AST]]:
        """Yields a class and its ancestors: the definition of each of the project's, and the name of any other."""
        found = (m, node) if isinstance(node, ast.ClassDef) else self.declared(m, node)
        if found and isinstance(found[1], ast.ClassDef) and depth < 8:
            yield found
            for base in found[1].bases:
                yield from self.lineage(found[0], base.value if isinstance(base, ast.Subscript) else base, depth + 1)
        else:
            yield m, node

    def methods(self, m: Module, node: ast.AST) -> list[Definition]:
        classes = [(home, found) for home, found in self.lineage(m, node) if isinstance(found, ast.ClassDef)]
        return [Definition(home, f) for home, found in classes for f in found.body if isinstance(f, FUNCTIONS)]

    def callees(self, m: Module, call: ast.Call) -> list[Definition]:
        """Is Project.callees, which also follows a call of an object, and keeps to the class that a call names."""
        owner = receiver(call)
        if owner and (own := [d for d in self.methods(m, owner) if d.node.name == last_name(call.func)]):
            return own[:1]
        return self.project.callees(m, call) or self.call_methods(m, call.func)

    def call_methods(self, m: Module, name: ast.expr) -> list[Definition]:
        """Returns the __call__ of the object that a name holds, if its class is the project's."""
        local = m.values(name) if isinstance(name, ast.Name) and m.function(name) else []
        home, made = (m, local[0]) if local else self.declared(m, name) or (m, name)
        methods = self.methods(home, made.func) if isinstance(made, ast.Call) else []
        return [d for d in methods if d.node.name == "__call__"][:1]

    def method_named(self, name: ast.expr) -> Definition | None:
        """Returns the method that auth.current_user stands for, if the project has only one of that name."""
        found = self._methods.get(name.attr, []) if isinstance(name, ast.Attribute) else []
        return found[0] if len(found) == 1 else None

    def refuses(self, d: Definition, request: bool = False, hops: int = 3) -> bool:
        """Whether a function, or one that it calls for that purpose, can refuse: anything, or a request.

        It looks through at most `hops` calls whose result is used, since those lead all over a project.
        """
        key = d.node, request, hops
        if key not in self._refuses:
            self._refuses[key] = False  # in case it calls itself
            statements = d.module.own(d.node, ast.Raise, ast.Expr, ast.Return, ast.Assign)
            self._refuses[key] = any(self._is_refusal(d.module, stmt, request, hops) for stmt in statements)
        return self._refuses[key]

    def _is_refusal(self, m: Module, stmt: ast.stmt, request: bool, hops: int) -> bool:
        if self.turns_away(m, stmt) or self.answers_no(m, stmt) or always_raises(m, self, stmt):
            return not _reports_error(m, stmt)
        if isinstance(stmt, ast.Raise):
            handling = any(isinstance(parent, ast.ExceptHandler) for _, parent in m.ancestry(stmt))
            depends = m.is_guarded(stmt) or follows_passing_on(m, stmt)
            return not request and not handling and depends and idioms.raises(m, stmt)
        value = getattr(stmt, "value", None)
        call = value.value if isinstance(value, ast.Await) else value
        if not isinstance(call, ast.Call):
            return False
        callees = self.callees(m, call)
        if isinstance(stmt, ast.Expr):
            return any(self.refuses(d, request, hops) for d in callees) if callees else names_check(call)
        # A call whose result is used has other work, so it counts only if it is sure to be able to refuse a request.
        return hops > 0 and bool(callees) and all(self.refuses(d, True, hops - 1) for d in callees)

    def turns_away(self, m: Module, stmt: ast.stmt) -> bool:
        """Whether stmt plainly refuses a request: by a status, or by an exception that stands for one."""
        if not isinstance(stmt, ast.Raise) or not stmt.exc:
            return idioms.rejects(stmt)
        raised = stmt.exc
        if isinstance(raised, ast.Call):
            given = [*raised.args, *(k.value for k in raised.keywords if k.arg in CATALOG["http.status_keywords"])]
            if any(idioms.is_bad_status(each) and (integer(each) or 0) < 500 for each in given):
                return True
            raised = raised.func
        names = (getattr(node, "name", "") or last_name(node) for _, node in self.lineage(m, raised))
        listed = any(name in CATALOG["statement.request_errors"] for name in names)
        return listed or has_failure_status(m, self, raised, below=500)

    def answers_no(self, m: Module, stmt: ast.stmt) -> bool:
        """Whether stmt returns a refusal that shows no status of its own, such as a redirect to the login."""
        if stmt not in self._answers:
            self._answers[stmt] = False  # in case a function returns its own result
            self._answers[stmt] = isinstance(stmt, ast.Return) and says_no(m, self, stmt)
        return self._answers[stmt]


def _reports_error(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt answers for a handler that has failed, as opposed to keeping a request from it."""
    tries = [m.parents[parent] for _, parent in m.ancestry(stmt) if isinstance(parent, ast.ExceptHandler)]
    tried = [node for each in tries for inner in getattr(each, "body", []) for node in ast.walk(inner)]
    return any(isinstance(node, ast.Call) and node in m.parents and passes_on(m, node) for node in tried)


def argument(d: Definition, call: ast.Call, name: str) -> ast.expr | None:
    """Returns what a call gives for a function's parameter."""
    bound = d.is_method and "staticmethod" not in map(last_name, d.node.decorator_list)
    names = [arg.arg for arg in (*d.node.args.posonlyargs, *d.node.args.args)][bound:]
    given = dict(zip(names, itertools.takewhile(lambda arg: not isinstance(arg, ast.Starred), call.args)))
    return given.get(name) or next((k.value for k in call.keywords if k.arg == name), None)


def shares_value(d: Definition) -> bool:
    """Whether a guard leaves a value for the handler, in Flask's g or on the request. It then cannot simply go."""
    stored = [target for stmt in d.module.own(d.node, ast.Assign, ast.AnnAssign) for target in targets(stmt)]
    holders = (dotted(target.value) for target in stored if isinstance(target, (ast.Attribute, ast.Subscript)))
    return any(holder in CATALOG["attachment.holders"] for holder in holders)


def nested(d: Definition) -> Iterator[Definition]:
    """Yields the functions that are defined inside a function, however deeply."""
    for node in ast.walk(d.node):
        if isinstance(node, FUNCTIONS) and node is not d.node and node in d.module.parents:
            yield Definition(d.module, node)
