"""Facts that need all of a project's files: which functions are refusal helpers, and which return an exit status."""

from __future__ import annotations

import ast
import collections
from typing import NamedTuple

from . import idioms
from .catalog import CATALOG
from .module import Function, Module, body, call_of, parameters, receiver
from .names import dotted, is_constant, last_name
from .sites import without_not
from .unimportant import only_logs

# The methods of built-in types. On an object of unknown type, a call of one is not taken for a call into the
# project.
_COMMON = {name for kind in (list, dict, set, str) for name in dir(kind)}


class Definition(NamedTuple):
    module: Module
    node: Function

    @property
    def is_method(self) -> bool:
        return self.module.is_method(self.node)


class Helper(NamedTuple):
    """A function whose only job is to refuse.

    If parameter is empty, it always refuses, as fail("…") does. Otherwise it refuses unless that parameter's
    truth equals passes, as require(ok) does.
    """

    parameter: str = ""
    position: int = 0
    passes: bool = True

    def argument(self, call: ast.Call) -> ast.expr | None:
        given = call.args[: self.position + 1]
        if len(given) > self.position and not any(isinstance(arg, ast.Starred) for arg in given):
            return given[-1]
        return next((k.value for k in call.keywords if k.arg == self.parameter), None)


class Project:
    def __init__(self, modules: list[Module], named: list[str]) -> None:
        self._modules, self._named = modules, named
        self._definitions: dict[str, list[Definition]] = collections.defaultdict(list)
        self._helpers: dict[Function, Helper | None] = {}
        self.seen: set[str] = set()
        for m in modules:
            for function in m.functions():
                self._definitions[function.name].append(Definition(m, function))
                self._is_named(f"{m.name}.{m.declaration(function)}")
            for call in m.all(ast.Call) if named else ():
                self._calls_named(m, call)
        self.mains = self._mains()

    def callees(self, m: Module, call: ast.Call) -> list[Definition]:
        """Returns the functions of the project that a call may reach."""
        *path, name = m.full_name(call.func).split(".")
        known = self._definitions.get(name or last_name(call.func), [])
        if isinstance(call.func, ast.Name):
            scope = m.scope(call)
            while known:
                local = [d for d in known if d.module is m and m.scope(d.node) is scope and not d.is_method]
                if local or scope is m.tree:
                    break
                scope = m.scope(scope)
            if known and (local or not path):
                return local
        exported = [d for d in known if d.module.scope(d.node) is d.module.tree]
        if path and (inside := [d for d in exported if d.module.name == path[-1]]):
            return inside
        if isinstance(call.func, ast.Name):
            ours = not path or not path[0] or any(f"/{path[0]}/" in d.module.path for d in exported)
            return exported if ours else []
        methods = [d for d in known if d.is_method]
        if dotted(receiver(call) or call) in ("self", "cls"):
            return methods if not _is_common(name) else [d for d in methods if d.module is m]
        return [] if _is_common(last_name(call.func)) else methods

    def helper_called(self, m: Module, stmt: ast.stmt) -> Helper | None:
        call = call_of(stmt)
        if not call:
            return None
        kinds = {self.helper(d) for d in self.callees(m, call)}
        helper = kinds.pop() if len(kinds) == 1 else None
        if helper and helper.parameter:
            checked = helper.argument(call)
            if not checked or is_constant(checked, helper.passes):
                return None
        return helper or (Helper() if self._calls_named(m, call) else None)

    def helper(self, d: Definition) -> Helper | None:
        if d.node not in self._helpers:
            self._helpers[d.node] = None  # in case it calls itself
            named = self._is_named(f"{d.module.name}.{d.module.declaration(d.node)}")
            self._helpers[d.node] = self._infer(d) or (Helper() if named else None)
        return self._helpers[d.node]

    def _is_named(self, full: str) -> bool:
        matches = {n for n in self._named if f".{full}".endswith(f".{n}") or n.endswith(f".{full}") and "." in full}
        self.seen |= matches
        return bool(matches)

    def _calls_named(self, m: Module, call: ast.Call) -> bool:
        return bool(self._named) and self._is_named(m.full_name(call.func) or last_name(call.func))

    def _infer(self, d: Definition) -> Helper | None:
        m, function = d
        decorators = set(map(last_name, function.decorator_list))
        if function.name.endswith("__") or decorators - {"staticmethod", "classmethod"}:
            return None
        if function.name == "main" or m.own(function, ast.Yield, ast.YieldFrom):
            return None
        steps = body(function)
        if steps and isinstance(steps[-1], ast.Return) and dotted(steps[-1].value or steps[-1]) in parameters(function):
            steps = steps[:-1]
        if self._only_refuses(d, steps):
            return Helper()
        if not steps or not isinstance(check := steps[0], (ast.Assert, ast.If)):
            return None
        if isinstance(check, ast.Assert):
            passes, refuses = True, len(steps) == 1
        elif len(check.body) == 1 and isinstance(check.body[0], ast.Return) and not call_of(check.body[0]):
            passes, refuses = True, self._only_refuses(d, check.orelse + steps[1:])
        else:
            passes, refuses = False, len(steps) == 1 and not check.orelse and self._only_refuses(d, check.body)
        test, passes = without_not(check.test, passes)
        names = parameters(function)[d.is_method and "staticmethod" not in decorators :]
        return Helper(dotted(test), names.index(dotted(test)), passes) if refuses and dotted(test) in names else None

    def _only_refuses(self, d: Definition, block: list[ast.stmt]) -> bool:
        m = d.module
        work = [stmt for stmt in block if not only_logs(m, stmt) and not _prepares_message(stmt)]
        if len(work) == 2 and isinstance(work[1], ast.Return) and not call_of(work[1]):
            work.pop()
        if len(work) != 1:
            return False
        stmt = work[0]
        if idioms.collects(m, stmt):
            # errors.extend(check(x)) may add nothing, so it does not always refuse.
            return isinstance(stmt, ast.Assign) or last_name(call_of(stmt)) not in ("", "extend", "update")
        if idioms.exit_status(m, stmt) and CATALOG["refusal.helpers"].within(d.node.name):
            return True
        return idioms.raises(m, stmt) or idioms.aborts(m, stmt) or self._passes_on(m, stmt)

    def _passes_on(self, m: Module, stmt: ast.stmt) -> bool:
        return (isinstance(stmt, ast.Expr) and idioms.rejects(stmt)) or self.helper_called(m, stmt) == Helper()

    def is_covered(self, d: Definition) -> bool:
        """Whether d is a private helper whose every use is a site.

        The refusal inside it would only repeat those sites.
        """
        name = d.node.name
        if not (name.startswith("_") or d.module.function(d.node)) or not self.helper(d) or not self._infer(d):
            return False
        searched = self._modules if name.startswith("_") else [d.module]
        uses = [
            (m, n) for m in searched if name in m.text for n in m.all(ast.Name, ast.Attribute) if last_name(n) == name
        ]
        for m, use in uses:
            stmt = m.statement(use)
            call = call_of(stmt)
            if not call or call.func is not use or not self.helper_called(m, stmt):
                return False
        return bool(uses)

    def _mains(self) -> set[Function]:
        """Returns the functions whose result is an exit status."""
        pending = [d for name in ("main", "_main") for d in self._definitions.get(name, [])]
        for m in self._modules:
            for stmt in m.all(ast.Expr, ast.Raise) if "xit" in m.text else ():
                pending += self.delegates(m, idioms.exit_status(m, stmt))
        mains: set[Function] = set()
        while pending:
            m, function = pending.pop()
            if function not in mains:
                mains.add(function)
                pending += [d for stmt in m.own(function, ast.Return) for d in self.delegates(m, stmt.value)]
        return mains

    def delegates(self, m: Module, status: ast.expr | None) -> list[Definition]:
        """Returns the functions of the project whose result is the exit status, as main's is in sys.exit(main())."""
        if isinstance(status, ast.Await):
            status = status.value
        if isinstance(status, ast.Call) and m.full_name(status.func) == "asyncio.run" and status.args:
            status = status.args[0]
        return self.callees(m, status) if isinstance(status, ast.Call) else []


def _is_common(name: str) -> bool:
    return name in _COMMON or name in CATALOG["calls.builtin_methods"]


def _prepares_message(stmt: ast.stmt) -> bool:
    """Whether stmt only builds a message, or sets a flag."""
    if not isinstance(stmt, ast.Assign):
        return False
    target = stmt.targets[0]
    return isinstance(target, ast.Name) or (isinstance(target, ast.Attribute) and isinstance(stmt.value, ast.Constant))
