"""Facts about guards that need all of a project's files: what a name stands for, and whether that can refuse."""

from __future__ import annotations

import ast
import collections
import itertools
from typing import Iterator

from .. import idioms
from ..catalog import CATALOG
from ..module import FUNCTIONS, Function, Module, body, call_of, parameters, targets
from ..names import dotted, integer, last_name, string
from ..project import Definition, Project
from ..unimportant import only_logs
from .conditions import branch, finds_fault


class Knowledge:
    def __init__(self, project: Project, modules: list[Module]) -> None:
        self.project = project
        self._declared: dict[str, list[tuple[Module, ast.AST]]] = collections.defaultdict(list)
        self._refuses: dict[tuple[Function, bool], bool] = {}
        for m in modules:
            declarations: list[Function | ast.ClassDef] = [*m.functions(), *m.all(ast.ClassDef)]
            for node in declarations:
                if not isinstance(m.scope(node), ast.ClassDef):
                    self._declared[node.name].append((m, node))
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

    def refuses(self, d: Definition, request: bool = False) -> bool:
        """Whether a function, or one that it calls for that purpose, can refuse: anything, or a request."""
        key = d.node, request
        if key not in self._refuses:
            self._refuses[key] = False  # in case it calls itself
            statements = d.module.own(d.node, ast.Raise, ast.Expr, ast.Return, ast.Assign)
            self._refuses[key] = any(self._is_refusal(d.module, stmt, request) for stmt in statements)
        return self._refuses[key]

    def _is_refusal(self, m: Module, stmt: ast.stmt, request: bool) -> bool:
        if self.turns_away(m, stmt) or self.answers_no(m, stmt):
            return not _reports_error(m, stmt)
        if isinstance(stmt, ast.Raise):
            handling = any(isinstance(parent, ast.ExceptHandler) for _, parent in m.ancestry(stmt))
            depends = m.is_guarded(stmt) or _follows_passing_on(m, stmt)
            return not request and not handling and depends and idioms.raises(m, stmt)
        call = call_of(stmt) if isinstance(stmt, ast.Expr) else None
        return call is not None and any(self.refuses(d, request) for d in self.project.callees(m, call))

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
        return any(name in CATALOG["statement.request_errors"] for name in names)

    def answers_no(self, m: Module, stmt: ast.stmt) -> bool:
        """Whether stmt returns a refusal that shows no status of its own, such as a redirect to the login."""
        call, function = call_of(stmt), m.function(stmt)
        if not call or not function or not isinstance(stmt, ast.Return):
            return False
        name, within = last_name(call.func), branch(m, stmt)
        if name in CATALOG["statement.refusing_answers"]:
            return True
        faulted = bool(within and finds_fault(within[0].test, within[1])) or _follows_admission(m, stmt)
        if name in CATALOG["statement.redirects"]:
            to_login = CATALOG["statement.logins"].within(*(string(n) or last_name(n) for n in ast.walk(call)))
            if faulted or _follows_passing_on(m, stmt) or _follows_complaint(m, stmt):
                return True
            return bool(within and (is_hook(m, function) or (to_login and _asks_who(within[0].test))))
        if any(_builds_failure(d, call) for d in self.project.callees(m, call)):
            return True
        answers = is_hook(m, function) or name in CATALOG["statement.answers"]
        return faulted and answers and not passes_on(m, call) and not _also_shows_form(m, function)


def _also_shows_form(m: Module, function: Function) -> bool:
    """Whether a view has Form(request.POST or None), so that a plain GET gets the answer for an invalid form."""
    return any(last_name(each.values[0]) == "POST" for each in m.own(function, ast.BoolOp))


def _asks_who(test: ast.expr) -> bool:
    names = [string(node) or last_name(node) for node in ast.walk(test)]
    return CATALOG["auth.parties"].within(*(n for n in names if n != "request")) or CATALOG["auth.logins"].within(
        *names
    )


def admission(m: Module, stmt: ast.stmt) -> ast.If | None:
    """Returns the `if …: return …` just before stmt, to which stmt is the else."""
    block, at = m.place(stmt)
    before = next((s for s in reversed(block[:at]) if not isinstance(s, ast.Expr)), None)
    if not isinstance(before, ast.If) or not isinstance(before.body[-1], ast.Return):
        return None
    return None if before.orelse and isinstance(before.orelse[-1], ast.Return) else before


def _follows_admission(m: Module, stmt: ast.stmt) -> bool:
    check = admission(m, stmt)
    return bool(check and finds_fault(check.test, False) and not finds_fault(check.test, True))


def _follows_passing_on(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is reached only if the `if` before it did not return the next handler's answer."""
    block, at = m.place(stmt)
    before = next((s for s in reversed(block[:at]) if not isinstance(s, (ast.Expr, ast.Assign))), None)
    returns = [n for n in ast.walk(before) if isinstance(n, ast.Return)] if isinstance(before, ast.If) else []
    return any(passes_on(m, call) for call in map(call_of, returns) if call and call in m.parents)


def _follows_complaint(m: Module, stmt: ast.stmt) -> bool:
    """Whether all that happens between a condition and stmt is that the user is shown an error, as by flash."""
    block, at = m.place(stmt)
    check = admission(m, stmt)
    if not check and not branch(m, stmt):
        return False
    steps = block[block.index(check) + 1 if check else 0 : at]
    complaints = [step for step in steps if _complains(call_of(step))]
    return bool(complaints) and all(step in complaints or only_logs(m, step) for step in steps)


def _complains(call: ast.Call | None) -> bool:
    if not call or not CATALOG["statement.messengers"].within(dotted(call.func)):
        return False
    return CATALOG["statement.complaints"].within(*(string(node) or last_name(node) for node in ast.walk(call)))


def _reports_error(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt answers for a handler that has failed, as opposed to keeping a request from it."""
    tries = [m.parents[parent] for _, parent in m.ancestry(stmt) if isinstance(parent, ast.ExceptHandler)]
    tried = [node for each in tries for inner in getattr(each, "body", []) for node in ast.walk(inner)]
    return any(isinstance(node, ast.Call) and node in m.parents and passes_on(m, node) for node in tried)


def _builds_failure(d: Definition, call: ast.Call) -> bool:
    """Whether a function makes the answer of a 4xx or 5xx status, its own or one that the call gives."""
    returns = d.module.own(d.node, ast.Return)
    if any(map(idioms.is_bad_status, [*call.args, *(k.value for k in call.keywords)])):
        return any(name in CATALOG["statement.status_parameters"] for name in parameters(d.node))
    return len(returns) == 1 and returns[0] in body(d.node) and idioms.rejects(returns[0])


def is_hook(m: Module, function: Function) -> bool:
    """Whether a function runs before a handler: as a hook, a middleware or the wrapper that a decorator makes."""
    return (
        function.name in CATALOG["attachment.hook_methods"]
        or any(last_name(each) in CATALOG["attachment.hooks"] for each in function.decorator_list)
        or any(passes_on(m, call) for call in m.own(function, ast.Call))
    )


def passes_on(m: Module, call: ast.Call) -> bool:
    """Whether call hands the request to the next handler, or to the function that a decorator wraps."""
    if last_name(call.func) in CATALOG["attachment.next_handlers"] or dotted(call.func) == "self.app":
        return True
    function = m.function(call)
    outer = m.function(function) if function else None
    return bool(outer and dotted(call.func) in parameters(outer)[:1])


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
