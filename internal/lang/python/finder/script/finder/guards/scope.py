"""Finds the conditions that keep a query to the caller's own rows."""

from __future__ import annotations

import ast
from typing import Iterator

from ..catalog import CATALOG
from ..module import Module, affects_scope, receiver
from ..names import dotted, index, is_constant, last_name, names_in, string
from .callers import is_owner, mentions_person
from .columns import is_flag, is_scope
from .conditions import conjuncts, yes_of
from .edits import Edits, either
from .knowledge import Knowledge

OPERATOR = "refusal.scope"


# Operator refusal.scope, revision 1.
# Widens a query by dropping its condition on the owner, the tenant, an expiry
# or a flag such as is_published: in a call of an ORM or of MongoDB, in a
# comprehension, or in an SQL string, which keeps its parameters. Also bypasses
# a function such as for_user, and leaves out a lookup's optional owner.
def find(edits: Edits, known: Knowledge) -> None:
    m = edits.module
    for call in m.all(ast.Call):
        if _is_query(call) and not _is_negated(m, call):
            _widen_arguments(edits, call)
        elif last_name(call.func) == "exclude" and not _is_negated(m, call):
            _stop_excluding(edits, call)
    for condition in _collected(m):
        _widen_condition(edits, condition)
    for stmt in m.all(ast.Assign):
        _widen_filters(edits, stmt)
    for generator in m.all(ast.comprehension):
        for test in generator.ifs:
            for part in filter(_compares_owner, conjuncts(test)):
                edits.force(OPERATOR, part, True)


def _collected(m: Module) -> Iterator[ast.expr]:
    """Yields the conditions on a model's columns that are put in a list, for a query that is made later."""
    items = [item for each in m.all(ast.List) for item in each.elts]
    items += [call.args[0] for call in m.all(ast.Call) if last_name(call.func) == "append" and call.args]
    for item in items:
        column = item.left if isinstance(item, ast.Compare) else getattr(item, "func", None)
        if column and dotted(column)[:1].isupper():
            yield item


def _widen_filters(edits: Edits, stmt: ast.Assign) -> None:
    """Drops a scope from a dict of filters: an entry that it starts with, or one that is added."""
    target = stmt.targets[0]
    if isinstance(target, ast.Subscript) and CATALOG["scope.holders"].ends(last_name(target.value)):
        if is_scope(string(index(target)), stmt.value) and len(stmt.targets) == 1:
            edits.skip(OPERATOR, stmt)
    elif isinstance(stmt.value, ast.Dict) and CATALOG["scope.holders"].ends(last_name(target)):
        for key, value in zip(stmt.value.keys, stmt.value.values):
            if is_scope(string(key), value):
                edits.drop(OPERATOR, value)


def _stop_excluding(edits: Edits, call: ast.Call) -> None:
    """Keeps the rows that exclude(hidden=True) leaves out."""
    rows = receiver(call)
    if rows and any(is_flag(k.arg or "", k.value) or _leaves_out_caller(k) for k in call.keywords):
        m = edits.module
        # The range starts at the method's name, so that in a chain of calls the mutant is shown on its own line.
        span = m.end(call.func) - len("exclude"), m.end(call)
        if not affects_scope(call):
            edits.add(OPERATOR, call, "all()", either(m, call, f"{edits.sites.primary(rows)}.all()"), span)


def _leaves_out_caller(keyword: ast.keyword) -> bool:
    """Whether an exclude is like author=user or id__in=hidden. With pk=user.pk, it only spares a row itself."""
    if (keyword.arg or "").endswith("__in") and CATALOG["scope.withheld"].within(*names_in(keyword.value)):
        return True
    return mentions_person(keyword.value) and keyword.arg not in ("id", "pk")


def _is_query(call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute) and call.func.attr in ("get", "aget"):
        # Tortoise and peewee look a row up on the model itself.
        on_model = dotted(call.func.value)[:1].isupper() and all(
            isinstance(a, (ast.Compare, ast.BinOp)) for a in call.args
        )
        return on_model or (not call.args and CATALOG["scope.querysets"].within(*names_in(call.func.value)))
    return last_name(call.func) in CATALOG["scope.queries"] and dotted(call.func) != "filter"


def _is_negated(m: Module, call: ast.Call) -> bool:
    """Whether dropping a condition of call would narrow the query around it."""
    around = [parent for _, parent in m.ancestry(call) if isinstance(parent, ast.expr)]
    inside = [p for p in around if isinstance(p, ast.Call) and call not in ast.walk(p.func)]
    inverted = any(isinstance(p, ast.UnaryOp) and isinstance(p.op, ast.Invert) for p in around)
    return inverted or any(last_name(p.func) in ("exclude", "not_") for p in inside)


def _compares_owner(test: ast.expr) -> bool:
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
        return False
    sides = test.left, test.comparators[0]
    return any(is_owner(last_name(side)) for side in sides) and not any(isinstance(s, ast.Constant) for s in sides)


def _is_unexpired(lookup: str) -> bool:
    """Whether a keyword is like expires_at__gt."""
    return lookup.endswith(("__gt", "__gte")) and CATALOG["scope.expiries"].within(lookup)


def _narrows_here(m: Module, call: ast.Call, keyword: str, value: ast.expr) -> bool:
    """Whether a keyword is a scope by its setting: a user in a queryset's filter, permitted rows, a flag in a check."""
    if last_name(receiver(call)) in CATALOG["scope.rows"] and mentions_person(value):
        return True
    sources = [value, *(m.values(value) if isinstance(value, ast.Name) else [])]
    if CATALOG["scope.permitted"].within(*(name for source in sources for name in names_in(source))):
        return keyword.endswith("__in")
    return is_constant(value, True) and last_name(call.func) == "filter" and _is_in_check(m, call)


def _is_in_check(m: Module, node: ast.expr) -> bool:
    """Whether node is in a function such as has_role, whose query looks for a reason to say yes."""
    function = m.function(node)
    return bool(function and CATALOG["auth.questions"].begins(function.name) and yes_of(m, function))


def _widen_arguments(edits: Edits, call: ast.Call) -> None:
    m = edits.module
    name, owner = last_name(call.func), receiver(call)
    scoped = [k for k in call.keywords if k.arg and (is_scope(k.arg, k.value) or _is_unexpired(k.arg))]
    scoped += [k for k in call.keywords if k.arg and k not in scoped and _narrows_here(m, call, k.arg, k.value)]
    # A role alone may be what is looked for. Beside an owner, it is a demand on the caller.
    roles = [k for k in call.keywords if scoped and CATALOG["auth.rights"].within(k.arg or "") and k not in scoped]
    for keyword in scoped + roles:
        alone = len(call.keywords) == 1 and not call.args
        if alone and name == "Q":
            # Django leaves an empty Q out of an "or", which would narrow the query.
            edits.replace(OPERATOR, call, f"(~{m.flat(call.func)}(pk__in=[]))")
        elif alone and owner and name in ("get", "aget", "get_or_none"):
            # Without its only condition, the lookup would fail for finding several rows.
            rows = edits.sites.primary(owner) + (".filter()" if last_name(owner)[:1].isupper() else "")
            edits.replace(OPERATOR, call, f"{rows}.{'afirst' if name == 'aget' else 'first'}()")
        else:
            edits.drop(OPERATOR, keyword.value)
    for arg in call.args:
        if isinstance(arg, ast.Dict):
            for key, value in zip(arg.keys, arg.values) if arg is call.args[0] else ():
                if is_scope(string(key), value):
                    edits.drop(OPERATOR, value)
        else:
            _widen_condition(edits, arg)


def _widen_condition(edits: Edits, node: ast.expr) -> None:
    if _is_scoping_condition(edits.module, node):
        edits.replace(OPERATOR, node, "True")
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd):
        for part, other in ((node.left, node.right), (node.right, node.left)):
            if _is_scoping_condition(edits.module, part):
                edits.replace(OPERATOR, node, f"({edits.module.flat(other)})")
            else:
                _widen_condition(edits, part)


def _is_scoping_condition(m: Module, node: ast.expr) -> bool:
    """Whether node is like Note.owner_id == user.id, or Note.is_public.is_(True)."""
    flag = node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert) else node
    if isinstance(flag, ast.Attribute):  # Note.is_public, or ~Note.deleted
        return dotted(flag)[:1].isupper() and is_scope(flag.attr, ast.Constant(flag is node))
    if isinstance(node, ast.Call) and last_name(node.func) in ("any", "has") and dotted(node.func)[:1].isupper():
        # A condition on related rows, as in Forum.groups.any(Group.id.in_(user_groups)).
        given = [name for each in (*node.args, *node.keywords) for name in names_in(each) if name.islower()]
        return CATALOG["verdict.people"].within(*given)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Gt, ast.GtE)):
        return isinstance(node.left, ast.Attribute) and CATALOG["scope.expiries"].within(node.left.attr)
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
        column, value = node.left, node.comparators[0]
    elif isinstance(node, ast.Call) and last_name(node.func) in CATALOG["scope.tests"] and node.args:
        column, value = receiver(node) or node, node.args[0]
    else:
        return False
    if isinstance(column, ast.Call) and column.args:  # SQLModel's col(Note.owner_id)
        column = column.args[0]
    joins = isinstance(value, ast.Attribute) and dotted(value)[:1].isupper() and not value.attr.isupper()
    if not isinstance(column, ast.Attribute) or joins:
        return False
    if CATALOG["auth.rights"].within(column.attr) and _is_in_check(m, node):
        return True
    return is_scope(column.attr, value) or (_is_joined_owner(m, column) and not isinstance(value, ast.Constant))


def _is_joined_owner(m: Module, column: ast.Attribute) -> bool:
    """Whether column is like Team.id in a query that joins Team. Without the join, it only looks a team up."""
    model = last_name(column.value)
    if column.attr not in CATALOG["scope.suffixes"] or not is_owner(model):
        return False
    calls = (node for node in ast.walk(m.statement(column)) if isinstance(node, ast.Call))
    return any(last_name(call.func) == "join" and model in map(last_name, call.args[:1]) for call in calls)
