"""Makes checks of permissions, roles, ownership and signatures say yes."""

from __future__ import annotations

import ast

from . import weave
from .catalog import CATALOG, words
from .module import Function, parameters, receiver
from .names import is_constant, last_name, names_in, string
from .sites import Sites
from .unimportant import in_loop_test, is_unimportant


def find(sites: Sites) -> None:
    m = sites.module
    for call in m.all(ast.Call):
        _force_call(sites, call)
    for comparison in m.all(ast.Compare):
        _force_check(sites, "auth.compare", comparison, granting_value(comparison))
    for flag in m.all(ast.Attribute, ast.Subscript):
        if m.is_tested(flag):
            _force_check(sites, "auth.flag", flag, _flag_meaning(flag))
    for function in m.functions():
        _allow_all(sites, function)
        for decorator in function.decorator_list:
            if is_guard(last_name(decorator)):
                _undecorate(sites, decorator)


def _force_check(sites: Sites, operator: str, node: ast.expr, yes: bool | None) -> None:
    if yes is not None and not is_unimportant(sites.module, node) and not in_loop_test(sites.module, node):
        sites.force(operator, node, yes)


def meaning(name: str, *context: str) -> bool | None:
    """Returns which value of a boolean of that name grants access, or None if the name is not about access.

    context has the names near it, such as the "user" of user.can_edit.
    """
    parts = words(name)
    if (
        "verify" in parts
        and not CATALOG["auth.actions"].within(name)
        and (CATALOG["auth.secrets"].within(name, *context) or CATALOG["auth.signers"].within(*context))
    ):
        return not CATALOG["auth.negations"].within(name)
    # In can_delete_user, the words after "can" name the action asked about. Drop them, or "delete" would make the
    # name look like an action itself.
    if modal := next((word for word in parts if word in CATALOG["auth.modals"]), None):
        context, name = (*context, name), "_".join(parts[: parts.index(modal) + 1])
    if CATALOG["auth.actions"].within(name):
        return None
    grants = CATALOG["auth.rights"], CATALOG["auth.grants"]
    personal = any(kind.within(name, *context) for kind in (*grants, CATALOG["auth.parties"]))
    proves = CATALOG["auth.proofs"].within(name) or CATALOG["auth.negations"].within(name)
    about = (
        any(kind.within(name) for kind in (*grants, CATALOG["auth.bans"]))
        or (proves and CATALOG["auth.secrets"].within(name))
        or (personal and (CATALOG["auth.may_grant"].within(name) or CATALOG["auth.may_ban"].within(name)))
    )
    return not _denies(name) if about else None


def _denies(name: str) -> bool:
    """Whether a name means that access is denied, as banned and not_authorized do."""
    bans = CATALOG["auth.bans"].within(name) or CATALOG["auth.may_ban"].within(name)
    return bans != CATALOG["auth.negations"].within(name)


# Operator auth.flag, revision 1.
# Makes an attribute or an entry that a condition reads say yes:
# user.is_admin is always true, user.banned never.
def _flag_meaning(node: ast.expr) -> bool | None:
    name = last_name(node)
    if isinstance(node, ast.Attribute) and CATALOG["auth.objects"].ends(name):
        return None  # `if user.roles` only asks whether there are any
    # A field that is named like a check, such as verify_signature, is a setting.
    return None if CATALOG["auth.checks"].begins(name) else meaning(name, *names_in(node))


# Operator auth.call, revision 1.
# Makes one call of a check say yes: a function named like has_role,
# user.can…, is_banned or verify_signature, or hmac.compare_digest. The call is
# still made. A check that says no by raising is skipped.
def _force_call(sites: Sites, call: ast.Call) -> None:
    m = sites.module
    name = last_name(call.func)
    node = parent if isinstance(parent := m.parents[call], ast.Await) else call
    stmt = m.parents[node]
    if name in CATALOG["auth.secret_comparisons"]:
        _force_check(sites, "auth.call", node, None if isinstance(stmt, ast.Expr) else True)
    elif name == "get" and m.is_tested(node):
        _force_check(sites, "auth.flag", node, _flag_meaning(call) if call.args else None)
    elif isinstance(stmt, ast.Expr) and CATALOG["auth.checks"].begins(name):
        if stmt not in sites.refusals and meaning(name, *names_in(call)):
            sites.skip("auth.call", stmt)
    elif m.is_tested(node) or (CATALOG["auth.questions"].begins(name) and not isinstance(stmt, ast.Expr)):
        _force_check(sites, "auth.call", node, meaning(name, *names_in(call)))


def _value_name(node: ast.expr) -> str:
    """Returns the name to judge a value by: "role" for role.lower(), and "owner" for owner.id."""
    if isinstance(node, ast.Call) and last_name(node) in CATALOG["auth.conversion_calls"]:
        inner = receiver(node) or next(iter(node.args), None)
        return _value_name(inner) if inner else ""
    if isinstance(node, ast.Attribute) and node.attr in ("id", "pk"):
        return _value_name(node.value)
    return last_name(node)


# Operator auth.compare, revision 1.
# Makes a comparison of roles, owners, passwords or signatures, or a search
# of a caller's roles, scopes or groups, come out in the caller's favour.
def granting_value(node: ast.Compare) -> bool | None:
    """Returns the value of a comparison that lets the caller in, or None if it is no check of access."""
    op, left, right = node.ops[0], node.left, node.comparators[0]
    names = [_value_name(left), _value_name(right)]
    blank = any(isinstance(side, ast.Constant) and not side.value for side in (left, right))
    if len(node.ops) > 1 or blank or CATALOG["auth.properties"].within(*names):
        return None
    literals = [string(side) for side in (left, right)]
    if isinstance(op, (ast.In, ast.NotIn)):
        # `"sub" in claims` only asks whether the key is there, so claims does not count as a list of permissions.
        held = names[1]
        personal = held != "claims" and CATALOG["auth.parties"].within(*names_in(right))
        about = CATALOG["auth.rights"].within(*names) or (personal and CATALOG["auth.memberships"].ends(held))
        about = about or CATALOG["auth.bans"].within(held) or CATALOG["auth.grants"].ends(held)
    elif isinstance(op, (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)):
        about = CATALOG["auth.rights"].within(*names) or (CATALOG["auth.secrets"].within(*names) and not any(literals))
    else:
        return None
    if not about:
        return None
    return isinstance(op, (ast.Eq, ast.Is, ast.In)) != any(map(_denies, names + literals))


# Operator auth.predicate, revision 1.
# Makes a function that checks a permission, a role, ownership or a
# signature say yes to all of its callers. Its body still runs.
def _allow_all(sites: Sites, function: Function) -> None:
    m = sites.module
    results = [r.value for r in m.own(function, ast.Return) if r.value]
    if not results or m.own(function, ast.Yield, ast.YieldFrom) or any(isinstance(r, ast.Tuple) for r in results):
        return
    boolean = last_name(function.returns) == "bool" or CATALOG["auth.questions"].begins(function.name)
    if not boolean and not any(is_constant(r, True) or is_constant(r, False) for r in results):
        return
    yes = meaning(function.name, m.declaration(function), *parameters(function))
    if yes is None:
        return
    open_results = [r for r in results if not is_constant(r, yes)]
    if len(open_results) == 1:
        only = open_results[0]
        if m.statement(only) not in sites.refusals and not isinstance(only, ast.Constant):
            sites.force("auth.predicate", only, yes)
    elif open_results:
        edits = [(m.start(r), m.end(r), sites.forced(r, yes)) for r in open_results]
        span = edits[0][0], edits[-1][1]
        patches = [patch for r in open_results for patch in weave.force(m, r, yes)]
        sites.add("auth.predicate", function, m.spliced(*span, *edits), patches, span)


def is_guard(name: str) -> bool:
    if name in CATALOG["auth.decorators"]:
        return True
    return CATALOG["auth.requirements"].within(name) and any(
        kind.within(name)
        for kind in (CATALOG["auth.rights"], CATALOG["auth.grants"], CATALOG["auth.secrets"], CATALOG["auth.logins"])
    )


# Operator auth.middleware, revision 1.
# Takes away a decorator such as @login_required or @permission_required(…).
def _undecorate(sites: Sites, decorator: ast.expr) -> None:
    m = sites.module
    at = m.text.rindex("@", 0, m.start(decorator))
    if m.text[at + 1 : m.start(decorator)].strip():
        return  # the decorator is in parentheses
    # The woven form is a single call, since before Python 3.9 a decorator must be a dotted name and at most one
    # call.
    woven = weave.wrap(m, decorator, f"_naysay.decorator(None if {weave.FIRE} else ", ")")
    sites.add("auth.middleware", decorator, "", woven, (at, m.end(decorator)))
