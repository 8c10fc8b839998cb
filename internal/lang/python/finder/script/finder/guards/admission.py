"""Finds the conditions that let a caller in, where the guard is the success nested under an if."""

from __future__ import annotations

import ast
from typing import Iterator

from .. import auth, idioms
from ..catalog import CATALOG
from ..module import Module, call_of
from ..names import is_constant, last_name, names_in
from ..sites import without_not
from ..unimportant import only_logs
from .callers import standing
from .conditions import branch, finds_fault, good_name, only_looks, operands
from .edits import Edits
from .knowledge import Knowledge
from .statement import last_refusals
from .through import if_before
from .verdict import OPERATOR, protects


def find(edits: Edits, known: Knowledge) -> None:
    """Makes each deciding operand of an if that admits say yes.

    An if admits if it checks a credential or a permission, or if a request is refused once it has failed.
    """
    m = edits.module
    admitting = {check for stmt in last_refusals(edits, known) for check in _admissions(edits, stmt)}
    for check in m.all(ast.If):
        if check.test not in m.parents or not m.function(check) or _is_covered(edits, check):
            continue
        for value, block in ((True, check.body), (False, check.orelse)):
            if not block and _restricts(edits, check):
                for part, yes in operands(check.test, False):
                    # A role that is not read from a user may be any role, such as one in a table that is being filled.
                    if checks_caller(m, part, yes) and CATALOG["verdict.people"].within(*names_in(part)):
                        edits.force(OPERATOR, part, yes)
            if all(only_logs(m, stmt) for stmt in block) or not edits.refusals.isdisjoint(block[-1:]):
                continue
            if (check, value) not in admitting and _only_redirects(block):
                continue
            parts = operands(check.test, value)
            for at, (part, yes) in enumerate(parts):
                decides = (check, value) in admitting and not only_looks(part, yes, block, len(parts) == 1)
                if (
                    checks_caller(m, part, yes)
                    or _checks_value(part, yes)
                    or (decides and not protects(part, [p for p, _ in parts[at + 1 :]]))
                ):
                    edits.force(OPERATOR, part, yes)


def _restricts(edits: Edits, check: ast.If) -> bool:
    """Whether an if without an else may hold something back, as `if not user.is_staff: del fields["pay"]` does."""
    works = not all(only_logs(edits.module, stmt) for stmt in check.body)
    return works and check.body[-1] not in edits.refusals and edits.module.successor(check) is not None


def _only_redirects(block: list[ast.stmt]) -> bool:
    """Whether a branch only sends the caller elsewhere, as a login page does with one who is logged in."""
    return len(block) == 1 and last_name(call_of(block[0])) in CATALOG["statement.redirects"]


def _admissions(edits: Edits, refusal: ast.stmt) -> Iterator[tuple[ast.If, bool]]:
    """Yields each if that lets a request avoid a refusal, with the value by which it does."""
    m = edits.module
    if before := if_before(m, refusal):
        yield from _ways_out(edits, before)
    elif (within := branch(m, refusal)) and within[0].orelse:
        yield within[0], not within[1]


def _ways_out(edits: Edits, stmt: ast.stmt) -> list[tuple[ast.If, bool]]:
    """Returns the ifs in stmt that lead to a return which is no refusal."""
    if not isinstance(stmt, ast.If):
        return []
    found: list[tuple[ast.If, bool]] = []
    for value, block in ((True, stmt.body), (False, stmt.orelse)):
        inner = [way for each in block for way in _ways_out(edits, each)]
        returns = bool(block) and isinstance(block[-1], ast.Return) and block[-1] not in edits.refusals
        if returns:
            found.append((stmt, value))
        elif inner:
            # An else with conditions of its own is another way in, which failing this one already leads to.
            found += [(stmt, value), *inner] if value else inner
    return found


def _is_covered(edits: Edits, check: ast.If) -> bool:
    """Whether another mutant already lets a caller past check, or takes out the early yes that it guards."""
    m = edits.module
    if check in edits.decided or edits.touches(check.test):
        return True
    after = m.successor(check)
    while isinstance(after, ast.Expr) and after not in edits.refusals:
        after = m.successor(after)
    for stmt in (check.body[-1], *check.orelse[-1:], after):
        if stmt and stmt in edits.refusals:
            plain = stmt in edits.sites.refusals and (not isinstance(stmt, ast.Return) or idioms.rejects(stmt))
            # Skipping a plain refusal serves the caller only if it is in a branch, and the work follows the if.
            if (plain and stmt is not after and m.successor(stmt)) or (not plain and isinstance(stmt, ast.Return)):
                return True
    return False


def _checks_value(part: ast.expr, yes: bool) -> bool:
    """Whether part having the value yes means that an input is safe, as is_safe(url) or `host in ALLOWED` does."""
    inner = without_not(part, yes)[0]
    if isinstance(inner, ast.Compare):
        judges = isinstance(inner.ops[0], (ast.In, ast.NotIn)) and not isinstance(inner.left, ast.Constant)
        listed = last_name(inner.comparators[0])
        judges = judges and listed not in CATALOG["skip.good"] and good_name(listed) is not None
    else:
        judges = isinstance(inner, ast.Call) and bool(inner.args) and last_name(inner.func) not in ("get", "getattr")
    return judges and finds_fault(part, not yes)


def checks_caller(m: Module, part: ast.expr, yes: bool) -> bool:
    """Whether part having the value yes means that a password, a signature, a token or a permission is good."""
    part, yes = without_not(part, yes)
    if standing(part) == yes:
        return True
    if isinstance(part, ast.BoolOp):
        return any(checks_caller(m, each, yes) for each in part.values)
    if isinstance(part, ast.Compare):
        if isinstance(part.left, ast.Name) and is_constant(part.comparators[0], None):
            return checks_caller(m, part.left, yes == isinstance(part.ops[0], (ast.IsNot, ast.NotEq)))
        # `key in self.KNOWN_CLAIMS` searches a fixed list, not what the caller holds.
        fixed = last_name(part.comparators[0]).isupper() and isinstance(part.ops[0], (ast.In, ast.NotIn))
        return auth.granting_value(part) == yes and (not fixed or CATALOG["auth.rights"].within(*names_in(part)))
    if isinstance(part, ast.Name):
        earlier = [value for value in m.values(part) if m.end(value) < m.start(part)]
        return bool(earlier) and _verdict_of_call(max(earlier, key=m.start)) == yes
    if isinstance(part, ast.Attribute):
        asks = CATALOG["auth.questions"].begins(part.attr) and CATALOG["auth.rights"].within(part.attr)
        return asks and auth.meaning(part.attr) == yes
    return _verdict_of_call(part) == yes


def _verdict_of_call(node: ast.expr) -> bool | None:
    """Returns the result by which a call says that the caller is good, or None if it is no such check."""
    call = node.value if isinstance(node, ast.Await) else node
    if not isinstance(call, ast.Call):
        return None
    name = last_name(call.func)
    if name in CATALOG["auth.secret_comparisons"]:
        return True
    if not any(CATALOG[kind].within(name) for kind in ("auth.checks", "auth.questions", "auth.proofs")):
        return None
    if CATALOG["verdict.tokens"].ends(name) and CATALOG["auth.proofs"].within(name):
        name += "_credential"  # auth.meaning does not take a token for a secret
    return auth.meaning(name, *names_in(call))
