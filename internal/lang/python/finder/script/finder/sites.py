"""The sites of one file, and the edits that several operators share."""

from __future__ import annotations

import ast
from typing import NamedTuple

from . import weave
from .module import Module, affects_scope
from .tokens import flat, normalize
from .weave import Patch

_PRIMARIES = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Constant)


class Site(NamedTuple):
    operator: str
    node: ast.AST
    start: int
    end: int
    replacement: str
    patches: list[Patch]
    # What a constraint or an attachment applies to, such as a field.
    context: str = ""
    # Where the site's check starts, if not at the statement around it.
    check: int | None = None


class Guard(NamedTuple):
    text: str = ""
    start: int = 0
    end: int = 0


class Sites:
    """Collects the mutants of one file.

    The families run in turn, and each uses refusals, skipped and is_forced to avoid repeating an earlier one's
    edit.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self.found: list[Site] = []
        self.refusals: set[ast.stmt] = set()
        self.skipped: set[ast.stmt] = set()
        # The sites whose edit lets nothing through, and which a later operator replaces.
        self.replaced: list[Site] = []
        self._forced: set[tuple[ast.expr, bool]] = set()
        self._edits: set[tuple[int, int, str]] = set()

    def add(
        self, operator: str, node: ast.AST, new: str, patches: list[Patch], span: tuple[int, int] | None = None
    ) -> None:
        """Adds a mutant that replaces node, or a span within it, by the code `new`.

        patches are its woven form; without any, the mutant is run from its plain form, which is slower.
        """
        m = self.module
        start, end = span or (m.start(node), m.end(node))
        edit = start, end, m.padded(start, end, new)
        if edit not in self._edits and new != m.text[start:end]:
            self._edits.add(edit)
            self.found.append(Site(operator, node, *edit, patches))

    def replace(self, operator: str, node: ast.expr, new: str, when: str = "") -> None:
        """Adds a mutant that replaces an expression by the code `new`. For `when`, see weave.either."""
        self.add(operator, node, new, weave.either(self.module, node, new, when))

    def replace_part(self, operator: str, node: ast.expr, span: tuple[int, int], new: str) -> None:
        """Adds a mutant that replaces a span within an expression, such as its operator."""
        m = self.module
        self.add(operator, node, new, weave.either(m, node, m.edited(node, (*span, new))), span)

    def skip(self, operator: str, stmt: ast.stmt) -> None:
        """Adds a mutant that skips a statement."""
        if stmt not in self.skipped:
            self.skipped.add(stmt)
            self.add(operator, stmt, self._nothing(stmt), weave.skip(self.module, stmt))

    def _nothing(self, stmt: ast.stmt) -> str:
        """Returns a statement that does nothing, to replace stmt.

        It keeps any yield or := of stmt, unevaluated, so that a generator stays a generator and a local variable
        stays local.
        """
        if not affects_scope(stmt):
            return "pass"
        kept = [f"({n.target.id} := None)" for n in ast.walk(stmt) if isinstance(n, ast.NamedExpr)]
        if any(isinstance(n, (ast.Yield, ast.YieldFrom)) for n in ast.walk(stmt)):
            if not kept and isinstance(self.module.scope(stmt), ast.FunctionDef):
                return "yield from ()"
            kept.append("(yield)")
        return " and ".join(["False", *kept])

    def force(self, operator: str, node: ast.expr, value: bool) -> None:
        """Adds a mutant in which a condition is still evaluated, but always has the given value."""
        if self.is_forced(node, value):
            return
        m = self.module
        self.mark_forced(node, value)
        new = self.forced(node, value)
        bare = isinstance(m.parents[node], (ast.stmt, ast.comprehension))
        self.add(operator, node, new if bare else f"({new})", weave.force(m, node, value))

    def forced(self, node: ast.expr, value: bool) -> str:
        if isinstance(node, ast.Constant) and bool(node.value) != value:
            return str(value)
        return f"{self.operand(node)} {'or True' if value else 'and False'}"

    def mark_forced(self, node: ast.expr, value: bool) -> None:
        self._forced.add(without_not(node, value))

    def is_forced(self, node: ast.expr, value: bool) -> bool:
        return without_not(node, value) in self._forced

    def operand(self, node: ast.expr) -> str:
        """Returns node's code in a form that can stand beside `and`, `or` and `not`."""
        code = self.module.code(node)
        tight = isinstance(node, (*_PRIMARIES, ast.Compare, ast.UnaryOp, ast.BinOp, ast.Await))
        return code if tight and "\n" not in code else f"({code})"

    def primary(self, node: ast.expr) -> str:
        """Returns node's code in a form that can stand wherever a call can."""
        code = self.module.code(node)
        return code if isinstance(node, (*_PRIMARIES, ast.JoinedStr)) and "\n" not in code else f"({code})"

    def guard(self, node: ast.AST) -> Guard:
        """Returns the innermost condition under which node runs."""
        m = self.module
        for child, parent in m.ancestry(node):
            if isinstance(parent, (ast.If, ast.While, ast.IfExp)) and child is not parent.test:
                holds = child is parent.body or (isinstance(parent.body, list) and child in parent.body)
                text = m.flat(parent.test)
                return Guard(text if holds else f"not ({text})", m.start(parent.test), m.end(parent.test))
            if isinstance(parent, ast.ExceptHandler) and child is not parent.type:
                end = m.end(parent.type) if parent.type else m.start(parent) + len("except")
                text = f"except {m.flat(parent.type)}" if parent.type else "except"
                return Guard(text, m.start(parent), end)
            if isinstance(child, ast.stmt) and (pattern := getattr(parent, "pattern", None)):
                start, end = m.start(pattern), m.end(getattr(parent, "guard", None) or pattern)
                return Guard("case " + flat(m.text[start:end]), start, end)
        return Guard()

    def check(self, site: Site) -> int:
        """Returns the start of the check or the statement that a site is part of."""
        if site.check is not None:
            return site.check
        m = self.module
        stmt = m.statement(site.node)
        parent = m.parents[stmt]
        return m.start(parent if stmt in self.refusals and isinstance(parent, ast.If) and stmt in parent.body else stmt)

    def fingerprint(self, site: Site, guard: Guard) -> str:
        """Returns the text that a mutant's id is made from: its code and its guard, without their layout."""
        m = self.module
        parts = [m.text[site.start : site.end], guard.text]
        if not isinstance(site.node, ast.stmt):
            parts += [site.replacement, m.code(site.node)]
        if site.context:
            parts.append(site.context)
        return " | ".join(map(normalize, parts))


def without_not(node: ast.expr, value: bool) -> tuple[ast.expr, bool]:
    """Turns `not x` being true into x being false."""
    while isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        node, value = node.operand, not value
    return node, value
