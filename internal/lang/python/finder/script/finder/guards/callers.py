"""Recognises the expressions that are about the caller: who it is, and whether it is in good standing."""

from __future__ import annotations

import ast

from .. import auth
from ..catalog import CATALOG, words
from ..names import dotted, is_constant, last_name, names_in


def is_owner(column: str) -> bool:
    parts = [word for word in words(column) if word not in CATALOG["scope.suffixes"]]
    return bool(parts) and (parts[-1] in CATALOG["scope.owners"] or "_".join(parts[-2:]) in CATALOG["scope.owners"])


def is_person(node: ast.expr) -> bool:
    """Whether node is a variable or an attribute that holds a user. A class such as User does not."""
    name = last_name(node)
    return not isinstance(node, ast.Call) and not name[:1].isupper() and CATALOG["verdict.people"].ends(name)


def mentions_person(node: ast.expr) -> bool:
    """Whether node is a user, or is read from one, as user.team.id is."""
    if isinstance(node, (ast.List, ast.Tuple)):
        return any(map(mentions_person, node.elts))
    while not is_person(node):
        if isinstance(node, ast.Call):
            node = node.args[0] if dotted(node.func) in ("str", "int") and node.args else node.func
        elif isinstance(node, (ast.Attribute, ast.Subscript)):
            node = node.value
        else:
            return False
    return True


def standing(test: ast.expr) -> bool | None:
    """Returns the value by which a test of a user's state, rank or ownership lets them in, or None if it is none."""
    if isinstance(test, ast.Compare):
        return _compared_standing(test)
    flag = test.func if isinstance(test, ast.Call) and not test.args else test
    if not isinstance(flag, ast.Attribute) or not is_person(flag.value):
        return None
    state = "_".join(word for word in words(flag.attr) if word not in ("at", "on"))
    if CATALOG["verdict.bad_states"].ends(state):
        return False
    return True if CATALOG["verdict.good_states"].ends(state) else None


def _compared_standing(test: ast.Compare) -> bool | None:
    op, left, right = test.ops[0], test.left, test.comparators[0]
    if len(test.ops) > 1:
        return None
    if isinstance(op, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
        ranks = [mentions_person(side) and CATALOG["verdict.ranks"].within(*names_in(side)) for side in (left, right)]
        return isinstance(op, (ast.Gt, ast.GtE)) == ranks[0] if ranks[0] != ranks[1] else None
    matches = isinstance(op, (ast.Eq, ast.Is, ast.In))
    if is_constant(right, None):
        good = standing(left)
        return None if good is None else good != matches
    if isinstance(op, (ast.In, ast.NotIn)) and is_person(_without_id(left)):
        group = _without_id(right)
        # `user in event.speakers` lets in, and `user in room.banned` keeps out.
        if isinstance(group, ast.Attribute) and dotted(group.value) not in ("self", "cls"):
            return matches != CATALOG["verdict.bad_states"].within(group.attr)
    for one, other in ((left, right), (right, left)):
        looked_up = isinstance(other, ast.Call) and is_owner(last_name(other))
        if _identifies_person(one) and (looked_up or _is_rows_owner(other)):
            return matches
    return None


def _without_id(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Call) and (last_name(node.func) == "all" or dotted(node.func) == "str"):
        node = node.args[0] if node.args else getattr(node.func, "value", node)
    return node.value if isinstance(node, ast.Attribute) and node.attr in CATALOG["scope.suffixes"] else node


def _identifies_person(node: ast.expr) -> bool:
    return is_person(_without_id(node)) or (mentions_person(node) and is_owner(last_name(node)))


def _is_rows_owner(node: ast.expr) -> bool:
    """Whether node is like note.author_id. On a class, as in Note.author_id, it is part of a query."""
    node = _without_id(node)
    if not isinstance(node, (ast.Attribute, ast.Subscript)) or last_name(node.value)[:1].isupper():
        return False
    return is_owner(last_name(node)) and ".".join(dotted(node).split(".")[-2:]) not in CATALOG["scope.callers"]


def names_guard(name: str) -> bool:
    """Whether a name says that a function checks access, as login_required, has_access and check_role do."""
    asks = CATALOG["auth.checks"].begins(name) or CATALOG["auth.questions"].begins(name)
    about = auth.meaning(name) or CATALOG["attachment.checked"].ends(name)
    return auth.is_guard(name) or CATALOG["attachment.verbs"].begins(name) or bool(asks and about)


def names_check(call: ast.Call) -> bool:
    """Whether a call's name says that it raises to refuse, as enforce_policy(…) and raise_error_response(…) do."""
    name = last_name(call.func)
    if name in CATALOG["statement.raisers"] or name in CATALOG["statement.checks"]:
        return True
    demands = CATALOG["auth.checks"].begins(name) and not name.startswith("assert") and name != "authenticate"
    return (
        demands
        and name.islower()
        and bool(auth.meaning(name, *names_in(call.func)) or CATALOG["attachment.checked"].ends(name))
    )
