"""Finds the places where a bad item is left out, or a credential kept back."""

from __future__ import annotations

import ast

from ..catalog import CATALOG
from ..module import LOOPS, Module, targets
from ..names import is_constant, last_name, names_in, string
from ..sites import without_not
from ..unimportant import is_only_exit, is_unimportant, only_logs
from .conditions import branch, conjuncts, finds_fault, yes_of
from .edits import Edits
from .forms import is_suspect
from .knowledge import Knowledge

_OPERATOR = "refusal.skip"


# Operator refusal.skip, revision 1.
# Lets in an item that a continue, a break, a bare return or a filter leaves
# out for being unsafe, forbidden or outside its folder. Also sends a credential
# that a condition on the host or the scheme keeps back. exits.py adds the jumps
# that are known by their shape alone.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for stmt in m.all(ast.Continue, ast.Break, ast.Return):
        within = branch(m, stmt)
        if not within or getattr(stmt, "value", None) or changes_nothing(m, stmt):
            continue
        block, condition = m.place(stmt)[0], without_not(within[0].test, within[1])
        bad = finds_fault(*condition) or is_suspect(*condition) or _picks_credential(*condition)
        # After a reason was recorded, the jump is part of that refusal.
        if edits.refusals.isdisjoint(block) and (bad or _ends_scan(m, stmt)):
            edits.skip(_OPERATOR, stmt)
    for generator in m.all(ast.comprehension):
        for test in generator.ifs:
            for part in conjuncts(test):
                if _filters_bad_items(m, generator, part):
                    edits.force(_OPERATOR, part, True)
    for check in m.all(ast.If):
        if not check.orelse and check.test in m.parents and any(map(_sends_credential, check.body)):
            for part in conjuncts(check.test):
                if CATALOG["skip.destinations"].within(*names_in(part)):
                    edits.force(_OPERATOR, part, True)


def changes_nothing(m: Module, stmt: ast.stmt) -> bool:
    """Whether skipping a jump would change nothing, or only hang its loop."""
    after = m.successor(stmt)
    if isinstance(stmt, ast.Continue):
        return isinstance(after, LOOPS) and any(parent is after for _, parent in m.ancestry(stmt))
    return is_only_exit(m, [stmt]) or (isinstance(stmt, ast.Return) and not after)


def _ends_scan(m: Module, stmt: ast.stmt) -> bool:
    """Whether stmt is a break by which a deciding function gives up its search for a reason to say yes."""
    function = m.function(stmt)
    if not isinstance(stmt, ast.Break) or not function or not yes_of(m, function):
        return False
    loop = next(parent for _, parent in m.ancestry(stmt) if isinstance(parent, LOOPS))
    says_yes = any(isinstance(n, (ast.Assign, ast.Return)) and is_constant(n.value, True) for n in ast.walk(loop))
    return says_yes and all(each is stmt or only_logs(m, each) for each in m.place(stmt)[0])


def _filters_bad_items(m: Module, generator: ast.comprehension, test: ast.expr) -> bool:
    if is_unimportant(m, test) or last_name(m.parents[m.parents[generator]]) in ("any", "all", "sum", "len"):
        return False
    inner, value = without_not(test, False)
    return _picks_credential(inner, value) or finds_fault(test, False)


def _picks_credential(test: ast.expr, value: bool) -> bool:
    """Whether test having that value means that a header is one with a credential."""
    if not isinstance(test, ast.Compare) or isinstance(test.ops[0], (ast.Eq, ast.In)) != value:
        return False
    # `"Cookie" in headers` asks whether there is one, and picks nothing out.
    return any(string(node).lower() in CATALOG["skip.credentials"] for node in ast.walk(test.comparators[0]))


def _sends_credential(stmt: ast.stmt) -> bool:
    keys = [last_name(target) for target in targets(stmt) if isinstance(target, ast.Subscript)]
    return any(key.lower() in CATALOG["skip.credentials"] for key in keys)
