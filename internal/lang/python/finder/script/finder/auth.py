"""Makes checks of permissions, roles, ownership and signatures say yes."""

from __future__ import annotations

import ast

from . import weave
from .incidental import in_loop_test, is_inert
from .module import Function, parameters, receiver
from .names import Vocabulary, is_constant, last_name, names_in, string, words
from .sites import Sites

# Rights are what a caller has, and secrets what it proves that with.
_RIGHTS = Vocabulary(
    """role roles perm perms permission permissions privilege privileges admin admins superuser staff
    owner owners owns ownership acl tenant entitlement entitlements"""
)
_SECRETS = Vocabulary(
    "signature sig mac hmac password passwd passphrase secret credential credentials csrf otp totp apikey"
)
# Grants and bans are about access wherever they stand.
_GRANTS = Vocabulary(
    """auth authn authz authorize authorized authorizes authorise authorised authorization authenticate
    authenticated authentication privileged entitled trusted"""
)
_BANS = Vocabulary("unauthorized unauthorised unauthenticated unprivileged untrusted banned revoked")
# These are about access only when a party is involved: a parser allows and forbids too.
_MAY_GRANT = Vocabulary("can may allow allows allowed permit permits permitted granted access member scope owned")
_MAY_BAN = Vocabulary(
    "cannot deny denies denied forbid forbids forbidden blocked disallowed prohibited suspended guest anonymous"
)
_PARTIES = Vocabulary(
    """user users principal actor account caller session claims identity viewer requester request
    authorizer enforcer policy rbac"""
)
_HOLDINGS = Vocabulary("scope scopes group groups claims")
_SIGNERS = Vocabulary("signer signing signed verifier key cert certificate")
_NEGATIONS = Vocabulary("not no non none invalid bad wrong missing lacks mismatch expired")
_PROOFS = Vocabulary("check verify verified validate valid compare match matches equal equals correct ok")
_CHECKS = Vocabulary("check verify validate require ensure assert must enforce authorize authorise authenticate")
_QUESTIONS = Vocabulary("is has can may")
# A name with one of these asks what is to be done, or does it. It decides nothing about a caller.
_CHORES = Vocabulary(
    """set add remove delete get parse new load save update create needs need requires required skip
    use uses enable enabled disable disabled should supports supported empty zero err error"""
)
_MEASURES = Vocabulary("len length size count num max min alg algorithm type kind format version")
_REQUIREMENTS = Vocabulary("required require requires only protect protected")
_LOGINS = Vocabulary("login logged jwt token user scope scopes group")
_SECRET_COMPARISONS = ("compare_digest", "constant_time_compare", "checkpw")


def find(sites: Sites) -> None:
    m = sites.module
    for call in m.all(ast.Call):
        _overrule_call(sites, call)
    for comparison in m.all(ast.Compare):
        _overrule(sites, "auth.compare", comparison, _favour(comparison))
    for flag in m.all(ast.Attribute, ast.Subscript):
        if m.is_tested(flag):
            _overrule(sites, "auth.flag", flag, _flag_meaning(flag))
    for function in m.functions():
        _admit_all(sites, function)
        for decorator in function.decorator_list:
            if _is_gate(last_name(decorator)):
                _undecorate(sites, decorator)


def _overrule(sites: Sites, operator: str, node: ast.expr, yes: bool | None) -> None:
    if yes is not None and not is_inert(sites.module, node) and not in_loop_test(sites.module, node):
        sites.force(operator, node, yes)


def _meaning(name: str, *context: str) -> bool | None:
    """Returns the value by which a boolean of that name grants access, if it is about access."""
    parts = words(name)
    if (
        "verify" in parts
        and not _CHORES.within(name)
        and (_SECRETS.within(name, *context) or _SIGNERS.within(*context))
    ):
        return not _NEGATIONS.within(name)
    # What follows "can" is the deed in question, whatever it is called.
    if modal := next((word for word in parts if word in ("can", "may", "cannot")), None):
        context, name = (*context, name), "_".join(parts[: parts.index(modal) + 1])
    if _CHORES.within(name):
        return None
    personal = any(kind.within(name, *context) for kind in (_PARTIES, _RIGHTS, _GRANTS))
    if (
        any(kind.within(name) for kind in (_RIGHTS, _GRANTS, _BANS))
        or (_SECRETS.within(name) and (_PROOFS.within(name) or _NEGATIONS.within(name)))
        or (personal and (_MAY_GRANT.within(name) or _MAY_BAN.within(name)))
    ):
        return not _denies(name)
    return None


def _denies(name: str) -> bool:
    return (_BANS.within(name) or _MAY_BAN.within(name)) != _NEGATIONS.within(name)


def _flag_meaning(node: ast.expr) -> bool | None:
    name = last_name(node)
    if isinstance(node, ast.Attribute) and words(name)[-1:] in (("roles",), ("permissions",), ("auth",), ("owner",)):
        return None  # whether there is one, not whether it lets in
    return None if _CHECKS.begins(name) else _meaning(name, *names_in(node))  # verify_signature is a setting


def _overrule_call(sites: Sites, call: ast.Call) -> None:
    m = sites.module
    name = last_name(call.func)
    node = parent if isinstance(parent := m.parents[call], ast.Await) else call
    stmt = m.parents[node]
    if name in _SECRET_COMPARISONS:
        _overrule(sites, "auth.call", node, None if isinstance(stmt, ast.Expr) else True)
    elif name == "get" and m.is_tested(node):
        _overrule(sites, "auth.flag", node, _flag_meaning(call) if call.args else None)
    elif isinstance(stmt, ast.Expr) and _CHECKS.begins(name):
        if stmt not in sites.refusals and _meaning(name, *names_in(call)):
            sites.skip("auth.call", stmt)
    elif m.is_tested(node) or (_QUESTIONS.begins(name) and not isinstance(stmt, ast.Expr)):
        _overrule(sites, "auth.call", node, _meaning(name, *names_in(call)))


def _subject(node: ast.expr) -> str:
    """Returns the name of a value, also through a conversion, and with the owner of an id."""
    if isinstance(node, ast.Call) and last_name(node) in ("lower", "upper", "strip", "encode", "str", "set", "int"):
        inner = receiver(node) or next(iter(node.args), None)
        return _subject(inner) if inner else ""
    if isinstance(node, ast.Attribute) and node.attr in ("id", "pk"):
        return _subject(node.value)
    return last_name(node)


def _favour(node: ast.Compare) -> bool | None:
    """Returns the outcome of a comparison that is in the caller's favour."""
    op, left, right = node.ops[0], node.left, node.comparators[0]
    names = [_subject(left), _subject(right)]
    blank = any(isinstance(side, ast.Constant) and not side.value for side in (left, right))
    if len(node.ops) > 1 or blank or _MEASURES.within(*names):
        return None
    literals = [string(side) for side in (left, right)]
    if isinstance(op, (ast.In, ast.NotIn)):
        # "role" in record asks whether there is one.
        personal = _HOLDINGS.ends(names[1]) and _PARTIES.within(*names_in(right)) and names[1] != "claims"
        about = _RIGHTS.within(*names) or _BANS.within(names[1]) or _GRANTS.ends(names[1]) or personal
    elif isinstance(op, (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)):
        about = _RIGHTS.within(*names) or (_SECRETS.within(*names) and not any(literals))
    else:
        return None
    if not about:
        return None
    return isinstance(op, (ast.Eq, ast.Is, ast.In)) != any(map(_denies, names + literals))


def _admit_all(sites: Sites, function: Function) -> None:
    m = sites.module
    results = [r.value for r in m.own(function, ast.Return) if r.value]
    if not results or m.own(function, ast.Yield, ast.YieldFrom) or any(isinstance(r, ast.Tuple) for r in results):
        return
    boolean = last_name(function.returns) == "bool" or _QUESTIONS.begins(function.name)
    if not boolean and not any(is_constant(r, True) or is_constant(r, False) for r in results):
        return
    yes = _meaning(function.name, m.declaration(function), *parameters(function))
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


def _is_gate(name: str) -> bool:
    if name in ("user_passes_test", "authenticated", "authorize", "authorized", "permission_classes"):
        return True
    return _REQUIREMENTS.within(name) and any(kind.within(name) for kind in (_RIGHTS, _GRANTS, _SECRETS, _LOGINS))


def _undecorate(sites: Sites, decorator: ast.expr) -> None:
    m = sites.module
    at = m.text.rindex("@", 0, m.start(decorator))
    if m.text[at + 1 : m.start(decorator)].strip():
        return  # in parentheses
    # Before Python 3.9 a decorator is a dotted name and at most one call.
    woven = weave.wrap(m, decorator, f"_naysay.decorator(None if {weave.FIRE} else ", ")")
    sites.add("auth.middleware", decorator, "", woven, (at, m.end(decorator)))
