"""The edits that the operators of this package share."""

from __future__ import annotations

import ast

from .. import noise, weave
from ..module import Module, affects_scope
from ..names import string
from ..sites import Site, Sites
from ..tokens import Token
from ..weave import FIRE, Patch

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


class Edits:
    """Adds sites to a file. One may repeat the edit of another family, but never that of a refusal."""

    def __init__(self, sites: Sites) -> None:
        self.sites, self.module = sites, sites.module
        # The statements that refuse, whichever operator found them.
        self.refusals = set(sites.refusals)
        plain = [s for s in sites.found if s.operator.startswith("refusal.") and not noise.is_noise(self.module, s)]
        self._plain_lines = {self._line(site.start) for site in plain}
        # The ifs that a mutant of their refusal already makes come out the other way.
        self.decided: set[ast.If] = set()
        self._made: set[tuple[int, int, str]] = set()

    def _line(self, offset: int) -> int:
        return self.module.text.rfind("\n", 0, offset)

    def retire(self, refusal: ast.stmt) -> None:
        """Retires the mutant that skips a refusal, so that another can take its line."""
        old = [site for site in self.sites.found if site.node is refusal and site.operator.startswith("refusal.")]
        self.sites.replaced += old
        self._plain_lines -= {self._line(site.start) for site in old}

    def touches(self, node: ast.expr) -> bool:
        """Whether a mutant of this package edits node, or a part of it."""
        start, end = self.module.start(node), self.module.end(node)
        return any(start <= first and last <= end for first, last, _ in self._made)

    def add(
        self,
        operator: str,
        node: ast.AST,
        new: str,
        patches: list[Patch],
        span: tuple[int, int] | None = None,
        context: str = "",
    ) -> None:
        """Adds a mutant, as Sites.add does. One with a context is a check of its own."""
        m = self.module
        start, end = span or (m.start(node), m.end(node))
        edit = start, end, m.padded(start, end, new)
        shares_line = self._line(start) in self._plain_lines
        if edit in self._made or (shares_line and operator not in ("refusal.fallthrough", "refusal.shortcut")):
            return
        self._made.add(edit)
        stmt = m.statement(node)
        parent = m.parents[stmt]
        guarded = stmt in self.refusals and isinstance(parent, ast.If) and stmt in parent.body
        check = start if context else m.start(parent if guarded else stmt)
        self.sites.found.append(Site(operator, node, *edit, patches, context, check))

    def replace(self, operator: str, node: ast.expr, new: str, context: str = "") -> None:
        if not affects_scope(node):
            self.add(operator, node, new, either(self.module, node, new), context=context)

    def force(self, operator: str, node: ast.expr, value: bool) -> None:
        """Adds a mutant in which a condition is still evaluated, but always has the given value."""
        new = self.sites.forced(node, value)
        bare = isinstance(self.module.parents[node], (ast.stmt, ast.comprehension))
        self.add(operator, node, new if bare else f"({new})", weave.force(self.module, node, value))

    def skip(self, operator: str, stmt: ast.stmt, context: str = "") -> None:
        """Adds a mutant that skips a call, a del, the setting of an entry, a return or a jump."""
        m = self.module
        if stmt in self.refusals or affects_scope(stmt):
            return
        self.refusals.add(stmt)
        parent = m.parents[stmt]
        if isinstance(stmt, ast.Expr):
            woven = weave.skip(m, stmt)
        elif isinstance(stmt, ast.Assign) and isinstance(entry := stmt.targets[0], ast.Subscript):
            woven = either(m, entry.value, "{}") + either(m, stmt.value, "None")
        elif isinstance(parent, ast.If) and parent.body == [stmt] and not parent.orelse:
            # Other families rewrite such a statement and its line, so the switch goes into the condition.
            woven = weave.wrap(m, parent.test, "((", f") and not {FIRE})")
        else:
            woven = weave.skip(m, stmt) if has_own_lines(m, stmt) else []
            # Python allows one `if` on a line, so a statement that another family skips is left to its plain edit.
            if any(woven == site.patches for site in self.sites.found):
                woven = []
        self.add(operator, stmt, "pass", woven, context=context)

    def drop(self, operator: str, item: ast.expr, context: str = "") -> None:
        """Adds a mutant that drops an element of a list, a base of a class, an argument, or a value with its key."""
        if edit := removal(self.module, item):
            self.add(operator, item, *edit, context)


def removal(m: Module, item: ast.expr, instead: str = "") -> tuple[str, list[Patch], tuple[int, int]] | None:
    """Returns the text, the woven form and the range of the edit that Edits.drop makes.

    A keyword argument or an entry of a dict may be replaced by another, `instead`.
    """
    holder = m.parents[item]
    named = isinstance(holder, ast.keyword)
    holder = m.parents[holder] if named else holder
    slot = _slot(m, holder, item)
    if not slot or affects_scope(item):
        return None
    start, end, after = slot
    if named:
        opening, closing = f"**(_naysay.keywords({instead}) if {FIRE} else _naysay.keywords(", "))"
    elif isinstance(holder, ast.Dict):
        opening, closing = f"**({{{instead}}} if {FIRE} else {{", "})"
    else:
        opening, closing = f"*(() if {FIRE} else (", ",))"
    # The range includes the sign after the item, which puts this patch outside every wrap of the item alone.
    woven = [Patch(start, after.end, opening), weave.insert(end, closing)]
    if isinstance(holder, ast.Tuple) and len(holder.elts) == 2 and item is holder.elts[0]:
        instead = "*()"  # or the other might be no tuple
    return instead, woven, (start, after.end if after.text == "," and not instead else end)


def either(m: Module, node: ast.expr, new: str) -> list[Patch]:
    """Is weave.either, or no woven form if `new` holds a string of several lines, which would move those below."""
    woven = weave.either(m, node, new)
    return [] if "\n" in woven[0].before else woven


def imported(m: Module, package: str, name: str) -> str:
    """Returns code for a name of a package, whether or not the file imports it."""
    imports = (alias for stmt in m.tree.body if isinstance(stmt, ast.ImportFrom) for alias in stmt.names)
    return (
        name if any(alias.name == name and not alias.asname for alias in imports) else f'__import__("{package}").{name}'
    )


def has_own_lines(m: Module, stmt: ast.stmt) -> bool:
    block, at = m.place(stmt)
    return all(map(m.starts_line, block[at : at + 2]))


def _slot(m: Module, holder: ast.AST, item: ast.expr) -> tuple[int, int, Token] | None:
    """Returns the range around item that commas or holder's brackets bound, and the sign that follows it."""
    if isinstance(holder, ast.Tuple) and m.start(holder) == m.start(holder.elts[0]):
        return None
    depth = 0
    inside: list[Token] = []
    for token in m.tokens(m.start(holder), m.end(holder)):
        if depth == 1 and token.text in (",", *_CLOSING):
            if inside and inside[0].start <= m.start(item) and m.end(item) <= inside[-1].end:
                return inside[0].start, inside[-1].end, token
            inside = []
        elif depth:
            inside.append(token)
        depth += (token.text in _OPENING) - (token.text in _CLOSING)
    return None


def subject(m: Module, node: ast.AST) -> str:
    """Returns the name of what node is attached to: a parameter, a field, a variable, a route or a function."""
    while node is not m.tree:
        if isinstance(node, ast.arg):
            return node.arg
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            return node.name
        if isinstance(node, ast.Call) and node.args and "/" in string(node.args[0]):
            return string(node.args[0])
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
            return m.flat(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        parent = m.parents[node]
        if isinstance(parent, ast.arguments):
            return next((arg.arg for arg, default in defaults(parent) if default is node), "parameter")
        node = parent
    return m.name


def defaults(args: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Returns each named parameter with its default."""
    positional = [*args.posonlyargs, *args.args]
    missing: list[ast.expr | None] = [None] * (len(positional) - len(args.defaults))
    return [*zip(positional, [*missing, *args.defaults]), *zip(args.kwonlyargs, args.kw_defaults)]
