"""Forces conditions, and mutates `and`, `or` and `not`."""

from __future__ import annotations

import ast
from typing import Iterator

from . import weave
from .module import Module, affects_scope
from .names import dotted, same
from .sites import Sites, without_not
from .tokens import flat
from .unimportant import in_loop_test, is_only_exit, is_unimportant, only_logs


def find(sites: Sites) -> None:
    m = sites.module
    for test in _conditions(m):
        if test in m.parents and not isinstance(test, ast.Constant) and not is_unimportant(m, test):
            for value in (True, False):
                if _is_worth_forcing(sites, test, value):
                    sites.force("logic.true" if value else "logic.false", test, value)
    for node in m.all(ast.BoolOp):
        if not is_unimportant(m, node):
            _drop_operands(sites, node)
            _swap(sites, node)
    for call in m.all(ast.Call):
        name = dotted(call.func)
        if (
            name in ("any", "all")
            and not m.is_defined(name)
            and not is_unimportant(m, call)
            and not in_loop_test(m, call)
        ):
            sites.replace("logic.swap", call.func, "all" if name == "any" else "any")
    for negation in m.all(ast.UnaryOp):
        if isinstance(negation.op, ast.Not) and not is_unimportant(m, negation) and not in_loop_test(m, negation):
            _drop_not(sites, negation)


def _conditions(m: Module) -> Iterator[ast.expr]:
    yield from (node.test for node in m.all(ast.If))
    yield from (node.test for node in m.all(ast.While))
    yield from (node.test for node in m.all(ast.IfExp))
    yield from (test for node in m.all(ast.comprehension) for test in node.ifs)
    if case := getattr(ast, "match_case", None):
        yield from (node.guard for node in m.all(case) if node.guard)


# Operator logic.true, revision 1.
# Forces the condition of an if, a conditional expression, a filter or a case
# to be true. It is still evaluated, and fires when it is false. A loop's is
# left out: it would hang.
#
# Operator logic.false, revision 1.
# Forces a condition to be false, a loop's too. It is still evaluated, and
# fires when it is true.
def _is_worth_forcing(sites: Sites, test: ast.expr, value: bool) -> bool:
    """Whether forcing test neither hangs a loop nor has the same effect as a refusal's mutant."""
    m = sites.module
    parent = m.parents[test]
    if isinstance(parent, ast.While):
        return not value
    if not isinstance(parent, ast.If):
        return True
    taken, lost = (parent.body, parent.orelse) if value else (parent.orelse, parent.body)
    work = [stmt for stmt in lost if not only_logs(m, stmt) and not _makes_message(stmt)]
    repeats = not taken and len(work) == 1 and work[0] in sites.refusals and work[0] in sites.skipped
    return not repeats and not (lost and is_only_exit(m, lost))


def _makes_message(stmt: ast.stmt) -> bool:
    return isinstance(stmt, ast.Assign) and dotted(stmt.targets[0]) in ("message", "msg")


# Operator logic.drop, revision 1.
# Drops one operand of "and" or "or", so that it is not evaluated.
def _drop_operands(sites: Sites, node: ast.BoolOp) -> None:
    m = sites.module
    neutral = isinstance(node.op, ast.And)
    for at, operand in enumerate(node.values):
        if sites.is_forced(operand, neutral) or affects_scope(operand) or (neutral and in_loop_test(m, node)):
            continue
        if any(same(operand, earlier) for earlier in node.values[:at]):
            continue
        rest = [sites.operand(other) for other in node.values if other is not operand]
        new = (" and " if neutral else " or ").join(rest)
        when = _difference(m, node, new)
        if when or (operand is node.values[-1] and not m.is_tested(node)):
            sites.replace("logic.drop", node, new, when)
        else:
            sites.add("logic.drop", node, new, weave.either(m, operand, str(neutral)))


# Operator logic.swap, revision 1.
# Swaps "and" and "or", and any and all.
def _swap(sites: Sites, node: ast.BoolOp) -> None:
    m = sites.module
    to_or = isinstance(node.op, ast.And)
    if not (to_or and in_loop_test(m, node)):
        new = (" or " if to_or else " and ").join(map(sites.operand, node.values))
        new = f"({new})" if isinstance(m.parents[node], ast.BoolOp) else new
        sites.replace("logic.swap", node, new, _difference(m, node, new))


# Operator logic.not, revision 1.
# Drops a "not". Left out before a comparison, which compare.negate turns round.
def _drop_not(sites: Sites, node: ast.UnaryOp) -> None:
    m = sites.module
    parent = m.parents[node]
    doubled = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)
    if not doubled and not isinstance(without_not(node, True)[0], ast.Compare):
        new = sites.operand(node.operand)
        sites.replace("logic.not", node, new if m.is_tested(node) else f"not not {new}")


def _difference(m: Module, node: ast.BoolOp, new: str) -> str:
    """Returns a condition that is true if the code `new` has another value than node, or "" if it is not safe to
    evaluate both.
    """
    needs: dict[str, list[str]] = {"testable": [], "scalars": [], "numbers": []}
    if not _is_harmless(m, node, needs):
        return ""
    doubts = [f"not _naysay.{kind}({', '.join(dict.fromkeys(names))})" for kind, names in needs.items() if names]
    old, new = f"({m.flat(node)})", f"({flat(new)})"
    # Either may be a literal, and Python warns of a literal beside "is", which a project may turn into an error.
    differs = f"(not {old}) != (not {new})" if m.is_tested(node) else f"(lambda a, b: a is not b)({old}, {new})"
    return " or ".join([*doubts, differs])


def _is_harmless(m: Module, node: ast.expr, needs: dict[str, list[str]], kind: str = "testable") -> bool:
    """Whether evaluating node has no side effects, provided that its variables hold built-in values.

    It adds each variable to needs, under the name of the function in expressions.py that checks this at run time.
    """
    if isinstance(node, ast.Name):
        needs.get(kind, []).append(node.id)
        return m.is_bound(node.id, node)
    if isinstance(node, ast.Constant):
        return kind != "numbers" or isinstance(node.value, (int, float))
    if kind != "testable":
        return False
    if isinstance(node, ast.BoolOp):
        return all(_is_harmless(m, value, needs) for value in node.values)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not) and _is_harmless(m, node.operand, needs)
    if isinstance(node, ast.Compare):
        ops = set(map(type, node.ops))
        kind = "any" if ops <= {ast.Is, ast.IsNot} else "scalars" if ops <= {ast.Eq, ast.NotEq} else "numbers"
        operands = [node.left, *node.comparators]
        return not ops & {ast.In, ast.NotIn} and all(_is_harmless(m, each, needs, kind) for each in operands)
    return False
